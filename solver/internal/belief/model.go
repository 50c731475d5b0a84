package belief

import (
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
)

// Model is a specification with the facts that beliefs need. It never changes.
type Model struct {
	*models.LTS
	// Reads marks the states that have an input transition, and Moves those that
	// have an output or an internal step.
	Reads, Moves []bool
	// Matters marks the states whose runs are followed: all of them if queues are
	// measured, and otherwise those that can reach a state that lacks an input.
	Matters []bool
	// Pumping marks the states on a cycle of outputs, and Cyclic says that there is one.
	Pumping  []bool
	Cyclic   bool
	Measured bool

	inputNumber []int    // by label
	width       int      // words in a set of inputs
	lacks       []uint64 // the inputs unspecified in each state
}

// NewModel prepares a specification, for measuring its queues or only for safety.
func NewModel(spec *models.LTS, measured bool) *Model {
	n, inputs := spec.StateCount(), spec.Labels(models.Input)
	m := &Model{
		LTS: spec, Reads: make([]bool, n), Moves: make([]bool, n), Pumping: graph.Pumping(spec), Measured: measured,
		inputNumber: make([]int, len(spec.Actions())), width: len(inputs)/64 + 1,
	}
	m.Cyclic, m.lacks = slices.Contains(m.Pumping, true), make([]uint64, n*m.width)
	all := make([]uint64, m.width)
	for i, l := range inputs {
		m.inputNumber[l] = i
		all[i/64] |= 1 << (i % 64)
	}
	var partial []models.State
	for s := range models.State(n) {
		lacks := m.lacking(s)
		for _, t := range spec.From(s) {
			if spec.Kind(t.Label) != models.Input {
				m.Moves[s] = true
				continue
			}
			if !m.Reads[s] {
				m.Reads[s] = true
				copy(lacks, all)
			}
			lacks[m.inputNumber[t.Label]/64] &^= 1 << (m.inputNumber[t.Label] % 64)
		}
		if measured || slices.Max(lacks) != 0 {
			partial = append(partial, s)
		}
	}
	m.Matters = graph.Of(spec).Reverse().Reachable(partial)
	return m
}

func (m *Model) lacking(s models.State) []uint64 { return m.lacks[int(s)*m.width:][:m.width] }

// Close adds s to a set, with what internal steps reach from it through the
// states that within accepts, and what outputs reach if emitting is set.
func (m *Model) Close(g *Gatherer, s models.State, within []bool, emitting bool) {
	if !within[s] || !g.Add(s) || !m.Moves[s] {
		return
	}
	var room [8]models.State
	for stack := append(room[:0], s); len(stack) > 0; {
		s, stack = stack[len(stack)-1], stack[:len(stack)-1]
		for _, t := range m.From(s) {
			kind := m.Kind(t.Label)
			if (kind == models.Internal || emitting && kind == models.Output) && within[t.To] && g.Add(t.To) && m.Moves[t.To] {
				stack = append(stack, t.To)
			}
		}
	}
}
