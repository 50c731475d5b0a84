// Package setcover picks a cheap subset of sets with the same union: reductions
// first, then a greedy choice, then an optimiser on the parts that are small.
package setcover

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/race"
	"github.com/keyhole/keyhole/solver/sat"
)

// Set is one candidate, such as a test with the faults that it kills.
type Set struct {
	// Elements are numbered densely from 0. They may repeat, in any order.
	Elements []int32
	// Cost is at least 1.
	Cost int
}

// Cover is a choice of sets whose union is that of all of them.
type Cover struct {
	Chosen  []int // indices of sets, rising
	Optimal bool  // no cover is cheaper, and that was proved
}

// The optimiser proves a part of sureSets sets in milliseconds, so it needs no
// clock there, and the answer is the same on every run. Parts of up to
// hopefulSets share the patience; they are tried only if no engine is named.
const (
	sureSets    = 24
	hopefulSets = 120
	patience    = 500 * time.Millisecond
	maxCalls    = 64 // each starts a process
)

// Least finds a cover of low total cost. If the context ends, the result is still
// a cover. An error is a failure of the settings' optimiser.
func Least(ctx context.Context, settings solver.Settings, sets []Set) (Cover, error) {
	p := newProblem(sets)
	cover := Cover{Chosen: p.reduce(ctx), Optimal: true}
	hopeful, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	calls := 0
	for _, part := range p.parts() {
		best := p.greedy(part)
		proved := p.cost(best) == p.lowerBound(part)
		limit, largest := ctx, sureSets
		if len(part) > sureSets && (settings.Engine == solver.Auto || settings.Engine == "") {
			limit, largest = hopeful, hopefulSets
		}
		if !proved && settings.Optimiser != nil && len(part) <= largest && calls < maxCalls && limit.Err() == nil && p.cost(part) <= sat.MaxCost {
			calls++
			var err error
			if best, err = p.optimise(limit, settings.Optimiser, part, best); err != nil && !race.Stopped(limit, err) {
				return Cover{}, fmt.Errorf("%w: minimising a cover: %w", solver.ErrInternal, err)
			}
			proved = err == nil
		}
		cover.Chosen, cover.Optimal = append(cover.Chosen, best...), cover.Optimal && proved
	}
	slices.Sort(cover.Chosen)
	return cover, nil
}

// optimise returns the cheapest cover of a part that it sees, which is a least
// one unless there is an error. Each set is a variable and each element a clause.
func (p *problem) optimise(ctx context.Context, optimiser sat.Optimiser, part, best []int) ([]int, error) {
	question := sat.Problem{Weights: []int{0}}
	for _, s := range part {
		question.Weights = append(question.Weights, p.sets[s].Cost)
	}
	for _, e := range p.elementsOf(part) {
		var clause []cnf.Lit
		for _, s := range p.holders[e] {
			place, _ := slices.BinarySearch(part, int(s))
			clause = append(clause, cnf.Lit(place+1))
		}
		question.Clauses = append(question.Clauses, clause)
	}
	err := optimiser(ctx, question, func(solution sat.Answer, cost int) {
		if cost >= p.cost(best) {
			return
		}
		best = nil
		for place, s := range part {
			if solution.Value(cnf.Lit(place + 1)) {
				best = append(best, s)
			}
		}
	})
	return best, err
}
