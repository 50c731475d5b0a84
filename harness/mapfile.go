package harness

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

// ReadMap reads a map, which messages call path. Each line is blank, a comment
// that starts with #, or one of these:
//
//	send ACTION TEMPLATE   the text to write for an action
//	match ACTION PATTERN   lines that match as a whole are this action
//	ignore PATTERN         lines that match as a whole are no action
//	newline lf|crlf        how written lines end
//	log-input PATTERN      in a log, a line with a match holds an input
//	log-output PATTERN     the same for an output
//	log-end PATTERN        in a log, a line with a match ends its conversation
//
// Patterns are regular expressions, tried in order. A template in double quotes
// may have Go's escapes, such as \n. In a template, ${test} is the number of the
// test, ${count} that of the message, and ${name} what the group (?P<name>...)
// last matched. A fault in the file is a [*format.Error].
func ReadMap(r io.Reader, path string) (*Map, error) {
	p := &mapParser{
		Map:    &Map{templates: map[models.Action]string{}, patterns: map[models.Action]int{}},
		groups: []string{"test", "count", "$"},
	}
	lines, empty := newLineReader(r, path), true
	for lines.next() {
		if lines.text == "" || lines.text[0] == '#' {
			continue
		}
		empty = false
		if err := p.directive(lines.text, lines.number); err != nil {
			return nil, lines.fault(err)
		}
	}
	if lines.err != nil {
		return nil, lines.err
	}
	if empty {
		return nil, &format.Error{Path: path, Err: errors.New("the map is empty")}
	}
	for _, sent := range p.sends {
		if err := p.finish(sent.action); err != nil {
			return nil, &format.Error{Path: path, Line: sent.line, Err: err}
		}
	}
	return p.Map, nil
}

type mapParser struct {
	*Map
	groups []string // the variables that a template may use
	sends  []send
}

type send struct {
	action models.Action
	line   int
}

func (p *mapParser) directive(text string, line int) (err error) {
	word, rest := cutWord(text)
	action := models.Tau
	if word == "send" || word == "match" {
		if action, rest, err = cutAction(rest); err != nil {
			return err
		}
	}
	finders := map[string]**finder{"log-input": &p.logInput, "log-output": &p.logOutput, "log-end": &p.logEnd}
	switch {
	case finders[word] == nil && !slices.Contains([]string{"send", "match", "ignore", "newline"}, word):
		return fmt.Errorf("a line starts with send, match, ignore, newline, log-input, log-output or log-end, not with %s", excerpt(word))
	case rest == "":
		return fmt.Errorf(`%s has no text after it: an empty line is "" to send, and ^$ to match`, word)
	case word == "newline":
		if p.crlf = strings.EqualFold(rest, "crlf"); !p.crlf && !strings.EqualFold(rest, "lf") {
			return fmt.Errorf("newline is lf or crlf, not %s", excerpt(rest))
		}
		return nil
	case word == "send":
		p.sends = append(p.sends, send{action, line})
		return p.addTemplate(action, rest)
	}
	pattern, err := regexp.Compile(rest)
	if err != nil {
		return err
	}
	if target := finders[word]; target != nil {
		if *target != nil {
			return fmt.Errorf("there is a %s already: join the patterns with |", word)
		}
		*target = newFinder(pattern)
		return nil
	}
	p.groups = append(p.groups, pattern.SubexpNames()...)
	return p.addRule(action, rest)
}

func (p *mapParser) addTemplate(action models.Action, text string) (err error) {
	if _, taken := p.templates[action]; taken {
		return fmt.Errorf("%s has a template already", show(action))
	}
	if text[0] == '"' {
		if text, err = strconv.Unquote(text); err != nil {
			return errors.New("a template that starts with a quote must end with one, and hold only Go's escapes")
		}
	}
	p.templates[action] = strings.ReplaceAll(text, "\r\n", "\n")
	return nil
}

func (p *mapParser) addRule(action models.Action, pattern string) error {
	whole, err := regexp.Compile(`^(?:` + pattern + `)$`)
	p.rules = append(p.rules, rule{action, whole})
	p.patterns[action]++
	return err
}

// finish checks a template's variables. An action with no pattern is recognised by its template.
func (p *mapParser) finish(action models.Action) error {
	template := p.templates[action]
	for _, variable := range placeholder.FindAllStringSubmatch(template, -1) {
		if !slices.Contains(p.groups, variable[1]) {
			return fmt.Errorf("no pattern has a group (?P<%s>...) to fill in %s", variable[1], variable[0])
		}
	}
	if p.patterns[action] > 0 || strings.Contains(template, "\n") {
		return nil
	}
	parts := placeholder.Split(template, -1)
	for i := range parts {
		parts[i] = regexp.QuoteMeta(parts[i])
	}
	return p.addRule(action, strings.Join(parts, ".*"))
}

func cutWord(text string) (word, rest string) {
	if at := strings.IndexFunc(text, unicode.IsSpace); at >= 0 {
		return text[:at], strings.TrimSpace(text[at:])
	}
	return text, ""
}

var actionField = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|[^\s\p{Z}])*`)

func cutAction(text string) (action models.Action, rest string, err error) {
	field := actionField.FindString(text)
	word, err := models.ParseWord(field)
	if err != nil {
		return action, "", err
	}
	if len(word) != 1 || word[0].Name == "" || word[0].Kind == models.Plain {
		return action, "", fmt.Errorf("%s is not an action: write ?input or !output", excerpt(field))
	}
	return word[0], strings.TrimSpace(text[len(field):]), nil
}
