// Package queue places a transition system between two FIFO queues, as in Huo
// and Petrenko's "On testing partially specified IOTS through lossless queues",
// and follows what a tester at the far ends sees.
package queue

import (
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
)

// System is a model between two queues. It and its views share scratch space, so
// they serve one goroutine at a time.
type System struct {
	model *models.LTS
	// completed says that an unspecified input leads to the trap, and does not block.
	completed  bool
	reads      []bool // the state has an input transition
	emits      []bool // the state has an output transition
	internal   []bool // the state has an internal step
	marks      []uint64
	mark       uint64
	components *graph.Components // of outputs and internal steps; made on first use
}

// Specification is Q(Comp(spec)). A state with no input transition does not read
// its queue; in any other, reading a missing input leads to the trap.
func Specification(spec *models.LTS) *System {
	s := Implementation(spec)
	s.completed = true
	return s
}

// Implementation is Q(impl): an input that a state lacks blocks it.
func Implementation(impl *models.LTS) *System {
	n := impl.StateCount()
	s := &System{model: impl, reads: make([]bool, n), emits: make([]bool, n), internal: make([]bool, n), marks: make([]uint64, n)}
	for _, t := range impl.Transitions() {
		kind := impl.Kind(t.Label)
		s.reads[t.From] = s.reads[t.From] || kind == models.Input
		s.emits[t.From] = s.emits[t.From] || kind == models.Output
		s.internal[t.From] = s.internal[t.From] || kind == models.Internal
	}
	return s
}

// TrapName names the state that an unspecified input leads to.
const TrapName = "trap"

// Complete builds Comp(spec): in each state that has some inputs, the missing ones
// lead to a trap that loops on every input and output.
func Complete(spec *models.LTS) *models.LTS {
	b := spec.Edit()
	trap := b.FreshState(TrapName)
	inputs := spec.Labels(models.Input)
	for s := range models.State(spec.StateCount()) {
		if !spec.Offers(s, models.Input) {
			continue
		}
		for _, input := range inputs {
			if len(spec.On(s, input)) == 0 {
				b.Add(s, input, trap)
			}
		}
	}
	for _, l := range slices.Concat(inputs, spec.Labels(models.Output)) {
		b.Add(trap, l, trap)
	}
	return b.Build()
}

// noLabel stands for an action outside the model's alphabet.
const noLabel models.Label = -1

func (s *System) label(a models.Action) models.Label {
	if l, known := s.model.Label(a); known {
		return l
	}
	return noLabel
}

// unspecified reports whether reading the input in this state leads to the trap.
func (s *System) unspecified(state models.State, input models.Label) bool {
	return s.completed && s.reads[state] && len(s.model.On(state, input)) == 0
}

// rests reports whether a run in this state can do nothing, given the level of
// the input at the head of its queue, or nil if the queue is empty.
func (s *System) rests(state models.State, head *level) bool {
	if s.emits[state] || s.internal[state] {
		return false
	}
	return head == nil || len(s.model.On(state, head.label)) == 0 && !s.unspecified(state, head.label)
}

// gathering collects a set of states. Only the newest one may be added to.
type gathering struct {
	*System
	states []models.State
}

func (s *System) gather(size int) gathering {
	s.mark++
	return gathering{s, make([]models.State, 0, size)}
}

func (g *gathering) add(state models.State) {
	if g.marks[state] != g.mark {
		g.marks[state] = g.mark
		g.states = append(g.states, state)
	}
}

func (g *gathering) addAll(states []models.State) {
	for _, state := range states {
		g.add(state)
	}
}

// step adds the successors of the states, and reports whether one of them lacks
// the label although it reads its queue.
func (g *gathering) step(states []models.State, l models.Label) (lacking bool) {
	for _, state := range states {
		on := g.model.On(state, l)
		lacking = lacking || len(on) == 0 && g.completed && g.reads[state]
		for _, t := range on {
			g.add(t.To)
		}
	}
	return lacking
}

// closed adds what internal steps reach, and outputs too if the run may emit.
func (g *gathering) closed(emitting bool) []models.State {
	for i := 0; i < len(g.states); i++ {
		if state := g.states[i]; g.internal[state] || emitting && g.emits[state] {
			for _, t := range g.model.From(state) {
				if kind := g.model.Kind(t.Label); kind == models.Internal || emitting && kind == models.Output {
					g.add(t.To)
				}
			}
		}
	}
	return g.states
}
