package intersect

import (
	"context"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/encode/delay"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/deepen"
	"github.com/keyhole/keyhole/solver/internal/delayed"
)

// solve is the SAT engine.
func (q *question) solve(ctx context.Context, bound int, stats *solver.Stats) (delayed.Finding, error) {
	session := deepen.Open(q.options.Settings, stats)
	defer session.Close()
	encoding := delay.NewMeeting(session.Formula, q.automata[modelSide], q.automata[propertySide], q.options.DelayProperty)
	found := delayed.Finding{Clear: -1}
	_, err := session.Run(ctx, bound, deepen.Question{
		Extend: func(depth int) {
			if depth > 0 {
				encoding.Extend()
			}
		},
		Goal: encoding.Goal,
		Found: func(depth int, solution cnf.Assignment) (bool, error) {
			found.Word = encoding.Word(solution, depth)
			return true, nil
		},
		Refuted: func(depth int) bool {
			found.Clear = depth
			return false
		},
	})
	return found, err
}
