package models

import (
	"errors"
	"slices"
	"strconv"
)

// IOTS reads an untimed machine as a transition system. A transition i/o that
// leaves s becomes ?i and then !o, through a fresh state named "s/i". If o is
// one of the silent outputs, ?i leads straight to the target. The machine's own
// states keep their numbers.
func (m *Machine) IOTS(silent ...string) (*LTS, error) {
	if m.Timed() {
		return nil, errors.New("a transition system cannot hold the guards and delays of a timed machine")
	}
	b := Builder{Name: m.name}
	for _, name := range m.states.values {
		b.NewState(name)
	}
	for _, s := range m.initial {
		b.MarkInitial(s)
	}
	for _, name := range m.Inputs() {
		b.Label(In(name)) // numbered as the machine numbers them
	}
	const none Label = -1
	outputs := make([]Label, len(m.Outputs()))
	for o, name := range m.Outputs() {
		if outputs[o] = none; !slices.Contains(silent, name) {
			outputs[o] = b.Label(Out(name))
		}
	}
	for s := range State(m.StateCount()) {
		rules, rank := m.From(s), 0
		for i, r := range rules {
			if rank++; i == 0 || rules[i-1].Input != r.Input {
				rank = 1
			}
			if outputs[r.Output] == none {
				b.Add(s, Label(r.Input), r.To)
				continue
			}
			middle := b.FreshState(m.middleName(r, rank))
			b.Add(s, Label(r.Input), middle)
			b.Add(middle, outputs[r.Output], r.To)
		}
	}
	return b.Build(), nil
}

// middleName numbers the alternatives of a nondeterministic machine from the second on.
func (m *Machine) middleName(r Rule, rank int) string {
	name := m.StateName(r.From) + "/" + m.Inputs()[r.Input]
	if rank > 1 {
		name += "/" + strconv.Itoa(rank)
	}
	return name
}
