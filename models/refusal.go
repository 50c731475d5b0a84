package models

import (
	"slices"
	"strconv"
)

// RefusalGraph is a deterministic transition system whose states say what may be
// refused (Drira, Azema, Soulas and Chemali, Definition 6). Package
// solver/refusal builds them. State 0 is initial, and every state is reachable.
// Callers must not write to the slices that its methods return.
type RefusalGraph struct {
	*LTS
	nodes   []RefusalNode
	arrival []Transition // the last step of a shortest path to each state
}

// RefusalNode is what a state of a [RefusalGraph] knows.
type RefusalNode struct {
	// Acceptances are the minimal sets of actions that the system may be left
	// with, each in rising order. It may refuse whatever misses one of them.
	Acceptances [][]Label
	// Origin lists the states that this one stands for, in the system or graph that
	// was determinised. A composition of two graphs has none.
	Origin []State
}

// NewRefusalGraph joins a deterministic system without internal steps to one node
// for each of its states.
func NewRefusalGraph(m *LTS, nodes []RefusalNode) *RefusalGraph {
	g := &RefusalGraph{m, nodes, make([]Transition, m.StateCount())}
	for queue := []State{0}; len(queue) > 0; queue = queue[1:] {
		for _, t := range m.From(queue[0]) {
			if g.arrival[t.To].To != t.To {
				g.arrival[t.To] = t
				queue = append(queue, t.To)
			}
		}
	}
	return g
}

// Node is what state s knows.
func (g *RefusalGraph) Node(s State) RefusalNode { return g.nodes[s] }

// Trace is a shortest word that leads to s.
func (g *RefusalGraph) Trace(s State) Word {
	word := Word{}
	for ; s != 0; s = g.arrival[s].From {
		word = append(word, g.Action(g.arrival[s].Label))
	}
	slices.Reverse(word)
	return word
}

// After follows the longest prefix of a word that is a trace, and gives the state
// that it leads to and its length.
func (g *RefusalGraph) After(word Word) (s State, length int) {
	for i, a := range word {
		l, known := g.Label(a)
		if !known || len(g.On(s, l)) == 0 {
			return s, i
		}
		s = g.On(s, l)[0].To
	}
	return s, len(word)
}

// Offered lists the actions that can follow the traces of s.
func (g *RefusalGraph) Offered(s State) []Action { return g.offeredBut(s, nil) }

// Refusals lists the maximal sets of offered actions that s may refuse. Whatever
// it does not offer it refuses as well.
func (g *RefusalGraph) Refusals(s State) [][]Action {
	refusals := make([][]Action, len(g.nodes[s].Acceptances))
	for i, accepted := range g.nodes[s].Acceptances {
		refusals[i] = g.offeredBut(s, accepted)
	}
	return refusals
}

func (g *RefusalGraph) offeredBut(s State, except []Label) []Action {
	actions := []Action{}
	for _, t := range g.From(s) {
		if _, found := slices.BinarySearch(except, t.Label); !found {
			actions = append(actions, g.Action(t.Label))
		}
	}
	return actions
}

// Refuses reports whether s may refuse all of the actions at once.
func (g *RefusalGraph) Refuses(s State, actions []Action) bool {
	return slices.ContainsFunc(g.nodes[s].Acceptances, func(accepted []Label) bool { return !g.holdsAny(accepted, actions) })
}

func (g *RefusalGraph) holdsAny(labels []Label, actions []Action) bool {
	return slices.ContainsFunc(labels, func(l Label) bool { return slices.Contains(actions, g.Action(l)) })
}

// Degrade returns the graph in which s may also refuse the actions. This is the
// paper's Psi, for the refusals of s and that one set more.
func (g *RefusalGraph) Degrade(s State, refused []Action) *RefusalGraph {
	if g.Refuses(s, refused) {
		return g
	}
	var rest []Label
	for _, t := range g.From(s) {
		if !slices.Contains(refused, g.Action(t.Label)) {
			rest = append(rest, t.Label)
		}
	}
	kept := slices.DeleteFunc(slices.Clone(g.nodes[s].Acceptances), func(accepted []Label) bool {
		return !slices.ContainsFunc(rest, func(l Label) bool { return !slices.Contains(accepted, l) })
	})
	nodes := slices.Clone(g.nodes)
	nodes[s].Acceptances = append(kept, rest)
	return &RefusalGraph{g.LTS, nodes, g.arrival}
}

// System is a transition system with exactly the graph's traces and refusals. A
// state s that may refuse something has internal steps to states s.1, s.2, ...,
// one for each acceptance.
func (g *RefusalGraph) System() *LTS {
	b := g.Edit()
	for s := range State(g.StateCount()) {
		for i, accepted := range g.nodes[s].Acceptances {
			if len(accepted) == len(g.From(s)) {
				continue
			}
			choice := b.NewState(g.StateName(s) + "." + strconv.Itoa(i+1))
			b.Add(s, b.Label(Tau), choice)
			for _, l := range accepted {
				b.Add(choice, l, g.On(s, l)[0].To)
			}
		}
	}
	return b.Build()
}
