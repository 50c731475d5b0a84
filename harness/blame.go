package harness

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/models"
)

// unexpected explains an observation that the test does not allow.
func (w *wire) unexpected(seen observation, expected ...models.Action) *ending {
	var e *ending
	switch {
	case seen.action == models.Delta:
		e = w.silence(oneOf(expected))
	case !w.alphabet[seen.action] && w.Map.patterns[seen.action] == 0:
		e = end(Fail, "%sexpected %s, got the unknown line %s", seen.link.about(), oneOf(expected), excerpt(seen.line))
	case seen.line != seen.action.Name:
		e = end(Fail, "%sexpected %s, got %s: %s", seen.link.about(), oneOf(expected), show(seen.action), excerpt(seen.line))
	default:
		e = end(Fail, "%sexpected %s, got %s", seen.link.about(), oneOf(expected), show(seen.action))
	}
	e.expected, e.foreign = expected, seen.action != models.Delta && !w.alphabet[seen.action]
	return e
}

// silence tells a system that wrongly has nothing to say from one that cannot speak.
func (w *wire) silence(expected string) *ending {
	for _, l := range w.links {
		switch {
		case l.unread() && !l.spoke:
			return hopeless("%sthe system hangs: it neither read its input nor wrote a line within %v", l.about(), max(w.StartTimeout, w.ReplyTimeout))
		case l.unread():
			return end(Error, "%sthe system hangs: it left its input unread for %v, while %s was due", l.about(), w.ReplyTimeout, expected)
		case errors.Is(l.end, errBroken):
			return end(Error, "%s%v, while %s was due", l.about(), l.end, expected)
		}
	}
	w.observed = append(w.observed, models.Delta)
	if i := slices.IndexFunc(w.links, func(l *link) bool { return errors.Is(l.end, io.EOF) }); i >= 0 {
		return end(Fail, "%sexpected %s, but the system had ended the conversation", w.links[i].about(), expected)
	}
	if !slices.ContainsFunc(w.links, func(l *link) bool { return l.spoke }) {
		return end(Fail, "expected %s, got no line at all in %v: does the system end and flush each line?", expected, max(w.StartTimeout, w.ReplyTimeout))
	}
	return end(Fail, "expected %s, got silence for %v", expected, w.ReplyTimeout)
}

func show(a models.Action) string { return models.Quote(a.String()) }

func oneOf(actions models.Word) string {
	const most = 8
	var names []string
	for _, a := range actions[:min(len(actions), most)] {
		names = append(names, show(a))
	}
	switch {
	case len(actions) == 0:
		return "nothing that can be observed"
	case len(actions) > most:
		names = append(names, fmt.Sprintf("one of %d more", len(actions)-most))
	}
	return strings.Join(names, " or ")
}

const excerptBytes = 200

// cutShort stands for a long unknown line in reports and logs.
func cutShort(line string) models.Action { return models.Out(line[:excerptBytes] + "...") }

// excerpt quotes a line, so that none of it can drive a terminal.
func excerpt(line string) string {
	if len(line) > excerptBytes {
		return strconv.Quote(line[:excerptBytes]) + "..."
	}
	return strconv.Quote(line)
}
