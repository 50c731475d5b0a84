package testmodel

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/keyhole/keyhole/models"
)

// Successors is the set of states that a word leads to from the given ones,
// internal steps included, straight from the definition.
func Successors(m *models.LTS, from []models.State, word ...models.Action) []models.State {
	step := func(states []models.State, a models.Action) (next []models.State) {
		for _, s := range states {
			for _, t := range m.From(s) {
				if m.Action(t.Label) == a {
					next = append(next, t.To)
				}
			}
		}
		return next
	}
	states := slices.Clone(from)
	for size := -1; size != len(states); {
		slices.Sort(states)
		states = slices.Compact(states)
		size, states = len(states), append(states, step(states, models.Tau)...)
		slices.Sort(states)
		states = slices.Compact(states)
	}
	if len(word) == 0 {
		return states
	}
	return Successors(m, step(states, word[0]), word[1:]...)
}

// MayRefuse reports whether one of the states can do none of the actions, even
// after internal steps.
func MayRefuse(m *models.LTS, states []models.State, actions []models.Action) bool {
	return slices.ContainsFunc(states, func(s models.State) bool {
		return !slices.ContainsFunc(actions, func(a models.Action) bool { return len(Successors(m, []models.State{s}, a)) > 0 })
	})
}

// Subsets lists every subset of the items. Bit i of a subset's index says
// whether it has item i.
func Subsets[T any](items []T) [][]T {
	all := [][]T{{}}
	for _, item := range items {
		for _, subset := range all {
			all = append(all, append(slices.Clone(subset), item))
		}
	}
	return all
}

// Difference says how one system exceeds another, as the length of the shortest
// word that shows it, or -1 if there is none.
type Difference struct {
	Trace   int // it has a trace that the other lacks
	Refusal int // after a common trace, it may refuse a set that the other may not
}

// Exceeds compares two systems by brute force, over every set of actions.
func Exceeds(m, other *models.LTS) Difference {
	var alphabet []models.Action
	for _, a := range slices.Concat(m.Actions(), other.Actions()) {
		if a != models.Tau && !slices.Contains(alphabet, a) {
			alphabet = append(alphabet, a)
		}
	}
	type node struct {
		ours, theirs []models.State
		length       int
	}
	d, seen, sets := Difference{-1, -1}, map[string]bool{}, Subsets(alphabet)
	for queue := []node{{Successors(m, m.Initial()), Successors(other, other.Initial()), 0}}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if d.Trace < 0 && len(n.ours) > 0 && len(n.theirs) == 0 {
			d.Trace = n.length
		}
		key := fmt.Sprint(n.ours, n.theirs)
		if len(n.ours) == 0 || len(n.theirs) == 0 || seen[key] {
			continue
		}
		seen[key] = true
		if d.Refusal < 0 && slices.ContainsFunc(sets, func(set []models.Action) bool {
			return MayRefuse(m, n.ours, set) && !MayRefuse(other, n.theirs, set)
		}) {
			d.Refusal = n.length
		}
		for _, a := range alphabet {
			queue = append(queue, node{Successors(m, n.ours, a), Successors(other, n.theirs, a), n.length + 1})
		}
	}
	return d
}

// Variant returns m with one transition dropped or added, or with a new internal
// choice that keeps only some of a state's transitions.
func Variant(r *rand.Rand, m *models.LTS) *models.LTS {
	var b models.Builder
	for s := range models.State(m.StateCount()) {
		b.NewState(m.StateName(s))
	}
	for _, s := range m.Initial() {
		b.MarkInitial(s)
	}
	for _, a := range m.Actions() {
		b.Label(a)
	}
	change, dropped := r.IntN(3), r.IntN(len(m.Transitions())+1)
	for i, t := range m.Transitions() {
		if change != 0 || i != dropped {
			b.Add(t.From, t.Label, t.To)
		}
	}
	s := models.State(r.IntN(m.StateCount()))
	switch change {
	case 1:
		b.Add(s, models.Label(r.IntN(len(m.Actions()))), models.State(r.IntN(m.StateCount())))
	case 2:
		choice := b.NewState(fmt.Sprint("choice", m.StateCount()))
		b.Add(s, b.Label(models.Tau), choice)
		for _, t := range m.From(s) {
			if r.IntN(2) == 0 {
				b.Add(choice, t.Label, t.To)
			}
		}
	}
	return b.Build()
}
