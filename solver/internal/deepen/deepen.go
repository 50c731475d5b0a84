// Package deepen is the one loop behind every SAT engine: add a layer of
// clauses, solve under assumptions, and keep what was learnt.
package deepen

import (
	"context"
	"time"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/sat"
)

// Session is a formula together with the solver that receives it.
type Session struct {
	*cnf.Formula
	backend  sat.Solver
	settings solver.Settings
	stats    *solver.Stats
	started  time.Time
	solving  time.Duration
	// extending is the context of the layer being written, if any.
	extending context.Context
	// cut is why a layer was left unfinished, after which nothing can be asked.
	cut error
}

// sink passes clauses to the solver, and unwinds an encoder whose context has ended.
// One layer of a large model can take seconds, and so no encoder needs to poll.
type sink struct{ *Session }

func (s sink) Add(clause []cnf.Lit) {
	if s.extending != nil && s.extending.Err() != nil {
		s.cut = context.Cause(s.extending)
		panic(s)
	}
	s.backend.Add(clause)
}

func (s *Session) extend(ctx context.Context, depth int, q Question) {
	s.extending = ctx
	defer func() {
		if s.extending = nil; s.cut != nil {
			_ = recover()
		}
	}()
	q.Extend(depth)
}

// Open starts a session. Closing it adds its work to stats.
func Open(settings solver.Settings, stats *solver.Stats) *Session {
	backend := settings.Backend
	if backend == nil {
		backend = sat.Gini
	}
	s := &Session{backend: backend(), settings: settings, stats: stats, started: time.Now()}
	s.Formula = cnf.New(sink{s})
	return s
}

// Solve decides the formula under the assumptions.
func (s *Session) Solve(ctx context.Context, assumptions ...cnf.Lit) (sat.Answer, error) {
	if s.cut != nil {
		return sat.Answer{}, s.cut
	}
	defer func(start time.Time) { s.solving += time.Since(start) }(time.Now())
	s.stats.Solves++
	return s.backend.Solve(ctx, assumptions...)
}

// Close frees the solver.
func (s *Session) Close() {
	s.backend.Close()
	s.stats.Add(solver.Stats{
		EncodeTime: time.Since(s.started) - s.solving, SolveTime: s.solving,
		Variables: s.VariableCount(), Clauses: s.ClauseCount(),
	})
}

// Question is a bounded question as the loop sees it.
type Question struct {
	// Extend adds the clauses of one more layer; depths come in order from 0.
	Extend func(depth int)
	// Goal gives the assumptions of the next query at this depth, or false if
	// nothing is left to ask here.
	Goal func(depth int) (assumptions []cnf.Lit, ask bool)
	// Found takes a solution. Unless it is done, the goal is asked for again at
	// the same depth, so it must have ruled that solution out.
	Found func(depth int, solution cnf.Assignment) (done bool, err error)
	// Refuted, if set, is told that a depth has no further solution. It may end the loop.
	Refuted func(depth int) (done bool)
}

// Run deepens from 0 to the bound, and reports whether the question said that it
// was done. Every depth before the current one was refuted, so the first
// solution is a shortest one. If the context ends, its cause is the error.
func (s *Session) Run(ctx context.Context, bound int, q Question) (done bool, err error) {
	for depth := 0; depth <= bound && !done; depth++ {
		if ctx.Err() != nil {
			return false, context.Cause(ctx)
		}
		s.settings.Report("SAT, depth", depth, bound)
		if s.extend(ctx, depth, q); s.cut != nil {
			return false, s.cut
		}
		if done, err = s.exhaust(ctx, depth, q); err != nil {
			return false, err
		}
		done = done || q.Refuted != nil && q.Refuted(depth)
	}
	return done, nil
}

func (s *Session) exhaust(ctx context.Context, depth int, q Question) (done bool, err error) {
	for !done && err == nil {
		assumptions, ask := q.Goal(depth)
		if !ask {
			break
		}
		var answer sat.Answer
		if answer, err = s.Solve(ctx, assumptions...); err != nil || !answer.Satisfiable {
			break
		}
		done, err = q.Found(depth, answer)
	}
	return done, err
}
