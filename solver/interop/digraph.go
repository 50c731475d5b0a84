package interop

import (
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
)

// edge is a transition of the composite machine, by its index in Rules.
type edge int32

const (
	noEdge  edge         = -1
	noState models.State = -1
)

// colour is the paper's: interoperating edges are black and local ones white.
type colour uint8

const (
	white colour = iota
	black
	absent // left out of a search
)

// adjacency lists the edges at each state, in one direction.
type adjacency struct {
	first      []int32
	edges      []edge
	tail, head []models.State // of each edge, in this direction
}

func newAdjacency(states int, edges []edge, tail, head []models.State) adjacency {
	a := adjacency{first: make([]int32, states+2), edges: make([]edge, len(edges)), tail: tail, head: head}
	for _, e := range edges {
		a.first[tail[e]+2]++
	}
	for s := range states {
		a.first[s+2] += a.first[s+1]
	}
	for _, e := range edges {
		a.edges[a.first[tail[e]+1]] = e
		a.first[tail[e]+1]++
	}
	return a
}

func (a *adjacency) at(s models.State) []edge { return a.edges[a.first[s]:a.first[s+1]] }

// digraph is the reachable part of a composite machine. It never changes.
type digraph struct {
	size     int
	start    models.State
	from, to []models.State
	colours  []colour
	out, in  adjacency
	parts    graph.Components // the condensed graph, in topological order; self-loops are ignored
	cyclic   bool             // self-loops count

	states  []models.State // the reachable ones, nearest first
	place   []int32        // of each state in states
	arrival []edge         // the last edge of a shortest path from the start
	toSink  []edge         // the first edge of a shortest white path to a sink
}

func newDigraph(m *models.Machine) *digraph {
	rules := m.Rules()
	g := &digraph{
		size: m.StateCount(), start: m.Initial()[0],
		from: make([]models.State, len(rules)), to: make([]models.State, len(rules)), colours: make([]colour, len(rules)),
	}
	edges := make([]edge, len(rules))
	for e := range rules {
		edges[e], g.from[e], g.to[e] = edge(e), rules[e].From, rules[e].To
		if rules[e].Interop {
			g.colours[e] = black
		}
	}
	g.out = newAdjacency(g.size, edges, g.from, g.to)
	f := newFlood(g.size, &effort{})
	f.run(&g.out, nil, nil, g.start)
	g.states, g.arrival, g.place = slices.Clone(f.queue), slices.Clone(f.via), make([]int32, g.size)
	for i, s := range g.states {
		g.place[s] = int32(i)
	}
	edges = slices.DeleteFunc(edges, func(e edge) bool { return !f.reached(g.from[e]) })
	g.out, g.in = newAdjacency(g.size, edges, g.from, g.to), newAdjacency(g.size, edges, g.to, g.from)
	g.parts = g.components(nil)
	g.cyclic = slices.ContainsFunc(edges, g.onCycle)

	f = newFlood(g.size, &effort{})
	f.run(&g.in, g.isWhite, nil, slices.DeleteFunc(slices.Clone(g.states), func(s models.State) bool { return !g.isSink(s) })...)
	g.toSink = f.via
	return g
}

// components condenses the graph without its self-loops and the removed edges.
func (g *digraph) components(removed []bool) graph.Components {
	return graph.Directed{Size: g.size, Successors: func(s models.State, visit func(models.State)) {
		for _, e := range g.out.at(s) {
			if g.to[e] != s && (removed == nil || !removed[e]) {
				visit(g.to[e])
			}
		}
	}}.Components()
}

func (g *digraph) isWhite(e edge) bool        { return g.colours[e] == white }
func (g *digraph) isBlack(e edge) bool        { return g.colours[e] == black }
func (g *digraph) isSink(s models.State) bool { return len(g.out.at(s)) == 0 }
func (g *digraph) onCycle(e edge) bool        { return g.parts.Of[g.from[e]] == g.parts.Of[g.to[e]] }

// end is the state that a walk from the start leads to.
func (g *digraph) end(walk []edge) models.State {
	if len(walk) == 0 {
		return g.start
	}
	return g.to[walk[len(walk)-1]]
}

// appendPath adds the path to s in a tree of arrivals, from its root.
func (g *digraph) appendPath(walk []edge, arrival []edge, s models.State) []edge {
	start := len(walk)
	for ; arrival[s] != noEdge; s = g.from[arrival[s]] {
		walk = append(walk, arrival[s])
	}
	slices.Reverse(walk[start:])
	return walk
}

// flood is a breadth-first search whose memory is reused, so that each run costs
// only what it visits.
type flood struct {
	work  *effort
	round int64
	mark  []int64
	via   []edge // how each state was reached
	queue []models.State
}

func newFlood(size int, work *effort) *flood {
	return &flood{work: work, mark: make([]int64, size), via: slices.Repeat([]edge{noEdge}, size)}
}

func (f *flood) reached(s models.State) bool { return f.mark[s] == f.round }

// run spreads over the edges that pass, and returns the nearest goal or noState.
// A nil pass lets every edge pass, and a nil goal is never met.
func (f *flood) run(a *adjacency, pass func(edge) bool, goal func(models.State) bool, sources ...models.State) models.State {
	f.round++
	f.queue = f.queue[:0]
	for _, s := range sources {
		f.mark[s], f.via[s], f.queue = f.round, noEdge, append(f.queue, s)
		if goal != nil && goal(s) {
			return s
		}
	}
	for i := 0; i < len(f.queue); i++ {
		for _, e := range a.at(f.queue[i]) {
			f.work.spent++
			if s := a.head[e]; !f.reached(s) && (pass == nil || pass(e)) {
				f.mark[s], f.via[s], f.queue = f.round, e, append(f.queue, s)
				if goal != nil && goal(s) {
					return s
				}
			}
		}
	}
	return noState
}
