package render

import (
	"slices"

	"github.com/keyhole/keyhole/models"
)

// Through is the trace in which a model performs a word with no delay and takes
// one transition on the way. If it cannot, the trace has no run.
func Through(m *models.LTS, word models.Word, wanted models.Transition) Trace {
	type place struct {
		state  models.State
		length int
		taken  bool
	}
	type arrival struct {
		from place
		by   *models.Transition // nil at the start
	}
	var pending []place
	arrivals := map[place]arrival{}
	for _, s := range m.Initial() {
		pending, arrivals[place{state: s}] = append(pending, place{state: s}), arrival{}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		at := pending[0]
		if at.taken && at.length == len(word) {
			var run models.Run
			for a := arrivals[at]; a.by != nil; a = arrivals[a.from] {
				run = append(run, m.Move(*a.by))
			}
			slices.Reverse(run)
			return Trace{Observed: word, Run: run}
		}
		for i, t := range m.From(at.state) {
			next := place{t.To, at.length, at.taken || t == wanted}
			if a := m.Action(t.Label); at.length < len(word) && a == word[at.length] {
				next.length++
			} else if a != models.Tau {
				continue
			}
			if _, seen := arrivals[next]; !seen {
				pending, arrivals[next] = append(pending, next), arrival{at, &m.From(at.state)[i]}
			}
		}
	}
	return Trace{Observed: word}
}
