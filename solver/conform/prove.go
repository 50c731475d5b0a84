package conform

import (
	"context"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/delayed"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// withoutDelay compares plain traces, which decides the question for alternating models.
func (q *question) withoutDelay(ctx context.Context, maxWork delayed.Work) (delayed.Finding, error) {
	proof := TraceInclusion
	if q.impl.Alternating() && q.spec.Alternating() {
		if proof = Alternating; q.options.MaxActions == solver.NoBound {
			maxWork = delayed.Unlimited
		}
	} else if maxWork == delayed.Unlimited {
		return delayed.Finding{}, nil
	}
	return q.include(ctx, q.allowed, proof, maxWork.AtLeastLinear(q.shown, q.allowed))
}

// fewBlocks is the delay that is tried where the observations may not be regular.
const fewBlocks = 2

// withBlocks compares with a finite automaton for the specification's observations:
// all of them if they are known to be regular, and otherwise those with little delay.
func (q *question) withBlocks(ctx context.Context, maxWork delayed.Work) (delayed.Finding, error) {
	if delayed.Unmixed(q.allowed) {
		return q.includeBlocks(ctx, Regular, delayed.Unlimited, maxWork)
	}
	for blocks := 1; blocks <= fewBlocks && maxWork != delayed.Unlimited; blocks++ {
		if found, err := q.includeBlocks(ctx, BoundedDelay, blocks, maxWork/fewBlocks); err != nil || found.Settled() {
			return found, err
		}
	}
	return delayed.Finding{}, nil
}

func (q *question) includeBlocks(ctx context.Context, proof Proof, blocks int, maxWork delayed.Work) (delayed.Finding, error) {
	reordered, err := delayed.Reordered(ctx, q.allowed, blocks, maxWork)
	if reordered == nil {
		return delayed.Finding{}, err
	}
	return q.include(ctx, reordered, proof, maxWork)
}

// pairCost is the work of one pair of a state and a set, beside the set's members.
const pairCost = 16

// include checks the implementation's words against some of those that are allowed.
// A shortest word outside these is a shortest counterexample, if it is one at all.
func (q *question) include(ctx context.Context, some *models.LTS, proof Proof, maxWork delayed.Work) (delayed.Finding, error) {
	sets := subsets.New(some)
	query := subsets.Query{Left: q.shown, Right: sets, Settings: q.options.Settings}
	if maxWork != delayed.Unlimited {
		query.Violates = func(_ models.State, set subsets.ID) bool {
			maxWork -= pairCost
			for _, s := range sets.Members(set) {
				maxWork -= delayed.Work(1 + len(some.From(s)))
			}
			return maxWork < 0
		}
	}
	outcome, err := subsets.Search(ctx, query)
	q.stats.Nodes += outcome.Nodes
	switch {
	case outcome.Exhausted && err == nil:
		return delayed.Finding{Proof: string(proof)}, nil
	case outcome.Found && maxWork >= 0 && q.forbids(outcome.Word):
		return delayed.Finding{Word: outcome.Word}, nil
	}
	return delayed.Finding{}, err
}
