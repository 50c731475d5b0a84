package intersect

import (
	"context"

	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/delayed"
)

// alternating needs no delay: such a word is determined by its two projections.
func (q *question) alternating(ctx context.Context, maxWork delayed.Work) (delayed.Finding, error) {
	if !q.alternate {
		return delayed.Finding{}, nil
	}
	if q.options.MaxActions == solver.NoBound {
		maxWork = delayed.Unlimited
	}
	return q.inStep(ctx, pair{automata: q.automata}, Alternating, maxWork.AtLeastLinear(q.automata[:]...))
}

// regular replaces what is delayed by finite automata, if that is known to be possible.
func (q *question) regular(ctx context.Context, maxWork delayed.Work) (delayed.Finding, error) {
	for side, m := range q.automata {
		if q.leads[side] && !delayed.Unmixed(m) {
			return delayed.Finding{}, nil
		}
	}
	finite := pair{automata: q.automata}
	for side, m := range q.automata {
		if q.leads[side] {
			var err error
			if finite.automata[side], err = delayed.Reordered(ctx, m, delayed.Unlimited, maxWork); finite.automata[side] == nil {
				return delayed.Finding{}, err
			}
		}
	}
	return q.inStep(ctx, finite, Regular, maxWork)
}

// inStep searches the plain product of two automata.
func (q *question) inStep(ctx context.Context, p pair, proof Proof, maxWork delayed.Work) (delayed.Finding, error) {
	found, err := p.search(ctx, limits{endless, maxWork}, q.options.Settings, &q.stats)
	if found.Proof != "" {
		found.Proof = string(proof)
	}
	return found, err
}
