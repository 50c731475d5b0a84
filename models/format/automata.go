package format

import (
	"strings"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
)

// exchange is the action of a communicating automaton.
type exchange struct{ peer, mark, message string }

// automaton is one block of a k-MC file, from .outputs to .end.
type automaton struct {
	draft
	exchanges   []exchange // in step with the draft's labels
	byAction    map[exchange]models.Label
	marking     []string
	markingLine int
}

func (r *reader) parseAutomata(text string) ([]*draft, error) {
	text, err := r.blankBlockComments(text)
	if err != nil {
		return nil, err
	}
	var drafts []*draft
	var open *automaton
	for line, row := range rows(text, "--") {
		fields := strings.Fields(row)
		switch keyword := fields[0]; {
		case keyword == ".outputs" && open == nil:
			open = &automaton{draft: draft{title: strings.Join(fields[1:], " "), line: line}, byAction: map[exchange]models.Label{}}
		case open == nil:
			return nil, r.errorf(line, "a machine must start with .outputs, not %s", phrase.Excerpt(row))
		case keyword == ".outputs":
			return nil, r.errorf(line, "the machine that starts on line %d has no .end", open.line)
		case keyword == ".state":
		case keyword == ".marking" && len(fields) > 1:
			open.marking, open.markingLine = append(open.marking, fields[1:]...), line
		case keyword == ".end":
			if err := open.finish(r.source); err != nil {
				return nil, err
			}
			drafts, open = append(drafts, &open.draft), nil
		case len(fields) == 5 && (fields[2] == "?" || fields[2] == "!"):
			open.add(line, keyword, exchange{fields[1], fields[2], fields[3]}, fields[4])
		default:
			return nil, r.errorf(line, "a transition must be \"source peer ? message target\", or the same with !, not %s", phrase.Excerpt(row))
		}
	}
	if open != nil {
		return nil, r.errorf(open.line, "this machine has no .end: the file may be cut short")
	}
	if len(drafts) == 0 {
		return nil, r.errorf(0, "the file has only comments")
	}
	return drafts, nil
}

func (a *automaton) add(line int, from string, e exchange, to string) {
	l, known := a.byAction[e]
	if !known {
		l = models.Label(len(a.labels))
		a.byAction[e], a.exchanges, a.labels = l, append(a.exchanges, e), append(a.labels, label{line: line})
	}
	a.transitions = append(a.transitions, models.Transition{From: a.state(from), Label: l, To: a.state(to)})
}

func (a *automaton) finish(file source) error {
	for _, name := range a.marking {
		if _, known := a.states.numbers[name]; !known && len(a.transitions) > 0 {
			return file.errorf(a.markingLine, "the initial state %s is in no transition", phrase.Excerpt(name))
		}
		a.initial = append(a.initial, a.state(name))
	}
	a.nameActions()
	return nil
}

// nameActions writes the peer into each action, if there are several peers.
func (a *automaton) nameActions() {
	several := false
	for _, e := range a.exchanges {
		several = several || e.peer != a.exchanges[0].peer
	}
	for l, e := range a.exchanges {
		if several {
			e.message = e.peer + ":" + e.message
		}
		a.labels[l].action = models.ParseAction(e.mark + e.message)
	}
}

// blankBlockComments removes each /* comment */ that is not inside a line
// comment, and keeps its line ends.
func (r *reader) blankBlockComments(text string) (string, error) {
	if !strings.Contains(text, "/*") {
		return text, nil
	}
	var kept strings.Builder
	for at := 0; at < len(text); {
		switch rest := text[at:]; {
		case strings.HasPrefix(rest, "/*"):
			comment, _, closed := strings.Cut(rest[2:], "*/")
			if !closed {
				return "", r.errorf(lineAt(text, at), "this comment is not closed")
			}
			kept.WriteString(" " + strings.Repeat("\n", strings.Count(comment, "\n")))
			at += len(comment) + len("/**/")
		case strings.HasPrefix(rest, "--"):
			comment, _, _ := strings.Cut(rest, "\n")
			kept.WriteString(comment)
			at += len(comment)
		default:
			kept.WriteByte(text[at])
			at++
		}
	}
	return kept.String(), nil
}
