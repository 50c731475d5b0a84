package intersect

import (
	"context"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/encode/delay"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/deepen"
)

// solve is the SAT engine.
func (q *question) solve(ctx context.Context, bound int, stats *solver.Stats) (finding, error) {
	session := deepen.Open(q.options.Settings, stats)
	defer session.Close()
	encoding := delay.NewMeeting(session.Formula, q.automata[modelSide], q.automata[propertySide], q.options.DelayProperty)
	found := finding{clear: -1}
	_, err := session.Run(ctx, bound, deepen.Question{
		Extend: func(depth int) {
			if depth > 0 {
				encoding.Extend()
			}
		},
		Goal: encoding.Goal,
		Found: func(depth int, solution cnf.Assignment) (bool, error) {
			found.word = encoding.Word(solution, depth)
			return true, nil
		},
		Refuted: func(depth int) bool {
			found.clear = depth
			return false
		},
	})
	return found, err
}
