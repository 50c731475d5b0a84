package suite

import (
	"context"
	"slices"
)

// counting says how far past the state cover the tests must try every defined word
// (state counting, after Petrenko and Yevtushenko).
//
// Take a shortest word that exposes a faulty implementation from some state of the
// cover, and a clique R of pairwise separable states. The cover's words for R, and
// the word's prefixes that end in R, all lead to different states of the
// implementation: identifiers part those that stand for different states, and two
// that stand for the same would give a shorter word. So a word need not be extended
// once these outnumber the implementation's states. If all n states are separable
// and k more are allowed, that is after k+1 inputs.
type counting struct {
	cliques [][]int32 // the cliques that each state is in
	left    []int     // for each clique, the visits until a word may end
}

// countInputs takes all states as one clique.
func countInputs(states, extra int) *counting {
	return &counting{slices.Repeat([][]int32{{0}}, states), []int{extra + 1}}
}

// countStates covers the states with cliques, greedily.
func countStates(ctx context.Context, s *specification, extra int) (*counting, error) {
	n := s.size()
	// States with few compatible ones go first, as they shut out the fewest.
	order, compatible := make([]state, n), make([]int, n)
	for a := range state(n) {
		order[a] = a
		for b := range state(n) {
			if s.distance(a, b) == 0 {
				compatible[a]++
			}
		}
	}
	slices.SortStableFunc(order, func(a, b state) int { return compatible[a] - compatible[b] })
	c := &counting{cliques: make([][]int32, n)}
	for _, seed := range order {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if c.cliques[seed] != nil {
			continue
		}
		clique := []state{seed}
		for _, a := range order {
			if s.distance(a, seed) > 0 && !slices.ContainsFunc(clique, func(b state) bool { return s.distance(a, b) == 0 }) {
				clique = append(clique, a)
			}
		}
		for _, member := range clique {
			c.cliques[member] = append(c.cliques[member], int32(len(c.left)))
		}
		c.left = append(c.left, n+extra+1-len(clique))
	}
	return c, nil
}

// shortest is the least length at which a word may end.
func (c *counting) shortest() int { return slices.Min(c.left) }

func (c *counting) clone() *counting { return &counting{c.cliques, slices.Clone(c.left)} }

// enter counts a visit, and reports whether the word may end there.
func (c *counting) enter(s state) (enough bool) {
	for _, clique := range c.cliques[s] {
		c.left[clique]--
		enough = enough || c.left[clique] == 0
	}
	return enough
}

func (c *counting) leave(s state) {
	for _, clique := range c.cliques[s] {
		c.left[clique]++
	}
}
