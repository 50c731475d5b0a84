package models

import (
	"fmt"
	"slices"
	"strings"
)

// WithMutant returns the network with a deterministic machine in the place of a
// component, and the wiring unchanged: the mutant's outputs are internal only if
// they were so before. An input that the component lacks is an error.
//
// The new network holds the mutant renumbered, so that the component's states,
// inputs and outputs keep their numbers, as do the external inputs and outputs.
// A mutant made from [Machine.Blank] needs no renumbering, and is used as it is.
func (n *Network) WithMutant(c Component, mutant *Machine) (*Network, error) {
	if err := mutant.CheckDeterministic(); err != nil {
		return nil, err
	}
	return n.WithDomain(c, mutant)
}

// WithDomain is [Network.WithMutant] for a mutation machine, which may be
// nondeterministic. [Network.Step] takes the first transition that applies.
func (n *Network) WithDomain(c Component, domain *Machine) (*Network, error) {
	if err := checkTicks(domain); err != nil {
		return nil, err
	}
	fitted, err := domain.numberedLike(n.machines[c])
	if err != nil {
		return nil, err
	}
	changed := *n
	changed.machines, changed.routes = slices.Clone(n.machines), slices.Clone(n.routes)
	changed.machines[c] = fitted
	changed.outputs, changed.routes[c] = slices.Clip(n.outputs), slices.Clip(n.routes[c])
	for _, name := range fitted.Outputs()[len(n.routes[c]):] {
		port, internal := n.internal[name]
		if !internal || port.Component == c {
			if !slices.Contains(changed.outputs, name) {
				changed.outputs = append(changed.outputs, name)
			}
			port = Port{Tester, Symbol(slices.Index(changed.outputs, name))}
		}
		changed.routes[c] = append(changed.routes[c], port)
	}
	return &changed, nil
}

// numberedLike gives m the name and the inputs of the original, and numbers the
// original's states and outputs first.
func (m *Machine) numberedLike(original *Machine) (*Machine, error) {
	extends := func(long, short []string) bool {
		return len(long) >= len(short) && slices.Equal(long[:len(short)], short)
	}
	if slices.Equal(m.Inputs(), original.Inputs()) && extends(m.Outputs(), original.Outputs()) && extends(m.states.values, original.states.values) {
		return m.Named(original.name), nil
	}
	for _, r := range m.rules {
		if _, known := original.Input(m.Inputs()[r.Input]); !known {
			return nil, fmt.Errorf("the machine does not fit the component %s, which has no input %s: %s",
				Quote(original.name), Quote(m.Inputs()[r.Input]), m.Describe(r))
		}
	}
	return m.copyInto(original.Blank(), m.Inputs(), m.Outputs())
}

// copyInto builds m in b, with these names for its inputs and outputs.
func (m *Machine) copyInto(b *MachineBuilder, inputs, outputs []string) (*Machine, error) {
	states := make([]State, m.StateCount())
	for s, name := range m.states.values {
		states[s] = b.State(name)
	}
	b.machine.initial = nil
	for _, s := range m.initial {
		b.MarkInitial(states[s])
	}
	for _, r := range m.rules {
		r.From, r.To, r.Input, r.Output = states[r.From], states[r.To], b.Input(inputs[r.Input]), b.Output(outputs[r.Output])
		b.Add(r)
	}
	return b.Build()
}

// Renaming changes the name of some messages of a machine. If Old has a star, the
// star matches any text, and a star in New stands for that text.
type Renaming struct {
	Old, New string
	// Only is [Input] or [Output] to rename in one direction; otherwise both are.
	Only Kind
}

// Apply gives the new name of an input or output, and whether the renaming covers it.
func (r Renaming) Apply(kind Kind, name string) (string, bool) {
	if (r.Only == Input || r.Only == Output) && r.Only != kind {
		return name, false
	}
	prefix, suffix, starred := strings.Cut(r.Old, "*")
	if !starred && name == r.Old {
		return r.New, true
	}
	rest, starts := strings.CutPrefix(name, prefix)
	if middle, ends := strings.CutSuffix(rest, suffix); starred && starts && ends {
		return strings.Replace(r.New, "*", middle, 1), true
	}
	return name, false
}

// Renamed returns the machine with each message changed by the first renaming
// that covers it. Messages that get one name become one message.
func (m *Machine) Renamed(renamings ...Renaming) (*Machine, error) {
	b := &MachineBuilder{Name: m.name}
	rename := func(kind Kind, names []string, declare func(string) Symbol) []string {
		names = slices.Clone(names)
		for i := range names {
			for _, r := range renamings {
				if name, covered := r.Apply(kind, names[i]); covered {
					names[i] = name
					break
				}
			}
			declare(names[i])
		}
		return names
	}
	return m.copyInto(b, rename(Input, m.Inputs(), b.Input), rename(Output, m.Outputs(), b.Output))
}
