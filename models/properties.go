package models

import "slices"

// statesWhere lists, in rising order, the states below count that have a property.
func statesWhere(count int, has func(State) bool) []State {
	var states []State
	for s := range State(count) {
		if has(s) {
			states = append(states, s)
		}
	}
	return states
}

// Deterministic reports whether m has one initial state and no [LTS.Nondeterministic] state.
func (m *LTS) Deterministic() bool { return len(m.initial) == 1 && m.Nondeterministic() == nil }

// Nondeterministic lists the states with an internal step, or with two transitions on one action.
func (m *LTS) Nondeterministic() []State {
	return statesWhere(m.StateCount(), func(s State) bool {
		from := m.From(s)
		for i, t := range from {
			if m.Kind(t.Label) == Internal || i > 0 && from[i-1].Label == t.Label {
				return true
			}
		}
		return false
	})
}

// inputCount is the number of distinct inputs that s takes.
func (m *LTS) inputCount(s State) int {
	count, from := 0, m.From(s)
	for i, t := range from {
		if m.Kind(t.Label) == Input && (i == 0 || from[i-1].Label != t.Label) {
			count++
		}
	}
	return count
}

// LackingInputs lists the states that do not take every input. A model with
// none is input-enabled.
func (m *LTS) LackingInputs() []State {
	all := len(m.Labels(Input))
	return statesWhere(m.StateCount(), func(s State) bool { return m.inputCount(s) < all })
}

// PartiallySpecified lists the states that take some inputs but not all. A model
// with none is fully specified.
func (m *LTS) PartiallySpecified() []State {
	all := len(m.Labels(Input))
	return statesWhere(m.StateCount(), func(s State) bool {
		count := m.inputCount(s)
		return 0 < count && count < all
	})
}

// Alternating reports whether every run starts with an input, and then takes
// outputs and inputs in turn, with no internal step.
func (m *LTS) Alternating() bool { return m.OutOfTurn() == nil }

// OutOfTurn returns a shortest run whose last action breaks the alternation of
// inputs and outputs, or nil if m is [LTS.Alternating].
func (m *LTS) OutOfTurn() Run {
	// A place is a state and whose turn it is: 2s expects an input, and 2s+1 an output.
	const unseen, root = 0, -1
	arrival := make([]int32, 2*m.StateCount()) // one more than the index of a transition
	var queue []int
	for _, s := range m.initial {
		arrival[2*s], queue = root, append(queue, 2*int(s))
	}
	for ; len(queue) > 0; queue = queue[1:] {
		s, turn := State(queue[0]/2), queue[0]%2
		for i, t := range m.From(s) {
			if m.Kind(t.Label) != [...]Kind{Input, Output}[turn] {
				run := Run{m.Move(t)}
				for place := queue[0]; arrival[place] != root; {
					before := m.transitions[arrival[place]-1]
					run, place = append(run, m.Move(before)), 2*int(before.From)+1-place%2
				}
				slices.Reverse(run)
				return run
			}
			if next := 2*int(t.To) + 1 - turn; arrival[next] == unseen {
				arrival[next], queue = int32(m.Offset(s)+i+1), append(queue, next)
			}
		}
	}
	return nil
}

// Nondeterministic lists the states in which two transitions can apply at once.
func (m *Machine) Nondeterministic() []State {
	return statesWhere(m.StateCount(), func(s State) bool {
		from := m.From(s)
		for i := 1; i < len(from); i++ {
			if from[i-1].Input == from[i].Input && from[i-1].Guard.Overlaps(from[i].Guard) {
				return true
			}
		}
		return false
	})
}

// LackingInputs lists the states in which, at some time, some input has no
// transition. A machine with none is complete.
func (m *Machine) LackingInputs() []State {
	return statesWhere(m.StateCount(), func(s State) bool {
		for input := range Symbol(len(m.Inputs())) {
			if !m.Total(s, input) {
				return true
			}
		}
		return false
	})
}

// Total reports whether s takes the input whenever it arrives.
func (m *Machine) Total(s State, input Symbol) bool {
	var covered Guard // the times from 0 that the guards so far leave no gap in
	for _, r := range m.On(s, input) {
		g := r.Guard
		if g.Low > covered.High || g.Low == covered.High && g.LowOpen && !covered.HighClosed {
			return false
		}
		if g.High > covered.High || g.High == covered.High && g.HighClosed {
			covered.High, covered.HighClosed = g.High, g.HighClosed
		}
	}
	return covered.High == Infinity
}
