package harness

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

// WriteLog writes what a test observed, one action a line, as [ReadLog] reads it.
// An output that the suite does not know is written as a verbatim one.
func (r *Result) WriteLog(w io.Writer) error {
	for i, action := range r.Observed {
		line := show(action)
		if r.foreign && i == len(r.Observed)-1 {
			line = "!" + strconv.Quote(action.Name)
		}
		if _, err := fmt.Fprintln(w, line); err != nil {
			return err
		}
	}
	return nil
}

// LogOptions say how to read a log. With the zero value each line is an action,
// is blank, or is a comment that starts with #.
type LogOptions struct {
	Path string // what messages call the log
	Map  *Map
	// Key tells interleaved conversations apart. Its first group, or with none
	// its whole match, names a line's conversation. The match is then cut out.
	Key *regexp.Regexp
}

// Entry is a line of a log that means something.
type Entry struct {
	Line   int // from 1
	Key    string
	Action models.Action
	// Verbatim marks an output that is a line as the system wrote it: one that the
	// map does not know, or one written !"like this". If a model lacks it, the
	// fault is the system's, and no slip of the pen.
	Verbatim bool
	// End says that the conversation is over, and its key free. There is no action.
	End bool
}

// ReadLog streams a log. A fault in it is a [*format.Error], and the last thing yielded.
func ReadLog(r io.Reader, options LogOptions) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		lines, p := newLineReader(r, options.Path), &logParser{LogOptions: options, known: map[message]Entry{}}
		written, meant := false, false
		for lines.next() {
			if lines.text == "" || lines.text[0] == '#' && p.Map == nil {
				continue
			}
			entry, err := p.parse(lines.text)
			if err != nil {
				yield(Entry{}, lines.fault(err))
				return
			}
			if written = true; entry.Action == models.Tau {
				continue
			}
			if entry.Line, meant = lines.number, meant || !entry.End; !yield(entry, nil) {
				return
			}
		}
		if lines.err != nil {
			yield(Entry{}, lines.err)
		} else if written && !meant {
			yield(Entry{}, &format.Error{Path: options.Path, Err: errors.New("the map finds no action in any line")})
		}
	}
}

// message is the part of a line that says what happened. Its kind is Plain if the line does not say which way it went.
type message struct {
	kind models.Kind
	text string
}

type logParser struct {
	LogOptions
	known map[message]Entry
}

// Logs repeat themselves, so this many short messages are remembered and not matched again.
const (
	maxKnown      = 4096
	maxKnownBytes = 256
)

// parse gives tau for a line to pass over.
func (p *logParser) parse(line string) (entry Entry, err error) {
	rest, key, keyed := p.cutKey(line)
	m, relevant := p.frame(rest)
	switch {
	case relevant:
		entry, err = p.lookUp(m)
	case p.ends(rest):
		entry.End = true
	default:
		entry.Action = models.Tau
	}
	if !keyed && entry.Action != models.Tau {
		return entry, fmt.Errorf("the key %#q is not in %s", p.Key, excerpt(line))
	}
	entry.Key = key
	return entry, err
}

func (p *logParser) cutKey(line string) (rest, key string, found bool) {
	if p.Key == nil {
		return line, "", true
	}
	at := p.Key.FindStringSubmatchIndex(line)
	if at == nil {
		return line, "", false
	}
	key = strings.TrimSpace(line[at[0]:at[1]])
	for i := 2; i < len(at); i += 2 {
		if at[i] >= 0 {
			key = line[at[i]:at[i+1]]
			break
		}
	}
	return strings.TrimSpace(line[:at[0]] + line[at[1]:]), key, true
}

// frame finds the message of a line. Of two marks the earlier counts, since the later is part of the message.
func (p *logParser) frame(line string) (m message, found bool) {
	if p.Map == nil || p.Map.logInput == nil && p.Map.logOutput == nil {
		return message{models.Plain, line}, !p.ends(line)
	}
	input, inputAt := p.Map.logInput.message(line)
	output, outputAt := p.Map.logOutput.message(line)
	if outputAt >= 0 && (inputAt < 0 || outputAt < inputAt) {
		return message{models.Output, output}, true
	}
	return message{models.Input, input}, inputAt >= 0
}

func (p *logParser) ends(line string) bool {
	if p.Map == nil {
		return false
	}
	_, at := p.Map.logEnd.message(line)
	return at >= 0
}

func (p *logParser) lookUp(m message) (entry Entry, err error) {
	entry, known := p.known[m]
	if known {
		return entry, nil
	}
	if entry, err = p.translate(m); err == nil && len(m.text) <= maxKnownBytes {
		if len(p.known) == maxKnown {
			clear(p.known)
		}
		p.known[message{m.kind, strings.Clone(m.text)}] = entry
	}
	return entry, err
}

func (p *logParser) translate(m message) (Entry, error) {
	if p.Map != nil {
		if action, pattern := p.Map.classify(m.text, m.kind); pattern != nil || m.kind != models.Plain {
			return Entry{Action: action, Verbatim: pattern == nil && m.kind == models.Output}, nil
		}
	}
	entry := Entry{Action: models.ParseAction(m.text)}
	// A name that holds a quote may also stand as it is.
	if quoted := strings.HasSuffix(m.text, `"`) && strings.IndexByte(m.text, '"') <= 1; quoted {
		if word, err := models.ParseWord(m.text); err == nil && len(word) == 1 {
			entry = Entry{Action: word[0], Verbatim: m.text[0] == '!'}
		}
	}
	switch {
	case entry.Action.Kind == models.Plain && p.Map != nil:
		return entry, fmt.Errorf("no pattern of the map matches %s", excerpt(m.text))
	case entry.Action.Kind == models.Plain || entry.Action == models.Tau:
		return entry, fmt.Errorf("%s has no direction: write ?input, !output or delta, or give a map", excerpt(m.text))
	}
	return entry, nil
}
