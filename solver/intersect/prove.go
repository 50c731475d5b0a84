package intersect

import (
	"context"

	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/delayed"
)

// attempt tries to settle the question for words of every length.
type attempt func(context.Context) (finding, error)

// alternating needs no delay: such a word is determined by its two projections.
func (q *question) alternating(ctx context.Context) (finding, error) {
	if !q.alternate {
		return finding{}, nil
	}
	work := delayed.Work(delayed.Unlimited)
	if q.options.MaxActions != solver.NoBound {
		work = delayed.Glance + 4*nodeCost*delayed.Work(len(q.automata[modelSide].Transitions())+len(q.automata[propertySide].Transitions()))
	}
	return q.inStep(ctx, pair{automata: q.automata}, Alternating, work)
}

// withBlocks replaces what is delayed by finite automata, if it is known to be regular.
func (q *question) withBlocks(ctx context.Context) (finding, error) {
	return q.reordered(ctx, delayed.Allowance(q.options.MaxActions))
}

// regular is the last resort, since its automata can be exponential.
func (q *question) regular(ctx context.Context) (finding, error) {
	if q.options.MaxActions != solver.NoBound {
		return finding{}, nil
	}
	return q.reordered(ctx, delayed.Unlimited)
}

func (q *question) reordered(ctx context.Context, maxWork delayed.Work) (finding, error) {
	for side, m := range q.automata {
		if q.leads[side] && !delayed.Unmixed(m) {
			return finding{}, nil
		}
	}
	finite := pair{automata: q.automata}
	for side, m := range q.automata {
		if q.leads[side] {
			var err error
			if finite.automata[side], err = delayed.Reordered(ctx, m, delayed.Unlimited, maxWork); finite.automata[side] == nil {
				return finding{}, err
			}
		}
	}
	return q.inStep(ctx, finite, Regular, maxWork)
}

// inStep searches the plain product of two automata.
func (q *question) inStep(ctx context.Context, p pair, proof Proof, maxWork delayed.Work) (finding, error) {
	found, err := p.search(ctx, limits{endless, maxWork}, q.options.Settings, &q.stats)
	if found.proof != "" {
		found.proof = proof
	}
	return found, err
}

// searchOn lets the explicit search go past the bound, in case it runs out of states.
func (q *question) searchOn(ctx context.Context) (finding, error) {
	return q.search(ctx, limits{endless, delayed.Allowance(q.options.MaxActions)}, q.options.Settings, &q.stats)
}
