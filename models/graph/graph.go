// Package graph finds components, cycles and reachable states in a model's own
// arrays, in linear time. Components and their order come from gonum.
package graph

import (
	"slices"

	"github.com/keyhole/keyhole/models"
)

// Directed is a graph on the states 0 to Size-1. Self-loops and parallel edges count.
type Directed struct {
	Size int
	// Successors calls visit with the target of each edge that leaves s.
	Successors func(s models.State, visit func(models.State))
}

// Of is the graph of the transitions of m that have one of the given kinds, or
// of all of them if no kind is given.
func Of(m *models.LTS, kinds ...models.Kind) Directed {
	return Directed{m.StateCount(), func(s models.State, visit func(models.State)) {
		for _, t := range m.From(s) {
			if len(kinds) == 0 || slices.Contains(kinds, m.Kind(t.Label)) {
				visit(t.To)
			}
		}
	}}
}

// OfMachine is the graph of the transitions of m.
func OfMachine(m *models.Machine) Directed {
	return Directed{m.StateCount(), func(s models.State, visit func(models.State)) {
		for _, r := range m.From(s) {
			visit(r.To)
		}
	}}
}

// Reachable marks the states that some path from the sources reaches.
func (g Directed) Reachable(sources []models.State) []bool {
	seen := make([]bool, g.Size)
	var stack []models.State
	visit := func(s models.State) {
		if !seen[s] {
			seen[s] = true
			stack = append(stack, s)
		}
	}
	for _, s := range sources {
		visit(s)
	}
	for len(stack) > 0 {
		s := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		g.Successors(s, visit)
	}
	return seen
}

// Reverse returns the graph with every edge turned round.
func (g Directed) Reverse() Directed {
	first := make([]int32, g.Size+2)
	count := func(t models.State) { first[t+2]++ }
	for s := range models.State(g.Size) {
		g.Successors(s, count)
	}
	for s := range g.Size {
		first[s+2] += first[s+1]
	}
	sources := make([]models.State, first[g.Size+1])
	var source models.State
	place := func(t models.State) {
		sources[first[t+1]] = source
		first[t+1]++
	}
	for ; int(source) < g.Size; source++ {
		g.Successors(source, place)
	}
	return Directed{g.Size, func(t models.State, visit func(models.State)) {
		for _, s := range sources[first[t]:first[t+1]] {
			visit(s)
		}
	}}
}

// Deadlocks lists the reachable states of m that no transition leaves.
func Deadlocks(m *models.LTS) []models.State {
	var states []models.State
	for s := range models.State(m.StateCount()) {
		if len(m.From(s)) == 0 {
			states = append(states, s)
		}
	}
	if states == nil {
		return nil
	}
	reachable := Of(m).Reachable(m.Initial())
	return slices.DeleteFunc(states, func(s models.State) bool { return !reachable[s] })
}

// Cycle finds a reachable cycle of m that has only actions of the given kinds,
// or returns nil.
func Cycle(m *models.LTS, kinds ...models.Kind) models.Run {
	components := Of(m, kinds...).Components()
	if !slices.Contains(components.Cyclic, true) {
		return nil
	}
	for s, reachable := range Of(m).Reachable(m.Initial()) {
		if reachable && components.Cyclic[components.Of[s]] {
			return shortestMoving(m, []models.State{models.State(s)}, models.State(s), func(l models.Label) bool {
				return len(kinds) == 0 || slices.Contains(kinds, m.Kind(l))
			})
		}
	}
	return nil
}

// ShortestRun leads from one of the sources to the target, by labels that are
// allowed. It is empty if the target is a source, and nil if there is none.
func ShortestRun(m *models.LTS, sources []models.State, target models.State, allowed func(models.Label) bool) models.Run {
	if slices.Contains(sources, target) {
		return models.Run{}
	}
	return shortestMoving(m, sources, target, allowed)
}

// shortestMoving is [ShortestRun] among the runs with at least one move.
func shortestMoving(m *models.LTS, sources []models.State, target models.State, allowed func(models.Label) bool) models.Run {
	arrival, seen := make([]*models.Transition, m.StateCount()), make([]bool, m.StateCount())
	for _, s := range sources {
		seen[s] = true
	}
	for queue := slices.Clone(sources); len(queue) > 0; queue = queue[1:] {
		from := m.From(queue[0])
		for i, t := range from {
			switch {
			case !allowed(t.Label):
			case t.To == target:
				var run models.Run
				for t := &from[i]; t != nil; t = arrival[t.From] {
					run = append(run, m.Move(*t))
				}
				slices.Reverse(run)
				return run
			case !seen[t.To]:
				seen[t.To], arrival[t.To] = true, &from[i]
				queue = append(queue, t.To)
			}
		}
	}
	return nil
}
