package graph

import (
	"slices"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/keyhole/keyhole/models"
)

// Components are the strongly connected components of a graph, numbered in
// topological order: an edge never leads to a lower number.
type Components struct {
	Of      []int32          // each state's component
	Members [][]models.State // each component's states, in rising order
	Cyclic  []bool           // whether the component has an edge inside it
}

// gonumLimit is the most states given to gonum. Its search recurses, and overflows
// the stack on a path of three million; at a million it takes 30 times the time and
// 10 times the memory of the plain loop that larger graphs get.
const gonumLimit = 50_000

// Components finds the strongly connected components in linear time.
func (g Directed) Components() Components {
	// States that no cycle leads to are components already, and are peeled off first.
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
	for i := 0; i < len(peeled); i++ {
		g.Successors(peeled[i], release)
	}
	if g.Size-len(peeled) > gonumLimit {
		return g.deepComponents()
	}
	c := Components{make([]int32, g.Size), make([][]models.State, 0, len(peeled)), make([]bool, 0, len(peeled))}
	for i := range peeled {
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
