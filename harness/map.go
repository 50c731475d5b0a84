package harness

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/models"
)

// Map translates between actions and the lines of a real protocol; see [ReadMap].
// An action that it does not mention is its own name, so the zero value
// translates nothing. A Map never changes, and goroutines may share it.
type Map struct {
	crlf      bool
	templates map[models.Action]string
	rules     []rule                // the first that matches decides
	patterns  map[models.Action]int // how many rules each action has
	// These pick a log's lines.
	logInput, logOutput, logEnd *finder
}

// rule reads a line as an action, which is tau if the line is to be ignored.
type rule struct {
	action  models.Action
	pattern *regexp.Regexp
}

// placeholder is a variable of a template. ${$} is a dollar sign.
var placeholder = regexp.MustCompile(`\$\{(\w+|\$)\}`)

// classify reads a line as an action of one kind, or of either if that is Plain.
// It also returns the pattern that matched, if one did.
func (m *Map) classify(line string, kind models.Kind) (models.Action, *regexp.Regexp) {
	for _, r := range m.rules {
		if (r.action.Kind == kind || kind == models.Plain || r.action == models.Tau) && r.pattern.MatchString(line) {
			return r.action, r.pattern
		}
	}
	action := models.Action{Kind: kind, Name: line}
	if m.patterns[action] > 0 {
		action.Name = strconv.Quote(line) // the bare name is not what the map asks for
	}
	return action, nil
}

// dialogue is a map in use on one connection, with the values it has captured.
type dialogue struct {
	*Map
	values map[string]string
	count  int
}

func (m *Map) begin(test int) *dialogue {
	return &dialogue{Map: m, values: map[string]string{"test": strconv.Itoa(test), "$": "$"}}
}

func (d *dialogue) read(line string, kind models.Kind) models.Action {
	action, pattern := d.classify(line, kind)
	if pattern != nil && pattern.NumSubexp() > 0 {
		at := pattern.FindStringSubmatchIndex(line)
		for i, name := range pattern.SubexpNames() {
			if name != "" && at[2*i] >= 0 {
				d.values[name] = line[at[2*i]:at[2*i+1]]
			}
		}
	}
	return action
}

// write gives the text for an action, with its line break.
func (d *dialogue) write(action models.Action) (text string, err error) {
	d.count++
	template, mapped := d.templates[action]
	if !mapped {
		if strings.ContainsAny(action.Name, "\r\n") {
			return "", fmt.Errorf("%s has a line break in its name, so a map must say how to send it", show(action))
		}
		return action.Name + d.newline(), nil
	}
	d.values["count"] = strconv.Itoa(d.count)
	text = placeholder.ReplaceAllStringFunc(template, func(variable string) string {
		value, known := d.values[variable[2:len(variable)-1]]
		if !known {
			err = fmt.Errorf("the template of %s needs %s, which no line has given yet", show(action), variable)
		}
		return value
	})
	return strings.ReplaceAll(text, "\n", d.newline()) + d.newline(), err
}

func (m *Map) newline() string {
	if m.crlf {
		return "\r\n"
	}
	return "\n"
}

// finder looks for a pattern anywhere in a line of a log.
type finder struct {
	pattern *regexp.Regexp
	literal string // the whole pattern, if it is plain text, which is found far faster
}

func newFinder(pattern *regexp.Regexp) *finder {
	f := &finder{pattern: pattern}
	if text, _ := pattern.LiteralPrefix(); regexp.QuoteMeta(text) == pattern.String() {
		f.literal = text
	}
	return f
}

// message is the pattern's first group, or with none the rest of the line. Start is -1 if there is no match.
func (f *finder) message(line string) (text string, start int) {
	switch {
	case f == nil:
	case f.literal != "":
		if start := strings.Index(line, f.literal); start >= 0 {
			return strings.TrimSpace(line[start+len(f.literal):]), start
		}
	default:
		if at := f.pattern.FindStringSubmatchIndex(line); len(at) > 2 && at[2] >= 0 {
			return line[at[2]:at[3]], at[0]
		} else if at != nil {
			return strings.TrimSpace(line[at[1]:]), at[0]
		}
	}
	return "", -1
}
