package testmodel

import (
	"slices"

	"github.com/keyhole/keyhole/models"
)

// Covering is a safe trace that covers a transition, by its inputs and its need.
type Covering struct{ Inputs, In, Out int }

// Coverings reads the definition of k-coverability literally: it goes through every
// safe trace with at most k inputs and maxRow outputs in a row, on literal queues.
// It lists what the traces that cover each transition take. An output queue that
// reaches room messages is given as that long.
func Coverings(m *models.LTS, k, maxRow, room int) [][]Covering {
	found := make([][]Covering, len(m.Transitions()))
	note := func(index int, c Covering) {
		if !slices.Contains(found[index], c) {
			found[index] = append(found[index], c)
		}
	}
	var explore func(states []models.State, queues Queues, c Covering, row int)
	explore = func(states []models.State, queues Queues, c Covering, row int) {
		for i := 0; i < len(states); i++ {
			for j, t := range m.From(states[i]) {
				if m.Kind(t.Label) == models.Internal {
					if note(m.Offset(t.From)+j, c); !slices.Contains(states, t.To) {
						states = append(states, t.To)
					}
				}
			}
		}
		for l, a := range m.Actions() {
			indices, targets := taking(m, states, models.Label(l))
			next, nextRow := c, row+1
			if a.Kind == models.Input {
				next.Inputs, nextRow = c.Inputs+1, 0
			}
			if a == models.Tau || len(targets) == 0 || next.Inputs > k || nextRow > maxRow {
				continue
			}
			if after := queues.After(a); !after.Exception() {
				for _, index := range indices {
					note(index, next.with(after))
				}
				explore(targets, after, next.with(after), nextRow)
			}
		}
	}
	start := NewQueues(m, room)
	explore(slices.Clone(m.Initial()), start, Covering{}.with(start), 0)
	return found
}

func (c Covering) with(q Queues) Covering {
	in, out := q.Load()
	return Covering{c.Inputs, max(c.In, in), max(c.Out, out)}
}

func taking(m *models.LTS, states []models.State, l models.Label) (indices []int, targets []models.State) {
	for i, t := range m.Transitions() {
		if t.Label == l && slices.Contains(states, t.From) {
			if indices = append(indices, i); !slices.Contains(targets, t.To) {
				targets = append(targets, t.To)
			}
		}
	}
	return indices, targets
}
