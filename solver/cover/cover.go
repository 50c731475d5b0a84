// Package cover finds, for each transition of a specification, the fewest inputs
// with which a tester behind FIFO queues can exercise it safely, and builds the
// tests. It follows Huo and Petrenko, "On testing partially specified IOTS through
// lossless queues".
//
// A word is safe if no prefix of it can make the system read an unspecified input.
package cover

import (
	"context"
	"errors"
	"fmt"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/covering"
	"github.com/keyhole/keyhole/solver/internal/race"
)

// Options are the options of [Transitions].
type Options struct {
	solver.Settings
	// MaxInputs is k. With [solver.NoBound] it is twice the inputs on the longest
	// direct way to a transition, and at least 32.
	MaxInputs solver.Bound
	// MaxOutputs is the most outputs in a row of a covering trace; 0 means twice the
	// number of states, which only a cycle of outputs can exceed.
	MaxOutputs int
	// Queues, if set, admits only traces that overflow neither queue.
	Queues *queue.Capacities
	// Beam is how many traces of each length the SAT engine tries before it calls
	// the solver. With [solver.NoBound] it is 64 on models of more than 120
	// transitions, and none on smaller ones.
	Beam solver.Bound
}

// Verdict sums up the transitions.
type Verdict string

// The verdicts.
const (
	Complete Verdict = "complete" // every transition is covered
	Partial  Verdict = "partial"
	Unknown  Verdict = "unknown"
)

// Status says what is known of one transition.
type Status string

// The statuses.
const (
	Covered     Status = "covered"
	BeyondBound Status = "beyond-bound" // no safe trace within the bound covers it
	Never       Status = "never"        // no safe trace of any length covers it
	Unsettled   Status = "unknown"
)

// Transition is the answer for one transition.
type Transition struct {
	models.Move
	Status Status
	// K is the least number of inputs of a safe trace that covers it, and Trace is
	// one such, if it is covered. Transitions may share a trace: do not write to it.
	K     int
	Trace models.Word
	index int
}

func (t Transition) String() string {
	if t.Status == Covered {
		return fmt.Sprintf("%v: covered with k = %d by %v", t.Move, t.K, t.Trace)
	}
	return fmt.Sprintf("%v: %s", t.Move, t.Status)
}

// Result is the answer for a whole specification. Its methods serve one goroutine at a time.
type Result struct {
	Verdict Verdict
	// Transitions is in the order of [models.LTS.Transitions].
	Transitions []Transition
	// MaxInputs is the bound that applied, and so is MaxOutputs; that is 0 if the
	// model cannot emit enough in a row for it to matter.
	MaxInputs, MaxOutputs int
	Stats                 solver.Stats

	problem   *covering.Problem
	limit     queue.Capacities
	starts    []models.State // the initial states, if the start fits the limit
	witnesses []*covering.Witness
	replay    *covering.Replay
	ways      map[int32]way
}

// Uncovered lists the transitions that are not covered.
func (r *Result) Uncovered() []Transition {
	var uncovered []Transition
	for _, t := range r.Transitions {
		if t.Status != Covered {
			uncovered = append(uncovered, t)
		}
	}
	return uncovered
}

// Transitions decides k-coverability for every transition of spec. Each witness
// has been replayed.
func Transitions(ctx context.Context, spec *models.LTS, options Options) (Result, error) {
	if err := spec.CheckDirected(); err != nil {
		return Result{}, err
	}
	limit := queue.Unlimited
	if options.Queues != nil {
		limit = *options.Queues
	}
	if limit.Input < 0 || limit.Output < 0 || options.MaxOutputs < 0 {
		return Result{}, errors.New("a capacity or a number of outputs cannot be negative")
	}
	problem := covering.NewProblem(spec, limit != queue.Unlimited, options.MaxOutputs)
	r := Result{problem: problem, limit: limit, starts: problem.StartsWithin(limit), MaxInputs: min(options.MaxInputs.Or(problem.DefaultBound()), covering.Far)}
	if problem.Capped {
		r.MaxOutputs = problem.MaxOutputs
	}
	ledger := problem.NewLedger(covering.Task{Bound: r.MaxInputs, Limit: limit})
	var err error
	_, r.Stats, err = race.Run(ctx, options.Settings,
		func(ctx context.Context, stats *solver.Stats) (struct{}, error) {
			return struct{}{}, ledger.Explicit(ctx, options.Settings, stats)
		},
		func(ctx context.Context, stats *solver.Stats) (struct{}, error) {
			prover := problem.NewProver(options.Settings, stats, limit.Output)
			defer prover.Close()
			return struct{}{}, prover.Prove(ctx, ledger, options.Beam, stats)
		})
	if err != nil && !race.Stopped(ctx, err) {
		return Result{}, err
	}
	if err := r.report(ctx, ledger); err != nil {
		return Result{}, err
	}
	if r.Verdict == Partial && !options.BoundedOnly {
		r.proveNever(ctx, ledger, options.MaxInputs == solver.NoBound)
	}
	return r, nil
}
