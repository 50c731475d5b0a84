package belief

import (
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
)

// Model is a specification with the facts that beliefs need. It never changes.
type Model struct {
	*models.LTS
	// Reads and Emits mark the states that have an input, and an output.
	Reads, Emits Mask
	// Matters marks the states whose runs are followed: all of them if queues are
	// measured, and otherwise those that can reach a state that lacks an input.
	Matters Mask
	// Cyclic says that some cycle has outputs and no input.
	Cyclic   bool
	Measured bool

	steps, partial Mask // the states with an internal step; those that lack an input
	hasSteps       bool
	inputs         []models.Label
	inputNumber    []int    // by label
	width          int      // words in a set of inputs
	lacks          []uint64 // the inputs unspecified in each state
	spans          []int32  // where the transitions of each state and label begin; nil if too large
}

// maxSpans is the size up to which a table of spans stays in a processor's cache.
const maxSpans = 1 << 20

// NewModel prepares a specification, for measuring its queues or only for safety.
func NewModel(spec *models.LTS, measured bool) *Model {
	offering := func(kind models.Kind) Mask {
		return NewMask(spec, func(s models.State) bool { return spec.Offers(s, kind) })
	}
	m := &Model{
		LTS: spec, Reads: offering(models.Input), Emits: offering(models.Output), steps: offering(models.Internal),
		Cyclic: slices.Contains(graph.Pumping(spec), true), Measured: measured,
		inputs: spec.Labels(models.Input), inputNumber: make([]int, len(spec.Actions())),
	}
	m.hasSteps = slices.Max(m.steps) != 0
	m.findLacks()
	var sources []models.State
	for s := range models.State(spec.StateCount()) {
		if measured || m.partial.Has(s) {
			sources = append(sources, s)
		}
	}
	matters := graph.Of(spec).Reverse().Reachable(sources)
	m.Matters = NewMask(spec, func(s models.State) bool { return matters[s] })
	if labels := len(spec.Actions()); spec.StateCount()*labels < maxSpans {
		m.spans = make([]int32, spec.StateCount()*labels+1)
		for _, t := range spec.Transitions() {
			m.spans[int(t.From)*labels+int(t.Label)+1]++
		}
		for i := 1; i < len(m.spans); i++ {
			m.spans[i] += m.spans[i-1]
		}
	}
	return m
}

func (m *Model) findLacks() {
	m.width = len(m.inputs)/64 + 1
	m.lacks = make([]uint64, m.StateCount()*m.width)
	all := make([]uint64, m.width)
	for i, l := range m.inputs {
		m.inputNumber[l] = i
		all[i/64] |= 1 << (i % 64)
	}
	m.partial = NewMask(m.LTS, func(s models.State) bool {
		lacks := m.lacking(s)
		if m.Reads.Has(s) {
			copy(lacks, all)
		}
		for _, t := range m.From(s) {
			if i := m.inputNumber[t.Label]; m.Kind(t.Label) == models.Input {
				lacks[i/64] &^= 1 << (i % 64)
			}
		}
		return slices.Max(lacks) != 0
	})
}

func (m *Model) lacking(s models.State) []uint64 { return m.lacks[int(s)*m.width:][:m.width] }

// Lacks reports whether an input is unspecified in a state of the set.
func (m *Model) Lacks(set Set, input models.Label) bool {
	i := m.inputNumber[input]
	for s := range set.All() {
		if m.lacking(s)[i/64]>>(i%64)&1 != 0 {
			return true
		}
	}
	return false
}

// Span gives the transitions of a state on a label as a range of all transitions.
func (m *Model) Span(s models.State, l models.Label) (start, end int32) {
	if m.spans == nil {
		return m.search(s, l)
	}
	at := int(s)*len(m.inputNumber) + int(l)
	return m.spans[at], m.spans[at+1]
}

func (m *Model) search(s models.State, l models.Label) (start, end int32) {
	from := m.From(s)
	first, _ := slices.BinarySearchFunc(from, l, func(t models.Transition, l models.Label) int { return int(t.Label - l) })
	last := first
	for last < len(from) && from[last].Label == l {
		last++
	}
	return int32(m.Offset(s) + first), int32(m.Offset(s) + last)
}

// Step gathers the successors of a set on a label.
func (m *Model) Step(g *Gatherer, set Set, l models.Label) {
	transitions, spans, labels := m.Transitions(), m.spans, len(m.inputNumber)
	for s := range set.All() {
		var start, end int32
		if at := int(s)*labels + int(l); spans != nil {
			start, end = spans[at], spans[at+1]
		} else {
			start, end = m.search(s, l)
		}
		for ; start < end; start++ {
			g.Add(transitions[start].To)
		}
	}
}

// Close drains a gatherer onto a set, with what internal steps reach from its
// states, and what outputs reach too if emitting is set.
func (m *Model) Close(to Set, g *Gatherer, emitting bool) Set {
	start := len(to)
	if to = g.Drain(to); !m.hasSteps && !emitting {
		return to
	}
	moves := func(s models.State) bool { return m.steps.Has(s) || emitting && m.Emits.Has(s) }
	var room [16]models.State
	stack := room[:0]
	for s := range to[start:].All() {
		if moves(s) {
			stack = append(stack, s)
		}
	}
	for g.AddSet(to[start:]); len(stack) > 0; {
		s := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, t := range m.From(s) {
			if kind := m.Kind(t.Label); (kind == models.Internal || emitting && kind == models.Output) && !g.words.Has(t.To) {
				if g.Add(t.To); moves(t.To) {
					stack = append(stack, t.To)
				}
			}
		}
	}
	return g.Drain(to[:start])
}
