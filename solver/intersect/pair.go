package intersect

import (
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
	"github.com/keyhole/keyhole/solver/internal/delayed"
)

// side is one of the two automata.
type side int32

const (
	modelSide side = iota
	propertySide
)

func (s side) other() side { return 1 - s }

// pair is two automata with the same labels.
type pair struct {
	automata [2]*models.LTS
	leads    [2]bool // whether a side may emit an output before the other does
}

// reversed is the same question read from its end. There the side that was behind leads.
func (p pair) reversed() pair {
	return pair{[2]*models.LTS{reversed(p.automata[0]), reversed(p.automata[1])}, [2]bool{p.leads[1], p.leads[0]}}
}

// bare starts a model with the states and labels of m, and nothing else.
func bare(m *models.LTS) *models.Builder {
	b := delayed.Alphabet(m.Actions()).Builder()
	for range m.StateCount() {
		b.NewState("")
	}
	return b
}

// reversed accepts the mirror images of the words of m, which has a final state.
func reversed(m *models.LTS) *models.LTS {
	b := bare(m)
	for _, t := range m.Transitions() {
		b.Add(t.To, t.Label, t.From)
	}
	for _, s := range m.Final() {
		b.MarkInitial(s)
	}
	for _, s := range m.Initial() {
		b.MarkFinal(s)
	}
	return b.Build()
}

// trimmed keeps only the transitions that lie on a path from an initial to a final state.
func trimmed(m *models.LTS) *models.LTS {
	g, b := graph.Of(m), bare(m)
	reached, reaches := g.Reachable(m.Initial()), g.Reverse().Reachable(m.Final())
	for _, t := range m.Transitions() {
		if reached[t.From] && reaches[t.To] {
			b.Add(t.From, t.Label, t.To)
		}
	}
	for _, s := range m.Initial() {
		b.MarkInitial(s)
	}
	for _, s := range m.Final() {
		b.MarkFinal(s)
	}
	return b.Build()
}

// readsNext marks the states that reach an input by internal steps alone.
func readsNext(m *models.LTS) []bool {
	return graph.Of(m, models.Internal).Reverse().Reachable(m.Offering(models.Input))
}
