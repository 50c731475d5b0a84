package distinguish

import (
	"context"
	"errors"
	"fmt"

	"github.com/keyhole/keyhole/encode/cnf"
	encode "github.com/keyhole/keyhole/encode/distinguish"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/deepen"
)

func (q question) sat(ctx context.Context, stats *solver.Stats) (Result, error) {
	session := deepen.Open(q.Settings, stats)
	defer session.Close()
	bound := q.MaxInputs.Or(DefaultMaxInputs)
	encoding := encode.New(session.Formula, q.spec, q.mutant, q.Time, bound)
	result := Result{Verdict: EquivalentToBound}
	var stopped error
	_, err := session.Run(ctx, bound, deepen.Question{
		Extend: func(depth int) {
			if depth > 0 {
				stopped = encoding.Extend(ctx)
			}
		},
		Goal: func(depth int) ([]cnf.Lit, bool) {
			if depth == 0 || stopped != nil {
				return nil, false
			}
			return []cnf.Lit{encoding.Goal()}, true
		},
		Found: func(_ int, solution cnf.Assignment) (bool, error) {
			if encoding.Unfinished(solution) {
				return false, encoding.Prolong(ctx)
			}
			var feasible bool
			if result.Steps, feasible = encoding.Decode(solution); !feasible {
				return false, fmt.Errorf("%w: no waits fit the dialogues that the SAT engine found", solver.ErrInternal)
			}
			result.Verdict = Distinguishable
			return true, nil
		},
		Refuted: func(depth int) bool {
			if stopped == nil {
				result.Cleared = depth
			}
			return stopped != nil
		},
	})
	return result, errors.Join(err, stopped)
}
