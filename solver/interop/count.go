package interop

import (
	"math/bits"
	"slices"

	"github.com/keyhole/keyhole/models"
)

// MaxCount is where counts stop: one that reaches it is not exact.
const MaxCount uint64 = 1e18

// tally is a number of paths and the sum of their lengths.
type tally struct{ tests, steps uint64 }

// add counts in the paths of another tally, each with some more steps in front.
func (t *tally) add(other tally, steps int32) {
	high, low := bits.Mul64(other.tests, uint64(steps))
	if high > 0 {
		low = MaxCount
	}
	t.tests = min(MaxCount, t.tests+other.tests)
	t.steps = min(MaxCount, t.steps+other.steps+min(MaxCount, low))
}

// counter counts the tests of an acyclic graph without listing them, by Algorithm
// 1 with numbers in place of sets. For a cyclic graph it counts on an acyclic
// part, each of whose maximal paths begins a test of its own: a lower bound.
type counter struct {
	*digraph
	backwards []models.State // the reachable states, each after its successors
	kept      []colour       // absent for the edges that close cycles
}

func newCounter(g *digraph) *counter {
	c := &counter{digraph: g, kept: g.colours}
	if g.cyclic {
		c.breakCycles()
		return c
	}
	for _, members := range slices.Backward(g.parts.Members) {
		if s := members[0]; s == g.start || g.arrival[s] != noEdge {
			c.backwards = append(c.backwards, s)
		}
	}
	return c
}

// breakCycles drops the back edges of a depth-first search, which keeps long paths.
func (c *counter) breakCycles() {
	c.kept = slices.Clone(c.colours)
	tried, active := make([]int32, c.size), make([]bool, c.size)
	met := func(s models.State) bool { return active[s] || tried[s] > 0 }
	active[c.start] = true
	for stack := []models.State{c.start}; len(stack) > 0; {
		s := stack[len(stack)-1]
		edges := c.out.at(s)[tried[s]:]
		if tried[s]++; len(edges) == 0 {
			active[s], stack, c.backwards = false, stack[:len(stack)-1], append(c.backwards, s)
		} else if to := c.to[edges[0]]; active[to] {
			c.kept[edges[0]] = absent
		} else if !met(to) {
			active[to], stack = true, append(stack, to)
		}
	}
}

// paths counts the maximal paths, and those of them that have a black edge.
func (c *counter) paths() (exhaustive, complete tally) {
	all, withBlack := make([]tally, c.size), make([]tally, c.size)
	for _, s := range c.backwards {
		for _, e := range c.out.at(s) {
			switch to := c.to[e]; c.kept[e] {
			case black:
				all[s].add(all[to], 1)
				withBlack[s].add(all[to], 1)
			case white:
				all[s].add(all[to], 1)
				withBlack[s].add(withBlack[to], 1)
			}
		}
		if all[s].tests == 0 && s != c.start {
			all[s].tests = 1
		}
	}
	return all[c.start], withBlack[c.start]
}

// classes counts the projections of maximal paths, or only the maximal projections.
func (c *counter) classes(onlyMaximal bool, work *effort) (tally, error) {
	fans, counts := newSuperedges(c.digraph, c.kept, newFlood(c.size, work)), make([]tally, c.size)
	toSink := make([]int32, c.size)
	for _, s := range c.backwards {
		if e := c.toSink[s]; e != noEdge && !c.cyclic {
			toSink[s] = toSink[c.to[e]] + 1
		}
		if s != c.start && !slices.ContainsFunc(c.in.at(s), func(e edge) bool { return c.kept[e] == black }) {
			continue
		}
		if err := work.check(); err != nil {
			return tally{}, err
		}
		exits := fans.build(s).exits()
		for _, exit := range exits {
			counts[s].add(counts[c.to[exit.edge]], exit.length)
		}
		if s != c.start && (len(exits) == 0 || !onlyMaximal && c.toSink[s] != noEdge) {
			counts[s].add(tally{tests: 1}, toSink[s])
		}
		if counts[s].tests == MaxCount {
			return tally{MaxCount, MaxCount}, nil // the start has at least as many
		}
	}
	return counts[c.start], nil
}
