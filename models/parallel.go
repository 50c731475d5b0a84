package models

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Partner is the action that a synchronises with: ?a with !a, and an unmarked
// name with itself.
func (a Action) Partner() Action {
	switch a.Kind {
	case Input:
		return Out(a.Name)
	case Output:
		return In(a.Name)
	default:
		return a
	}
}

// Unmarked is a visible action without its direction.
func (a Action) Unmarked() Action { return Action{Plain, a.Name} }

// Shared lists the visible actions of left that have a partner in right.
func Shared(left, right *LTS) []Action {
	var shared []Action
	for _, a := range left.Actions() {
		if _, known := right.Label(a.Partner()); known && a != Tau {
			shared = append(shared, a)
		}
	}
	return shared
}

// Relabel returns m with each action, [Tau] included, replaced. The states keep
// their numbers.
func (m *LTS) Relabel(replace func(Action) Action) *LTS {
	b := m.Edit()
	b.actions = numbering[Action, Label]{}
	labels := make([]Label, len(m.Actions()))
	for l, a := range m.Actions() {
		labels[l] = b.Label(replace(a))
	}
	for i, t := range b.transitions {
		b.transitions[i].Label = labels[t.Label]
	}
	return b.Build()
}

// Hide returns m with the given actions made internal. The states keep their numbers.
func (m *LTS) Hide(actions ...Action) *LTS {
	hidden := make(map[Action]bool, len(actions))
	for _, a := range actions {
		hidden[a] = true
	}
	return m.Relabel(func(a Action) Action {
		if hidden[a] {
			return Tau
		}
		return a
	})
}

// Product is a parallel composition.
type Product struct {
	*LTS
	// Pairs gives, for each state, the state of the left and of the right system.
	Pairs [][2]State
}

// Parallel builds the reachable part of left |[gates]| right. The gates are
// actions of left, such as [Shared] finds. Left takes one only together with its
// [Action.Partner] in right, and the joint step has the unmarked name. All other
// steps interleave. If the context ends, its cause is the error.
func Parallel(ctx context.Context, left, right *LTS, gates []Action) (Product, error) {
	c := composition{sides: [2]*LTS{left, right}, numbers: map[[2]State]State{}}
	if err := c.wire(gates); err != nil {
		return Product{}, err
	}
	if left.name != "" && right.name != "" {
		c.Name = left.name + "|" + right.name
	}
	for _, l := range left.initial {
		for _, r := range right.initial {
			c.MarkInitial(c.pair(l, r))
		}
	}
	for s := State(0); int(s) < len(c.pairs); s++ {
		if ctx.Err() != nil {
			return Product{}, context.Cause(ctx)
		}
		c.expand(s)
	}
	return Product{c.Build(), c.pairs}, nil
}

type composition struct {
	Builder
	sides   [2]*LTS
	wires   [2][]wire // by each side's labels
	pairs   [][2]State
	numbers map[[2]State]State
}

// wire says what becomes of a label of one side.
type wire struct {
	label   Label // in the product
	gate    bool
	partner Label // on the other side, of a gate; -1 if there is none
}

func (c *composition) wire(gates []Action) error {
	gated := [2]map[Action]bool{{}, {}}
	for _, gate := range gates {
		gated[0][gate], gated[1][gate.Partner()] = true, true
	}
	if gated[0][Tau] {
		return fmt.Errorf("%v is internal, and cannot be a gate", Tau)
	}
	for side, m := range c.sides {
		for _, a := range m.Actions() {
			w := wire{gate: gated[side][a], partner: -1}
			if !w.gate && a.Kind == Plain && (gated[side][In(a.Name)] || gated[side][Out(a.Name)]) {
				return fmt.Errorf("%s is a gate where it is marked, and also occurs unmarked: mark it everywhere or nowhere", Quote(a.Name))
			}
			if w.gate {
				if partner, known := c.sides[1-side].Label(a.Partner()); known {
					w.partner = partner
				}
				a = a.Unmarked()
			}
			w.label = c.Label(a)
			c.wires[side] = append(c.wires[side], w)
		}
	}
	return nil
}

func (c *composition) expand(s State) {
	l, r := c.pairs[s][0], c.pairs[s][1]
	for _, t := range c.sides[0].From(l) {
		w := c.wires[0][t.Label]
		if !w.gate {
			c.Add(s, w.label, c.pair(t.To, r))
			continue
		}
		for _, u := range c.sides[1].On(r, w.partner) {
			c.Add(s, w.label, c.pair(t.To, u.To))
		}
	}
	for _, u := range c.sides[1].From(r) {
		if w := c.wires[1][u.Label]; !w.gate {
			c.Add(s, w.label, c.pair(l, u.To))
		}
	}
}

func (c *composition) pair(l, r State) State {
	pair := [2]State{l, r}
	s, known := c.numbers[pair]
	if !known {
		names := []string{c.sides[0].states[l], c.sides[1].states[r]}
		if slices.ContainsFunc(names, func(name string) bool { return strings.ContainsAny(name, `,"`) }) {
			names = []string{strconv.Quote(names[0]), strconv.Quote(names[1])} // or two pairs could share a name
		}
		s = c.NewState("(" + names[0] + "," + names[1] + ")")
		c.numbers[pair], c.pairs = s, append(c.pairs, pair)
	}
	return s
}
