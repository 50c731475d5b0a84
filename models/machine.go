package models

import (
	"cmp"
	"fmt"
	"slices"
)

// Symbol numbers an input, or an output, of one [Machine], from 0.
type Symbol int32

// Rule is a transition of a [Machine]: in state From, an input that arrives
// while the guard holds is answered after the delay.
type Rule struct {
	From, To      State
	Input, Output Symbol
	Guard         Guard
	Delay         Ticks
	ID            string // the name that the file gives it, if any
	Interop       bool   // marked as interoperating, in a ready composite machine
}

// Machine is a timed Mealy machine; a plain one has the guard [Always] and no
// delay throughout. It may be partial, and nondeterministic (as a fault domain
// is). A Machine never changes once built: callers must not write to the slices
// that its methods return.
type Machine struct {
	name            string
	states          numbering[string, State]
	inputs, outputs numbering[string, Symbol]
	initial         []State
	rules           []Rule
	first           []int32
}

// Name is the machine's name, which may be empty.
func (m *Machine) Name() string { return m.name }

// Named returns the same machine under another name.
func (m *Machine) Named(name string) *Machine {
	named := *m
	named.name = name
	return &named
}

// StateCount is the number of states.
func (m *Machine) StateCount() int { return len(m.states.values) }

// StateName is what the machine's author calls s.
func (m *Machine) StateName(s State) string { return m.states.values[s] }

// State finds a state by name.
func (m *Machine) State(name string) (State, bool) { return m.states.find(name) }

// Initial lists the initial states; a deterministic machine has one.
func (m *Machine) Initial() []State { return m.initial }

// Inputs lists the names of the inputs, indexed by [Symbol].
func (m *Machine) Inputs() []string { return m.inputs.values }

// Outputs lists the names of the outputs, indexed by [Symbol].
func (m *Machine) Outputs() []string { return m.outputs.values }

// Input finds an input by name.
func (m *Machine) Input(name string) (Symbol, bool) { return m.inputs.find(name) }

// Output finds an output by name.
func (m *Machine) Output(name string) (Symbol, bool) { return m.outputs.find(name) }

// Rules lists all transitions, sorted by source, input and the start of the guard.
func (m *Machine) Rules() []Rule { return m.rules }

// From lists the transitions that leave s.
func (m *Machine) From(s State) []Rule { return m.rules[m.first[s]:m.first[s+1]] }

// Span gives the transitions of s on an input as a range of [Machine.Rules].
func (m *Machine) Span(s State, input Symbol) (start, end int) {
	start, end = int(m.first[s]), int(m.first[s+1])
	limit := end
	for start < end {
		if middle := (start + end) / 2; m.rules[middle].Input < input {
			start = middle + 1
		} else {
			end = middle
		}
	}
	for end < limit && m.rules[end].Input == input {
		end++
	}
	return start, end
}

// On lists the transitions of s on an input.
func (m *Machine) On(s State, input Symbol) []Rule {
	start, end := m.Span(s, input)
	return m.rules[start:end]
}

// GuardBound is the largest finite end of any guard, or 0 if there is none.
func (m *Machine) GuardBound() (bound Ticks) {
	for i := range m.rules {
		bound = max(bound, m.rules[i].Guard.Bound())
	}
	return bound
}

// Timed reports whether any transition has a guard or a delay.
func (m *Machine) Timed() bool {
	return slices.ContainsFunc(m.rules, Rule.Timed)
}

// Timed reports whether the transition has a guard or a delay.
func (r Rule) Timed() bool { return r.Guard != Always || r.Delay != 0 }

// Describe writes a transition for a person to read.
func (m *Machine) Describe(r Rule) string {
	text := fmt.Sprintf("%s -%s/%s-> %s", Quote(m.StateName(r.From)), Quote(m.Inputs()[r.Input]), Quote(m.Outputs()[r.Output]), Quote(m.StateName(r.To)))
	if r.Timed() {
		text += fmt.Sprintf(" at %v, delay %d", r.Guard, r.Delay)
	}
	return text
}

// CheckDeterministic returns an error that names two initial states, or two
// transitions that can apply at once (an [*OverlapError]), if the machine has them.
func (m *Machine) CheckDeterministic() error {
	if len(m.initial) > 1 {
		return fmt.Errorf("the machine is nondeterministic: both %s and %s are initial", Quote(m.StateName(m.initial[0])), Quote(m.StateName(m.initial[1])))
	}
	for i := 1; i < len(m.rules); i++ {
		if a, b := m.rules[i-1], m.rules[i]; a.From == b.From && a.Input == b.Input && a.Guard.Overlaps(b.Guard) {
			return &OverlapError{m, [2]Rule{a, b}}
		}
	}
	return nil
}

