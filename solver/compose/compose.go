// Package compose builds the one timed machine that behaves as a network does, and
// its FSM abstraction (Gromov, Tvardovskii and Yevtushenko, section 2).
//
// A state of the composed machine has each component's state and clock. That is
// exact in ticks. In dense time it is exact only if no clock that still matters is
// ever left at a fraction.
package compose

import (
	"context"
	"errors"
	"fmt"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/race"
)

// Verdict says how composing ended.
type Verdict string

// The verdicts.
const (
	Composed Verdict = "composed"
	Livelock Verdict = "livelock"
	Unknown  Verdict = "unknown"
)

// DefaultMaxTransitions keeps a composed machine, or an abstraction, within about 1 GB.
const DefaultMaxTransitions = 2_000_000

var (
	// ErrTooLarge is wrapped when a machine would have more transitions than allowed.
	ErrTooLarge = errors.New("too many transitions")
	// ErrInexact is wrapped when dense time is asked for and cannot be given.
	ErrInexact = errors.New("in dense time the network may not be one timed machine")
)

// Options are the settings of the construction. Of [solver.Settings], only Progress applies.
type Options struct {
	solver.Settings
	// Time, if it is not set, is dense where that is exact and ticks otherwise.
	Time models.TimeDomain
	// MaxTransitions limits the result; 0 means [DefaultMaxTransitions].
	MaxTransitions int
}

func (o Options) limit() int {
	if o.MaxTransitions > 0 {
		return o.MaxTransitions
	}
	return DefaultMaxTransitions
}

// Result is the composed machine.
type Result struct {
	Verdict Verdict
	// Machine is the reachable part, with the network's inputs and outputs, numbered
	// alike. Steps that livelock or are undefined have no transition; those with an
	// internal message are marked Interop. It is nil if the verdict is unknown, or if
	// a livelock was found and the machine could not be finished.
	Machine *models.Machine
	// Time is the domain in which the machine is exact.
	Time models.TimeDomain
	// Inexact is why ticks were used when no time domain was asked for, or nil.
	Inexact error
	// Steps is a shortest sequence that ends in a livelock, if there is one.
	Steps []models.Step
	Stats solver.Stats

	states *stateSet
}

// Network composes the machines of a network.
func Network(ctx context.Context, n *models.Network, options Options) (Result, error) {
	result := Result{Verdict: Composed, Time: options.Time, Stats: solver.Stats{Engine: solver.Explicit}}
	if result.Time == "" {
		result.Time = models.DenseTime
	}
	err := newComposer(n, options, &result).run(ctx)
	if errors.Is(err, ErrInexact) && options.Time == "" {
		result.Time, result.Inexact, result.Steps = models.TickTime, err, nil
		err = newComposer(n, options, &result).run(ctx)
	}
	switch {
	case result.Steps != nil:
		length := len(result.Steps)
		result.Verdict, result.Steps = Livelock, n.Run(result.Steps)
		if len(result.Steps) != length || result.Steps[length-1].Outcome != models.Livelock {
			return Result{}, fmt.Errorf("%w: the sequence %v does not end in a livelock", solver.ErrInternal, result.Steps)
		}
	case race.Stopped(ctx, err):
		result.Verdict = Unknown
	case err != nil:
		return Result{}, err
	}
	return result, nil
}

// Configuration is a configuration of the network that a state of the machine
// stands for. Clocks are cut off where they cease to matter.
func (r *Result) Configuration(s models.State) models.Configuration {
	return r.states.configuration(s)
}

// Dialogue runs the network along the machine's transition with this index. It
// returns the step, at a simple wait, and the components' transitions that it takes.
func (r *Result) Dialogue(rule int) (models.Step, []models.Firing) {
	t := r.Machine.Rules()[rule]
	step, _, fired := r.states.Step(r.Configuration(t.From), r.Machine.Inputs()[t.Input], simpleWait(t.Guard))
	return step, fired
}

// simpleWait is the first whole number in a guard, or else its middle.
func simpleWait(g models.Guard) models.Time {
	if !g.LowOpen {
		return g.Low.Time()
	}
	if next := (g.Low + 1).Time(); g.Contains(next) {
		return next
	}
	return models.Fraction(2*int64(g.Low)+1, 2)
}
