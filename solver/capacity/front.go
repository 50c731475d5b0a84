package capacity

import (
	"context"
	"errors"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/covering"
	"github.com/keyhole/keyhole/solver/internal/race"
)

// FrontResult is the Pareto front of the capacities within which every k-coverable
// transition still has a safe covering trace of at most k inputs.
type FrontResult struct {
	Verdict Verdict
	// Front is by rising input capacity. If the verdict is unknown, it has the
	// points that were settled.
	Front []queue.Capacities
	// MaxInputs is the bound that applied.
	MaxInputs int
	Stats     solver.Stats
}

// Front finds the Pareto front. Each point rests on replayed witnesses for all
// the transitions, and on a proof that one slot less in either queue is too few.
func Front(ctx context.Context, spec *models.LTS, options Options) (FrontResult, error) {
	if err := spec.CheckDirected(); err != nil {
		return FrontResult{}, err
	}
	if options.MaxOutputs < 0 {
		return FrontResult{}, errors.New("a number of outputs cannot be negative")
	}
	free, measured := covering.NewProblem(spec, false, options.MaxOutputs), covering.NewProblem(spec, true, options.MaxOutputs)
	result := FrontResult{Verdict: Minimal, MaxInputs: min(options.MaxInputs.Or(free.DefaultBound()), covering.Far)}
	walk := func(settle func(*covering.Ledger) error) ([]queue.Capacities, error) {
		w := &staircase{settle: settle, problem: measured, bound: result.MaxInputs, replay: covering.NewReplay(spec, true), front: []queue.Capacities{}}
		err := w.walk(free)
		return w.front, err
	}
	var err error
	result.Front, result.Stats, err = race.Run(ctx, options.Settings,
		func(ctx context.Context, stats *solver.Stats) ([]queue.Capacities, error) {
			return walk(func(l *covering.Ledger) error { return l.Explicit(ctx, options.Settings, stats) })
		},
		func(ctx context.Context, stats *solver.Stats) ([]queue.Capacities, error) {
			problem, prover := free, free.NewProver(options.Settings, stats, queue.Unbounded)
			defer func() { prover.Close() }()
			return walk(func(l *covering.Ledger) error {
				if l.Problem != problem || !prover.Takes(l.Limit.Output) {
					prover.Close()
					problem, prover = l.Problem, l.NewProver(options.Settings, stats, l.Limit.Output)
				}
				return prover.Prove(ctx, l, solver.NoBound, stats)
			})
		})
	if race.Stopped(ctx, err) {
		result.Verdict, err = Unknown, nil
	}
	return result, err
}

// staircase walks the front from the least input capacity on. Seeing outputs adds
// to neither queue, so only input transitions have to be fitted.
type staircase struct {
	settle  func(*covering.Ledger) error
	problem *covering.Problem
	bound   int
	replay  *covering.Replay
	// needs has, for each coverable input transition, the needs of its known witnesses.
	needs map[int][]queue.Capacities
	front []queue.Capacities
}

func (w *staircase) walk(free *covering.Problem) error {
	w.needs = map[int][]queue.Capacities{}
	if err := w.cover(free, queue.Unlimited, nil); err != nil {
		return err
	}
	ceiling := queue.Unbounded
	for inputs := queue.Capacity(min(1, len(w.needs))); ; inputs++ {
		least, found, err := w.lower(inputs, ceiling)
		if err != nil {
			return err
		}
		if found {
			w.front, ceiling = append(w.front, queue.Capacities{Input: inputs, Output: least}), least-1
			if more, err := w.fits(queue.Capacities{Input: queue.Unbounded, Output: ceiling}); err != nil || !more {
				return err
			}
		}
	}
}

// lower finds the least output capacity up to a ceiling that goes with an input capacity.
func (w *staircase) lower(inputs, ceiling queue.Capacity) (least queue.Capacity, found bool, err error) {
	for {
		if fits, err := w.fits(queue.Capacities{Input: inputs, Output: ceiling}); err != nil || !fits {
			return least, found, err
		}
		least, found = w.replay.Root.Need.Output, true
		for _, needs := range w.needs {
			best := queue.Unbounded
			for _, need := range needs {
				if need.Input <= inputs {
					best = min(best, need.Output)
				}
			}
			least = max(least, best)
		}
		ceiling = least - 1
	}
}

// fits searches only for the transitions that no known witness fits into the limit.
func (w *staircase) fits(limit queue.Capacities) (bool, error) {
	if !w.replay.Root.Need.Within(limit) {
		return false, nil
	}
	unfitted := func(index int) bool {
		needs, coverable := w.needs[index]
		return coverable && !slices.ContainsFunc(needs, func(need queue.Capacities) bool { return need.Within(limit) })
	}
	if err := w.cover(w.problem, limit, unfitted); err != nil {
		return false, err
	}
	for index := range w.needs {
		if unfitted(index) {
			return false, nil
		}
	}
	return true, nil
}

func (w *staircase) cover(problem *covering.Problem, limit queue.Capacities, wanted func(int) bool) error {
	ledger := problem.NewLedger(covering.Task{Bound: w.bound, Limit: limit, Wanted: wanted, Any: true})
	if err := w.settle(ledger); err != nil {
		return err
	}
	for index, witness := range ledger.Witnesses() {
		if witness == nil {
			continue
		}
		need, err := w.replay.Check(witness, limit, problem.Transitions()[index])
		if err != nil {
			return err
		}
		w.needs[index] = append(w.needs[index], need)
	}
	return nil
}
