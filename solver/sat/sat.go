// Package sat puts SAT back ends behind one small incremental interface.
package sat

import (
	"context"

	"github.com/keyhole/keyhole/encode/cnf"
)

// Solver keeps its clauses, and what it has learnt, from one call to the next.
// It serves one goroutine at a time.
type Solver interface {
	cnf.Sink
	// Solve decides the clauses together with the assumptions. If the context
	// ends first it returns the context's cause, and the solver stays usable.
	Solve(ctx context.Context, assumptions ...cnf.Lit) (Answer, error)
	// Close frees what the back end holds.
	Close()
}

// Backend makes an empty solver.
type Backend func() Solver

// Answer is the result of one call. Later calls do not change it.
type Answer struct {
	Satisfiable bool
	// Model is the solution, indexed by variable, if there is one.
	Model []bool
	// Core is a subset of the assumptions that has no solution, if there is
	// none. It need not be minimal.
	Core []cnf.Lit
}

// Value is the value of a literal in the model. A variable that the solver has
// not seen is false.
func (a Answer) Value(l cnf.Lit) bool {
	return (l.Var() < len(a.Model) && a.Model[l.Var()]) == (l > 0)
}
