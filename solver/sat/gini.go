package sat

import (
	"context"

	"github.com/go-air/gini"
	"github.com/go-air/gini/inter"
	"github.com/go-air/gini/z"

	"github.com/keyhole/keyhole/encode/cnf"
)

// Gini is the default back end, in pure Go.
func Gini() Solver {
	g := gini.New()
	control := g.GoSolve()
	control.Wait()
	return &giniSolver{core: g, control: control}
}

// giniSolver guards gini v1.0.4, which exits the process if it is asked again
// while a conflict from an unsatisfiable call is pending. It uses none of gini's
// activation literals, copies, deadlines or export, all of which have faults.
type giniSolver struct {
	core *gini.Gini
	// control is the one handle that gini gives for all calls. Every search
	// polls it, so it also stops a search that runs on the caller's goroutine.
	control inter.Solve
	// refuted records a conflict without assumptions, which gini forgets.
	refuted bool
}

const (
	giniSatisfiable   = 1
	giniUnsatisfiable = -1
)

func (s *giniSolver) Add(clause []cnf.Lit) {
	if s.refuted {
		return
	}
	for _, l := range clause {
		s.core.Add(z.Dimacs2Lit(int(l)))
	}
	s.core.Add(z.LitNull)
}

func (s *giniSolver) Solve(ctx context.Context, assumptions ...cnf.Lit) (Answer, error) {
	if ctx.Err() != nil {
		return Answer{}, context.Cause(ctx)
	}
	if s.refuted {
		return Answer{}, nil
	}
	for _, l := range assumptions {
		s.core.Assume(z.Dimacs2Lit(int(l)))
	}
	defer s.stopOn(ctx)()
	switch s.core.Solve() {
	case giniSatisfiable:
		model := make([]bool, s.core.MaxVar()+1)
		for v := 1; v < len(model); v++ {
			model[v] = s.core.Value(z.Var(v).Pos())
		}
		return Answer{Satisfiable: true, Model: model}, nil
	case giniUnsatisfiable:
		var core []cnf.Lit
		for _, l := range s.core.Why(nil) {
			core = append(core, cnf.Lit(l.Dimacs()))
		}
		s.refuted = len(core) == 0
		s.clearConflict()
		return Answer{Core: core}, nil
	}
	return Answer{}, context.Cause(ctx)
}

// stopOn stops the search when the context ends, until release is called.
func (s *giniSolver) stopOn(ctx context.Context) (release func()) {
	stopped := make(chan struct{})
	disarm := context.AfterFunc(ctx, func() {
		s.control.Stop()
		close(stopped)
	})
	return func() {
		if disarm() {
			return
		}
		// Stop waits for a result on the handle: give it one that takes no search.
		s.core.Assume(z.Var(1).Pos(), z.Var(1).Neg())
		s.core.GoSolve()
		<-stopped
		s.refuted = s.refuted || len(s.core.Why(nil)) == 0
		s.clearConflict()
	}
}

// clearConflict adds a tautology, since adding any clause drops a pending conflict.
func (s *giniSolver) clearConflict() { s.Add([]cnf.Lit{1, -1}) }

func (s *giniSolver) Close() {}
