// Package graph runs gonum's graph routines over a model's own arrays.
package graph

import (
	"slices"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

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

// Components are the strongly connected components of a graph, numbered in
// topological order: an edge never leads to a lower number.
type Components struct {
	Of      []int32          // each state's component
	Members [][]models.State // each component's states, in rising order
	Cyclic  []bool           // whether the component has an edge inside it
}

// Components finds the strongly connected components in linear time.
func (g Directed) Components() Components {
	// gonum's Tarjan is recursive and keeps maps. States that no cycle leads to
	// need none of that, so they are peeled off first.
	entering := make([]int32, g.Size)
	count := func(t models.State) { entering[t]++ }
	for s := range models.State(g.Size) {
		g.Successors(s, count)
	}
	peeled := make([]models.State, 0, g.Size)
	for s := range models.State(g.Size) {
		if entering[s] == 0 {
			peeled = append(peeled, s)
		}
	}
	release := func(t models.State) {
		if entering[t]--; entering[t] == 0 {
			peeled = append(peeled, t)
		}
	}
	c := Components{Of: make([]int32, g.Size)}
	for i := 0; i < len(peeled); i++ {
		g.Successors(peeled[i], release)
		c.add(peeled[i:i+1:i+1], false)
	}
	for _, nodes := range slices.Backward(topo.TarjanSCC(remainder{edges: g, entering: entering})) {
		members := make([]models.State, len(nodes))
		for i, node := range nodes {
			members[i] = models.State(node.ID())
		}
		slices.Sort(members)
		cyclic := len(members) > 1
		g.Successors(members[0], func(t models.State) { cyclic = cyclic || t == members[0] })
		c.add(members, cyclic)
	}
	return c
}

func (c *Components) add(members []models.State, cyclic bool) {
	for _, s := range members {
		c.Of[s] = int32(len(c.Members))
	}
	c.Members = append(c.Members, members)
	c.Cyclic = append(c.Cyclic, cyclic)
}

// remainder shows gonum the states that were not peeled off. TarjanSCC calls
// only Nodes and From.
type remainder struct {
	gonum.Directed
	edges    Directed
	entering []int32
}

func (r remainder) Nodes() gonum.Nodes {
	var nodes []gonum.Node
	for s, count := range r.entering {
		if count > 0 {
			nodes = append(nodes, simple.Node(s))
		}
	}
	return iterator.NewOrderedNodes(nodes)
}

func (r remainder) From(id int64) gonum.Nodes {
	var nodes []gonum.Node
	r.edges.Successors(models.State(id), func(t models.State) { nodes = append(nodes, simple.Node(t)) })
	return iterator.NewOrderedNodes(nodes)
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

// Cycle finds a reachable cycle of m that has only actions of the given kinds,
// or returns nil.
func Cycle(m *models.LTS, kinds ...models.Kind) models.Run {
	components := Of(m, kinds...).Components()
	if !slices.Contains(components.Cyclic, true) {
		return nil
	}
	for s, reachable := range Of(m).Reachable(m.Initial()) {
		if reachable && components.Cyclic[components.Of[s]] {
			return shortestCycle(m, models.State(s), kinds)
		}
	}
	return nil
}

func shortestCycle(m *models.LTS, start models.State, kinds []models.Kind) models.Run {
	arrival := map[models.State]models.Transition{}
	for queue := []models.State{start}; len(queue) > 0; queue = queue[1:] {
		for _, t := range m.From(queue[0]) {
			if _, seen := arrival[t.To]; !seen && (len(kinds) == 0 || slices.Contains(kinds, m.Kind(t.Label))) {
				arrival[t.To] = t
				queue = append(queue, t.To)
			}
		}
	}
	var cycle models.Run
	for s := start; cycle == nil || s != start; s = arrival[s].From {
		cycle = append(cycle, m.Move(arrival[s]))
	}
	slices.Reverse(cycle)
	return cycle
}