// OverlapError says that two transitions of a machine can apply at once.
type OverlapError struct {
	Machine *Machine
	Rules   [2]Rule
}

func (e *OverlapError) Error() string {
	a, b, cause := e.Rules[0], e.Rules[1], "two transitions have the same state and input"
	if a.Guard != Always || b.Guard != Always {
		cause = "two guards overlap"
	}
	return fmt.Sprintf("the machine is nondeterministic, %s: %s, and %s", cause, e.Machine.Describe(a), e.Machine.Describe(b))
}

// MachineBuilder collects the parts of a [Machine]. The zero value is ready to use.
type MachineBuilder struct {
	Name    string
	machine Machine
}

// State finds the state with this name, adding it if it is new.
func (b *MachineBuilder) State(name string) State { return b.machine.states.add(name) }

// Input puts an input in the alphabet.
func (b *MachineBuilder) Input(name string) Symbol { return b.machine.inputs.add(name) }

// Output puts an output in the alphabet.
func (b *MachineBuilder) Output(name string) Symbol { return b.machine.outputs.add(name) }

// MarkInitial makes s an initial state.
func (b *MachineBuilder) MarkInitial(s State) { b.machine.initial = append(b.machine.initial, s) }

// Add adds transitions. A repeated one counts once.
func (b *MachineBuilder) Add(rules ...Rule) { b.machine.rules = append(b.machine.rules, rules...) }

// Edge adds an untimed transition by its names.
func (b *MachineBuilder) Edge(from, input, output, to string) {
	b.TimedEdge(from, input, Always, output, 0, to)
}

// TimedEdge adds a transition by its names.
func (b *MachineBuilder) TimedEdge(from, input string, guard Guard, output string, delay Ticks, to string) {
	b.Add(Rule{From: b.State(from), To: b.State(to), Input: b.Input(input), Output: b.Output(output), Guard: guard, Delay: delay})
}

// Build returns the machine and empties the builder. If no state was marked
// initial, the first one is. An empty guard or a negative delay is an error.
func (b *MachineBuilder) Build() (*Machine, error) {
	if len(b.machine.states.values) == 0 {
		b.State("0")
	}
	if len(b.machine.initial) == 0 {
		b.MarkInitial(0)
	}
	m := b.machine.Named(b.Name)
	*b = MachineBuilder{}
	slices.Sort(m.initial)
	m.initial = slices.Compact(m.initial)
	for _, r := range m.rules {
		switch {
		case r.Guard.Empty() || r.Guard.Low < 0:
			return nil, fmt.Errorf("the guard of %s is empty or negative", m.Describe(r))
		case r.Delay < 0:
			return nil, fmt.Errorf("the delay of %s is negative", m.Describe(r))
		}
	}
	sorted, first := groupBySource(m.rules, m.StateCount(), func(r *Rule) State { return r.From })
	m.rules, m.first = sorted[:0], first
	for s := range m.StateCount() {
		from := sorted[first[s]:first[s+1]]
		slices.SortFunc(from, compareRules)
		first[s] = int32(len(m.rules))
		m.rules = append(m.rules, slices.Compact(from)...)
	}
	first[m.StateCount()] = int32(len(m.rules))
	return m, nil
}

// compareRules is a total order on the transitions of one state.
func compareRules(a, b Rule) int {
	if a.Input != b.Input {
		return cmp.Compare(a.Input, b.Input)
	}
	return cmp.Or(cmp.Compare(a.Guard.Low, b.Guard.Low), compareFlags(a.Guard.LowOpen, b.Guard.LowOpen),
		cmp.Compare(a.Guard.High, b.Guard.High), compareFlags(a.Guard.HighClosed, b.Guard.HighClosed),
		cmp.Compare(a.Output, b.Output), cmp.Compare(a.Delay, b.Delay), cmp.Compare(a.To, b.To),
		cmp.Compare(a.ID, b.ID), compareFlags(a.Interop, b.Interop))
}

func compareFlags(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// Blank returns a builder with the name, states, symbols and initial states of
// m, numbered alike, and none of its transitions.
func (m *Machine) Blank() *MachineBuilder {
	b := &MachineBuilder{Name: m.name}
	for _, name := range m.states.values {
		b.State(name)
	}
	for _, name := range m.Inputs() {
		b.Input(name)
	}
	for _, name := range m.Outputs() {
		b.Output(name)
	}
	b.machine.initial = slices.Clone(m.initial)
	return b
}
