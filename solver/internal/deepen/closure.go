package deepen

import (
	"context"

	"github.com/keyhole/keyhole/encode/cnf"
)

// Grow deepens a formula of implications, which always has a solution, and hands
// over one solution after each layer.
func (s *Session) Grow(ctx context.Context, bound int, extend func(depth int), solved func(cnf.Assignment)) error {
	last := -1
	_, err := s.Run(ctx, bound, Question{
		Extend: extend,
		Goal:   func(depth int) ([]cnf.Lit, bool) { return nil, depth > last },
		Found: func(depth int, solution cnf.Assignment) (bool, error) {
			last = depth
			solved(solution)
			return false, nil
		},
	})
	return err
}

// Forces reports whether a literal is true in every solution.
func (s *Session) Forces(ctx context.Context, fact cnf.Lit) (bool, error) {
	answer, err := s.Solve(ctx, fact.Not())
	return err == nil && !answer.Satisfiable, err
}
