package models

import (
	"iter"
	"slices"
)

// FaultKind is the part of a transition that a single fault changes.
type FaultKind string

// The kinds of single fault.
const (
	OutputFault   FaultKind = "output"   // another output of the same machine
	TransferFault FaultKind = "transfer" // another target
	DelayFault    FaultKind = "delay"    // one tick more or less
	GuardFault    FaultKind = "guard"    // the boundary with the next guard moves
)

// Fault changes one transition of a deterministic machine.
type Fault struct {
	Kind FaultKind
	// Rule indexes [Machine.Rules]. A guard fault moves the upper end of this
	// transition's guard, and with it the lower end of the next one's.
	Rule int
	// Changed is what the transition becomes.
	Changed Rule
}

// Faults yields the single faults of these kinds, or of all if none is given, by
// transition. A guard fault moves a boundary that two guards share by one tick, or
// gives it to the other guard; one that would leave a guard empty is no fault.
func (m *Machine) Faults(kinds ...FaultKind) iter.Seq[Fault] {
	return func(yield func(Fault) bool) {
		for i, r := range m.rules {
			for _, kind := range []FaultKind{OutputFault, TransferFault, DelayFault, GuardFault} {
				if len(kinds) > 0 && !slices.Contains(kinds, kind) {
					continue
				}
				for _, changed := range m.variants(i, kind) {
					if changed != r && !yield(Fault{kind, i, changed}) {
						return
					}
				}
			}
		}
	}
}

// variants lists what a transition may become, perhaps along with itself.
func (m *Machine) variants(rule int, kind FaultKind) (variants []Rule) {
	r := m.rules[rule]
	switch kind {
	case OutputFault:
		for r.Output = 0; int(r.Output) < len(m.Outputs()); r.Output++ {
			variants = append(variants, r)
		}
	case TransferFault:
		for r.To = 0; int(r.To) < m.StateCount(); r.To++ {
			variants = append(variants, r)
		}
	case DelayFault:
		for r.Delay = max(r.Delay-1, 0); r.Delay <= m.rules[rule].Delay+1; r.Delay++ {
			variants = append(variants, r)
		}
	case GuardFault:
		if _, end := m.Span(r.From, r.Input); rule+1 < end && r.Guard.span().end == m.rules[rule+1].Guard.span().start {
			span, next := r.Guard.span(), m.rules[rule+1].Guard.span()
			for _, boundary := range []phase{span.end - 2, span.end ^ 1, span.end + 2} {
				if span.start < boundary && boundary < next.end {
					r.Guard = phases{span.start, boundary}.guard()
					variants = append(variants, r)
				}
			}
		}
	}
	return variants
}

// Apply makes the change in a copy of the machine's [Machine.Rules].
func (f Fault) Apply(rules []Rule) {
	rules[f.Rule] = f.Changed
	if f.Kind == GuardFault {
		next := &rules[f.Rule+1].Guard
		*next = phases{f.Changed.Guard.span().end, next.span().end}.guard()
	}
}

// Undo is the inverse of [Fault.Apply], for a fault of m.
func (f Fault) Undo(rules []Rule, m *Machine) {
	copy(rules[f.Rule:min(f.Rule+2, len(rules))], m.rules[f.Rule:])
}

// Mutants yields the network with each of a component's faults in turn, beside the
// fault's index. It takes constant time for each, since it changes one network
// in place: that network must not be kept.
func (n *Network) Mutants(c Component, faults []Fault) iter.Seq2[int, *Network] {
	return func(yield func(int, *Network) bool) {
		network, mutant := *n, *n.machines[c]
		network.machines, mutant.rules = slices.Clone(n.machines), slices.Clone(mutant.rules)
		network.machines[c] = &mutant
		for i, fault := range faults {
			fault.Apply(mutant.rules)
			if !yield(i, &network) {
				return
			}
			fault.Undo(mutant.rules, n.machines[c])
		}
	}
}
