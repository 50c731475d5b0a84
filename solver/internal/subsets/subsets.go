// Package subsets determinises a transition system on the fly, and searches the
// product of one system with the subsets of another for a shortest counterexample.
package subsets

import (
	"slices"

	"github.com/keyhole/keyhole/models"
)

// ID numbers a set of states of one [Automaton], in the order of discovery.
type ID int32

// The two sets that every automaton has.
const (
	Empty ID = iota // reached by every word that is not a trace
	Start           // reached by the empty word
)

// Edge is a transition of an [Automaton]. Its label is the model's, and visible.
type Edge struct {
	Label models.Label
	To    ID
}

// Automaton is the subset construction of a model, as far as it has been asked
// for. Its sets are closed under internal steps. It serves one goroutine.
type Automaton struct {
	model *models.LTS
	tau   models.Label // noLabel if the model has none
	sets  Table[models.State]
	spans []span // each set's part of edges
	edges []Edge

	targets [][]models.State // by label, while a set is expanded
	labels  []models.Label
	marked  []bool
}

// span is a range of edges. The zero value marks a set that is not expanded yet.
type span struct{ start, end int }

const noLabel models.Label = -1

// New starts the subset construction of m.
func New(m *models.LTS) *Automaton {
	a := &Automaton{
		model: m, tau: labelOf(m, models.Tau), edges: make([]Edge, 1),
		targets: make([][]models.State, len(m.Actions())), marked: make([]bool, m.StateCount()),
	}
	a.Close(nil)
	a.Close(slices.Clone(m.Initial()))
	return a
}

func labelOf(m *models.LTS, action models.Action) models.Label {
	if l, ok := m.Label(action); ok {
		return l
	}
	return noLabel
}

// Model is the system that is determinised.
func (a *Automaton) Model() *models.LTS { return a.model }

// Count is the number of sets so far, [Empty] included.
func (a *Automaton) Count() int { return a.sets.Count() }

// Members lists the states of a set in rising order. Do not write to the result.
func (a *Automaton) Members(set ID) []models.State { return a.sets.Members(set) }

// Close finds the set of all that internal steps reach from the given states,
// which may repeat. It overwrites its argument.
func (a *Automaton) Close(states []models.State) ID {
	id, _ := a.close(states)
	return id
}

// close also hands back the buffer, which it may have grown.
func (a *Automaton) close(states []models.State) (ID, []models.State) {
	closed := states[:0]
	for _, s := range states {
		if !a.marked[s] {
			a.marked[s] = true
			closed = append(closed, s)
		}
	}
	for i := 0; a.tau != noLabel && i < len(closed); i++ {
		for _, t := range a.model.On(closed[i], a.tau) {
			if !a.marked[t.To] {
				a.marked[t.To] = true
				closed = append(closed, t.To)
			}
		}
	}
	for _, s := range closed {
		a.marked[s] = false
	}
	slices.Sort(closed)
	id, fresh := a.sets.Intern(closed)
	if fresh {
		a.spans = append(a.spans, span{})
	}
	return id, closed[:0]
}

// Edges lists the transitions of a set by rising label, and leaves out those to
// [Empty]. Do not write to the result.
func (a *Automaton) Edges(set ID) []Edge {
	if a.spans[set].start == 0 {
		a.expand(set)
	}
	return a.edges[a.spans[set].start:a.spans[set].end]
}

func (a *Automaton) expand(set ID) {
	a.labels = a.labels[:0]
	for _, s := range a.Members(set) {
		for _, t := range a.model.From(s) {
			if t.Label == a.tau {
				continue
			}
			if len(a.targets[t.Label]) == 0 {
				a.labels = append(a.labels, t.Label)
			}
			a.targets[t.Label] = append(a.targets[t.Label], t.To)
		}
	}
	slices.Sort(a.labels)
	start := len(a.edges)
	for _, l := range a.labels {
		var to ID
		to, a.targets[l] = a.close(a.targets[l])
		a.edges = append(a.edges, Edge{l, to})
	}
	a.spans[set] = span{start, len(a.edges)}
}

// After is the set that a visible label leads to.
func (a *Automaton) After(set ID, l models.Label) ID {
	edges := a.Edges(set)
	low, high := 0, len(edges)
	for low < high {
		if middle := (low + high) / 2; edges[middle].Label < l {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low < len(edges) && edges[low].Label == l {
		return edges[low].To
	}
	return Empty
}
