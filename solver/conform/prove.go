package conform

import (
	"context"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/delayed"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// attempt tries to settle the question for words of every length.
type attempt func(context.Context) (finding, error)

// withoutDelay compares plain traces, which decides the question for alternating models.
func (q *question) withoutDelay(maxWork delayed.Work) attempt {
	return func(ctx context.Context) (finding, error) {
		// Whatever the allowance, two large models that run in step get to their end.
		const stepsPerTransition = 4 * pairCost
		proof, work := TraceInclusion, maxWork+stepsPerTransition*delayed.Work(len(q.shown.Transitions())+len(q.allowed.Transitions()))
		if q.impl.Alternating() && q.spec.Alternating() {
			proof, work = Alternating, q.untilDecided(work)
		}
		return q.include(ctx, q.allowed, proof, work)
	}
}

// untilDecided lifts the limit on a procedure that must end, unless a bound was given.
func (q *question) untilDecided(maxWork delayed.Work) delayed.Work {
	if q.options.MaxActions == solver.NoBound {
		return delayed.Unlimited
	}
	return maxWork
}

// withBlocks compares with a finite automaton for the specification's observations:
// all of them if they are known to be regular, and otherwise those with little delay.
func (q *question) withBlocks(ctx context.Context) (finding, error) {
	proof, blocks, work := BoundedDelay, 2, delayed.Allowance(q.options.MaxActions)/4
	if delayed.Unmixed(q.allowed) {
		proof, blocks, work = Regular, delayed.Unlimited, delayed.Allowance(q.options.MaxActions)
	}
	return q.includeBlocks(ctx, proof, blocks, work)
}

// regular is the last resort, since its automaton can be exponential.
func (q *question) regular(ctx context.Context) (finding, error) {
	if q.options.MaxActions != solver.NoBound || !delayed.Unmixed(q.allowed) {
		return finding{}, nil
	}
	return q.includeBlocks(ctx, Regular, delayed.Unlimited, delayed.Unlimited)
}

func (q *question) includeBlocks(ctx context.Context, proof Proof, blocks int, maxWork delayed.Work) (finding, error) {
	reordered, err := delayed.Reordered(ctx, q.allowed, blocks, maxWork)
	if reordered == nil {
		return finding{}, err
	}
	return q.include(ctx, reordered, proof, maxWork)
}

// searchOn lets the explicit search go past the bound, in case it runs out of states.
func (q *question) searchOn(ctx context.Context) (finding, error) {
	return q.search(ctx, delayed.Unlimited, delayed.Allowance(q.options.MaxActions), &q.stats)
}

// pairCost is the work of one pair of a state and a set, beside the set's members.
const pairCost = 16

// include checks the implementation's words against some of those that are allowed.
// A shortest word outside these is a shortest counterexample, if it is one at all.
func (q *question) include(ctx context.Context, some *models.LTS, proof Proof, maxWork delayed.Work) (finding, error) {
	sets := subsets.New(some)
	query := subsets.Query{Left: q.shown, Right: sets, MaxActions: solver.NoBound, Settings: q.options.Settings}
	if maxWork != delayed.Unlimited {
		query.Violates = func(_ models.State, set subsets.ID) bool {
			maxWork -= pairCost + delayed.Work(len(sets.Members(set)))
			return maxWork < 0
		}
	}
	outcome, err := subsets.Search(ctx, query)
	q.stats.Nodes += outcome.Nodes
	switch {
	case outcome.Exhausted && err == nil:
		return finding{proof: proof}, nil
	case outcome.Found && maxWork >= 0 && q.forbids(outcome.Word):
		return finding{word: outcome.Word}, nil
	}
	return finding{}, err
}
