package mutate

import (
	"context"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/race"
)

// Status is what becomes of a single fault.
type Status string

// The statuses.
const (
	Killed      Status = "killed"
	Missed      Status = "missed"       // the given suite passes it, and a new test kills it
	Masked      Status = "masked"       // the component alone shows it, but the network never does
	Equivalent  Status = "equivalent"   // not even the component alone shows it
	BeyondBound Status = "beyond-bound" // no test within the bound kills it
	Unsettled   Status = "unknown"
)

// Finding is a single fault with its status.
type Finding struct {
	models.Fault
	Status Status
	// Test indexes a test that kills the fault, if it is [Killed] or [Missed].
	Test int
}

// FaultsResult is the answer for single faults.
type FaultsResult struct {
	Result
	Findings []Finding // in the order of [models.Machine.Faults]
	// Optimal says that the new tests were proved to be the cheapest subset of all that
	// were found, where a test costs its inputs and one reset.
	Optimal bool
}

// Count is the number of faults with a status.
func (r *FaultsResult) Count(status Status) (count int) {
	for i := range r.Findings {
		if r.Findings[i].Status == status {
			count++
		}
	}
	return count
}

// MaxFaults is the most single faults that [Faults] lists. They take about 1 GB.
const MaxFaults = 2_000_000

// Faults classifies the single faults of some kinds (nil means all) in one
// component, and builds a small suite that kills all that can be killed. Each fault
// that has passed the tests so far gets a short test, which is then run on all the
// others.
func Faults(ctx context.Context, spec *models.Network, c models.Component, kinds []models.FaultKind, options Options) (FaultsResult, error) {
	q, start, err := begin(spec, c, options)
	if err != nil {
		return FaultsResult{}, err
	}
	count := 0
	for range spec.Machine(c).Faults(kinds...) {
		if count++; count > MaxFaults {
			return FaultsResult{}, fmt.Errorf("%s has more than %d single faults: ask for fewer kinds, or describe them as a fault domain", models.Quote(spec.Machine(c).Name()), MaxFaults)
		}
	}
	s := newSurvey(q, slices.AppendSeq(make([]models.Fault, 0, count), spec.Machine(c).Faults(kinds...)), start)
	if err = s.classify(ctx); err != nil && !race.Stopped(ctx, err) {
		return FaultsResult{}, err
	}
	if err := s.choose(ctx); err != nil {
		return FaultsResult{}, err
	}
	if err := s.replayAll(ctx); err != nil {
		return FaultsResult{}, err
	}
	switch {
	case s.Count(Missed) > 0:
		s.Verdict = Incomplete
	case s.Count(Unsettled) > 0:
	case s.Count(BeyondBound) > 0:
		s.Verdict = CompleteToBound
	default:
		s.Verdict = Complete
	}
	return s.FaultsResult, nil
}

// classify gives each fault its status, and collects candidate tests.
func (s *survey) classify(ctx context.Context) error {
	for i, test := range s.Tests {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		for _, f := range s.simulate(ctx, test.Steps) {
			s.Findings[f].Status, s.Findings[f].Test = Killed, i
		}
	}
	j, err := s.newJudge(ctx, &s.Result)
	if err != nil {
		return err
	}
	defer j.close()
	// In a large network one fault can take for ever, so those with short tests go first.
	for _, j.patience = range []solver.Bound{2, 3, 4, 5, 6, 8, solver.NoBound} {
		if err := s.round(ctx, j); err != nil || s.Count(Unsettled) == 0 {
			return err
		}
	}
	return nil
}

// round puts each fault that is still open to the judge.
func (s *survey) round(ctx context.Context, j *judge) error {
	for f, mutant := range s.spec.Mutants(s.component, s.faults) {
		if s.Findings[f].Status != Unsettled {
			continue
		}
		s.Report("faults", f, len(s.faults))
		status, steps, err := j.decide(ctx, s.faults[f], mutant)
		if err != nil {
			return err
		}
		if status != Missed {
			s.Findings[f].Status = status
		} else if s.propose(ctx, steps); s.Findings[f].Status != Missed && ctx.Err() == nil {
			return fmt.Errorf("%w: the test %v does not kill its fault", solver.ErrInternal, steps)
		}
	}
	return nil
}
