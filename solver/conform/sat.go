package conform

import (
	"context"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/encode/delay"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/deepen"
	"github.com/keyhole/keyhole/solver/internal/delayed"
)

// solve is the SAT engine. It starts with the runs that have no lag, and admits more
// whenever the specification turns out to allow the word that it finds.
func (q *question) solve(ctx context.Context, bound int, stats *solver.Stats) (delayed.Finding, error) {
	session := deepen.Open(q.options.Settings, stats)
	defer session.Close()
	encoding := delay.NewEscape(session.Formula, q.shown, q.allowed, func(s models.State) bool { return lags(q.allowed, s) })
	var found delayed.Finding
	_, err := session.Run(ctx, bound, deepen.Question{
		Extend: func(depth int) {
			if depth > 0 {
				encoding.Extend()
			}
		},
		Goal: func(int) ([]cnf.Lit, bool) { return encoding.Goal() },
		Found: func(_ int, solution cnf.Assignment) (bool, error) {
			// With no run left to admit, the word stands, and its replay judges it.
			if word := encoding.Word(solution); q.forbids(word) || !encoding.Widen() {
				found.Word = word
			}
			return found.Word != nil, nil
		},
		Refuted: func(depth int) bool {
			found.Clear = depth
			return false
		},
	})
	return found, err
}
