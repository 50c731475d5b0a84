package models

import (
	"fmt"
	"math"
	"math/big"
	"slices"
)

// phase is all that a guard can tell of a clock: phase 2t is the whole number t,
// and phase 2t+1 is the open interval from t to t+1.
type phase int64

// phases is a guard as a range: from start up to, but not including, end.
type phases struct{ start, end phase }

// endless is the end of a span that has none.
const endless phase = math.MaxInt64

func (g Guard) span() phases {
	span := phases{phase(2 * g.Low), endless}
	if g.LowOpen {
		span.start++
	}
	if g.High != Infinity {
		if span.end = phase(2 * g.High); g.HighClosed {
			span.end++
		}
	}
	return span
}

func (s phases) guard() Guard {
	guard := Guard{Low: Ticks(s.start / 2), LowOpen: s.start%2 == 1, High: Infinity}
	if s.end != endless {
		guard.High, guard.HighClosed = Ticks(s.end/2), s.end%2 == 1
	}
	return guard
}

// Domain is a fault domain: the mutants that a mutation machine allows in the place
// of one component. Each state and input is cut into pieces at every guard bound
// used there, and a mutant picks one transition for each piece.
type Domain struct {
	spec, network *Network
	component     Component
	pieces        [][]Rule
	size          *big.Int
}

// Mutant is a member of a [Domain]: for each piece, the index of its pick.
type Mutant []int

// NewDomain reads a mutation machine as a fault domain of a component. The machine
// must start where the component does, and have all its transitions. It may add
// transitions, outputs and spare states.
func NewDomain(spec *Network, c Component, mutation *Machine) (*Domain, error) {
	network, err := spec.WithDomain(c, mutation)
	if err != nil {
		return nil, err
	}
	original, fitted := spec.Machine(c), network.Machine(c)
	if i := slices.IndexFunc(fitted.initial, func(s State) bool { return s != original.initial[0] }); i >= 0 {
		return nil, fmt.Errorf("the domain does not fit the component %s: it starts in %s, and the component in %s",
			Quote(original.name), Quote(fitted.StateName(fitted.initial[i])), Quote(original.StateName(original.initial[0])))
	}
	d := &Domain{spec: spec, network: network, component: c, size: big.NewInt(1)}
	for _, r := range original.rules {
		if len(fitted.On(r.From, r.Input)) == 0 {
			return nil, d.lacks(r)
		}
	}
	for start := 0; start < len(fitted.rules); {
		rules := fitted.On(fitted.rules[start].From, fitted.rules[start].Input)
		if err := d.cut(rules); err != nil {
			return nil, err
		}
		start += len(rules)
	}
	d.size.Sub(d.size, big.NewInt(1))
	return d, nil
}

func (d *Domain) lacks(r Rule) error {
	original := d.spec.Machine(d.component)
	return fmt.Errorf("the domain does not fit the component %s: it lacks the transition %s (a domain is the component plus alternatives)",
		Quote(original.name), original.Describe(r))
}

// cut adds the pieces of one state and input.
func (d *Domain) cut(rules []Rule) error {
	var own []Rule
	if original := d.spec.Machine(d.component); int(rules[0].From) < original.StateCount() {
		own = original.On(rules[0].From, rules[0].Input)
	}
	var bounds []phase
	for _, r := range slices.Concat(rules, own) {
		bounds = append(bounds, r.Guard.span().start, r.Guard.span().end)
	}
	slices.Sort(bounds)
	bounds = slices.Compact(bounds)
	for i := range bounds[1:] {
		guard := phases{bounds[i], bounds[i+1]}.guard()
		piece := narrowed(rules, guard)
		if len(piece) > 1 {
			d.size.Mul(d.size, big.NewInt(int64(len(piece))))
		}
		slices.SortFunc(piece, compareRules)
		piece = slices.Compact(piece)
		if j := slices.IndexFunc(own, func(r Rule) bool { return r.Guard.Overlaps(guard) }); j >= 0 {
			place := slices.Index(piece, narrowed(own[j:j+1], guard)[0])
			if place < 0 {
				return d.lacks(own[j])
			}
			piece[0], piece[place] = piece[place], piece[0]
		}
		if len(piece) > 0 {
			d.pieces = append(d.pieces, piece)
		}
	}
	return nil
}

// narrowed gives the rules that apply on a piece, with its guard and no names.
func narrowed(rules []Rule, piece Guard) (applicable []Rule) {
	for _, r := range rules {
		if r.Guard.Overlaps(piece) {
			r.Guard, r.ID, r.Interop = piece, "", false
			applicable = append(applicable, r)
		}
	}
	return applicable
}

// Spec is the network without faults.
func (d *Domain) Spec() *Network { return d.spec }

// Component is the component that may be faulty.
func (d *Domain) Component() Component { return d.component }

// Network has the mutation machine in the component's place, numbered like it.
func (d *Domain) Network() *Network { return d.network }

// Pieces lists the different transitions that each piece offers, all with the piece
// as their guard. The component's own comes first, where it has one. Pieces are
// sorted as [Machine.Rules] are. Callers must not write to them.
func (d *Domain) Pieces() [][]Rule { return d.pieces }

// Size is the number of mutants: the product of the numbers of transitions that
// apply on each piece, less one for the original.
func (d *Domain) Size() *big.Int { return new(big.Int).Set(d.size) }

// Machine builds a mutant. Its transitions are the picks, in the order of the pieces.
func (d *Domain) Machine(mutant Mutant) *Machine {
	m := *d.network.Machine(d.component)
	rules := make([]Rule, len(d.pieces))
	for i, piece := range d.pieces {
		rules[i] = piece[mutant[i]]
	}
	m.rules, m.first = groupBySource(rules, m.StateCount(), func(r *Rule) State { return r.From })
	return &m
}

// Changes lists the picks of a mutant that are not the component's own, in the
// states that the mutant can reach.
func (d *Domain) Changes(mutant Mutant) (changes []Rule) {
	if len(mutant) == 0 {
		return nil
	}
	m, original := d.Machine(mutant), d.spec.Machine(d.component)
	reached := make([]bool, m.StateCount())
	reached[m.initial[0]] = true
	for pending := slices.Clone(m.initial); len(pending) > 0; pending = pending[1:] {
		for _, r := range m.From(pending[0]) {
			if !reached[r.To] {
				reached[r.To], pending = true, append(pending, r.To)
			}
			if int(r.From) >= original.StateCount() || !slices.Contains(narrowed(original.On(r.From, r.Input), r.Guard), r) {
				changes = append(changes, r)
			}
		}
	}
	return changes
}
