// Package distinguish finds a shortest timed sequence that tells a network from a
// mutant of it, without building the composed machine of either.
//
// A sequence distinguishes them if the specification defines it and the two
// observations differ: in the output, in the delay, or because the mutant livelocks
// or has no transition (Gromov, Tvardovskii and Yevtushenko, section 3).
package distinguish

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/race"
)

// Verdict answers the question.
type Verdict string

// The verdicts.
const (
	Distinguishable   Verdict = "distinguishable"
	Equivalent        Verdict = "equivalent"          // no sequence of any length distinguishes
	EquivalentToBound Verdict = "equivalent-to-bound" // none of up to [Result.Cleared] inputs does
	Unknown           Verdict = "unknown"
)

// DefaultMaxInputs is how deep the SAT engine goes if no bound is given.
const DefaultMaxInputs = 32

// Options are the settings of the question.
type Options struct {
	solver.Settings
	// MaxInputs bounds the sequence. With [solver.NoBound], explicit search goes on
	// until it is settled or holds 512 MiB (with guards, at most to 10,000 inputs),
	// and the SAT engine to [DefaultMaxInputs].
	MaxInputs solver.Bound
	// Time is dense unless it is [models.TickTime].
	Time models.TimeDomain
}

// Result is the answer.
type Result struct {
	Verdict Verdict
	// Steps is a shortest distinguishing sequence as the specification answers it, and
	// MutantSteps as the mutant does. They look alike up to the last step.
	Steps, MutantSteps []models.Step
	// Cleared is a number of inputs up to which no sequence distinguishes.
	Cleared int
	// Masked says of an equivalent mutant that a changed component does show the
	// fault when it is tested alone.
	Masked bool
	Stats  solver.Stats
}

// Networks compares a specification with a mutant made by [models.Network.WithMutant].
// The waits are whole if those of any shortest sequence are, and otherwise have the
// least denominator that causes the same dialogues.
func Networks(ctx context.Context, spec, mutant *models.Network, options Options) (Result, error) {
	if !sameWiring(spec, mutant) {
		return Result{}, errors.New("the two networks are not wired alike: make the mutant with WithMutant")
	}
	if options.BoundedOnly {
		options.MaxInputs = solver.AtMost(options.MaxInputs.Or(DefaultMaxInputs))
	}
	q := question{spec, mutant, options}
	result, err := q.decide(ctx)
	if err == nil && slices.ContainsFunc(result.Steps, func(s models.Step) bool { return !s.Wait.IsWhole() }) {
		q.Time, q.MaxInputs, q.BoundedOnly = models.TickTime, solver.AtMost(len(result.Steps)), true
		var whole Result
		if whole, err = q.decide(ctx); whole.Verdict == Distinguishable {
			result.Steps = whole.Steps
		}
		result.Stats.Add(whole.Stats)
	}
	if err != nil || result.Verdict != Distinguishable {
		return result, err
	}
	if spec.FirstDifference(mutant, result.Steps) != len(result.Steps)-1 {
		return Result{}, fmt.Errorf("%w: the sequence %v does not distinguish the mutant at its last step", solver.ErrInternal, result.Steps)
	}
	result.Steps, result.MutantSteps = spec.Run(result.Steps), mutant.Run(result.Steps)
	return result, nil
}

type question struct {
	spec, mutant *models.Network
	Options
}

// decide runs the engines. The steps of its result have only inputs and waits.
func (q question) decide(ctx context.Context) (Result, error) {
	var cleared [2]int
	noting := func(cleared *int, engine race.Engine[Result]) race.Engine[Result] {
		return func(ctx context.Context, stats *solver.Stats) (Result, error) {
			result, err := engine(ctx, stats)
			*cleared = result.Cleared
			if err == nil && result.Verdict == EquivalentToBound && result.Cleared != q.MaxInputs.Or(-1) {
				err = race.ErrGaveUp // at its own default, which the other engine may get past
			}
			return result, err
		}
	}
	result, stats, err := race.Run(ctx, q.Settings, noting(&cleared[0], q.explicit), noting(&cleared[1], q.sat))
	switch {
	case race.Stopped(ctx, err), errors.Is(err, race.ErrGaveUp) && ctx.Err() != nil:
		result, err = Result{Verdict: Unknown, Cleared: max(cleared[0], cleared[1])}, nil
	case errors.Is(err, race.ErrGaveUp):
		result, err = Result{Verdict: EquivalentToBound, Cleared: max(cleared[0], cleared[1])}, nil
	}
	result.Stats = stats
	return result, err
}

// sameWiring reports whether the mutant numbers and routes the specification's messages alike.
func sameWiring(spec, mutant *models.Network) bool {
	if len(spec.Machines()) != len(mutant.Machines()) || !slices.Equal(spec.Inputs(), mutant.Inputs()) {
		return false
	}
	for c, m := range spec.Machines() {
		other := mutant.Machines()[c]
		if !slices.Equal(m.Inputs(), other.Inputs()) || len(other.Outputs()) < len(m.Outputs()) {
			return false
		}
		for o, name := range m.Outputs() {
			sender, output := models.Component(c), models.Symbol(o)
			if other.Outputs()[o] != name || spec.Route(sender, output) != mutant.Route(sender, output) {
				return false
			}
		}
	}
	return true
}
