// Package suite makes black-box test suites with guaranteed fault coverage for a
// deterministic machine or a network of them, timed or not (Gromov, Tvardovskii
// and Yevtushenko, section 3).
//
// Every test starts in the initial state, and uses only steps that the network
// defines. A suite's size is the sum of its tests' lengths; resets are not counted.
package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/compose"
	"github.com/keyhole/keyhole/solver/internal/race"
)

// Method is a way to make a suite.
type Method string

// The methods. All but Tour give the same guarantee, at different sizes.
const (
	Best Method = "best" // reuses what earlier tests prove; also the zero value's meaning
	Tour Method = "tour" // takes every transition, and identifies no state
	W    Method = "w"    // a characterisation set everywhere
	Wp   Method = "wp"   // only the relevant part of it after the longest words
	HSI  Method = "hsi"  // harmonised identifiers, from an adaptive experiment
)

// Verdict says whether there is a suite.
type Verdict string

// The verdicts.
const (
	Generated Verdict = "generated"
	Unknown   Verdict = "unknown"
)

const (
	// DefaultMaxSymbols keeps the method best, which holds its suite, near 1 GB.
	DefaultMaxSymbols = 100_000_000
	// DefaultCountingSymbols is the most that is spent on completeness for a partial
	// machine with states that cannot be told apart; see [Shortfall].
	DefaultCountingSymbols = 1_000_000
	// MaxExtraStates is past what any machine with two inputs allows, since each
	// extra state multiplies a suite by the number of inputs.
	MaxExtraStates = 64
)

// Options say which suite to make. Of [solver.Settings], only Progress applies.
type Options struct {
	solver.Settings
	Method Method
	// ExtraStates is how many more states than the minimised specification an
	// implementation may have. A tour ignores it.
	ExtraStates int
	// Time, if it is not set, is dense where that is exact and ticks otherwise.
	Time models.TimeDomain
	// Component, if set, names the only machine that may be faulty. Tests that the
	// others make needless are dropped.
	Component string
	// MaxSymbols limits the suite before any reduction; 0 means [DefaultMaxSymbols].
	// If it is set, it also takes the place of [DefaultCountingSymbols].
	MaxSymbols int64
}

func (o Options) limit() int64 { return cmp.Or(o.MaxSymbols, DefaultMaxSymbols) }

func (o Options) check(n *models.Network) error {
	_, known := n.Component(o.Component)
	switch {
	case !slices.Contains([]Method{Best, Tour, W, Wp, HSI}, o.Method):
		return fmt.Errorf("there is no method %q", o.Method)
	case o.ExtraStates < 0 || o.ExtraStates > MaxExtraStates:
		return fmt.Errorf("the number of extra states must be from 0 to %d", MaxExtraStates)
	case o.MaxSymbols < 0:
		return errors.New("the limit on input symbols cannot be negative")
	case o.Component != "" && !known:
		return fmt.Errorf("no component is named %s", models.Quote(o.Component))
	}
	return nil
}

// Size measures a suite.
type Size struct {
	Tests   int
	Symbols int64 // inputs, over all tests
}

func (s *Size) add(test word) { s.Tests, s.Symbols = s.Tests+1, s.Symbols+int64(len(test)) }

// Shortfall is why a suite for a partial machine is not complete: no defined
// sequence tells two of its states apart, and making up for that takes too much.
type Shortfall struct {
	Cost       SizeError
	Compatible [2]string
}

// Result is a suite. If the verdict is unknown, it has no tests.
type Result struct {
	Verdict Verdict
	// Guarantee says in words which faults the suite detects.
	Guarantee string
	// Shortfall, unless it is nil, says why that is less than completeness.
	Shortfall *Shortfall
	// Size is that of the suite, and FullSize that before its reduction for a component.
	Size, FullSize Size
	// States counts the reachable states of the composed machine, and MinimalStates
	// those that are left by minimisation. A tour does not minimise, and leaves that 0.
	States, MinimalStates int
	// Time is the domain in which the guarantee holds.
	Time models.TimeDomain
	// Inexact is why ticks were used when no time domain was asked for, or nil.
	Inexact error
	// Livelock is a shortest sequence on which the network livelocks, if there is one.
	Livelock []models.Step
	Stats    solver.Stats

	subject *subject
	tests   iter.Seq[word]
}

// Tests yields the tests, with their expected outputs, and may be used again. The
// methods W, Wp and HSI make each test as it is asked for. The steps of one test
// are overwritten by the next: clone those that you keep.
func (r *Result) Tests() iter.Seq[models.SequenceTest] {
	return func(yield func(models.SequenceTest) bool) {
		if r.tests == nil {
			return
		}
		var steps []models.Step
		for test := range r.tests {
			if steps = r.subject.appendSteps(steps[:0], test); !yield(models.SequenceTest{Steps: steps}) {
				return
			}
		}
	}
}

// Generate makes a suite for a network, which may be a single machine. One that
// would be too large is refused with a [*SizeError].
func Generate(ctx context.Context, n *models.Network, options Options) (Result, error) {
	options.Method = cmp.Or(options.Method, Best)
	if err := options.check(n); err != nil {
		return Result{}, err
	}
	result := Result{Verdict: Generated, Stats: solver.Stats{Engine: solver.Explicit}}
	err := result.generate(ctx, n, options)
	if race.Stopped(ctx, err) {
		return Result{Verdict: Unknown, Stats: result.Stats}, nil
	} else if err != nil {
		return Result{}, err
	}
	return result, nil
}

func (r *Result) generate(ctx context.Context, n *models.Network, options Options) (err error) {
	if err := r.compose(ctx, n, options); err != nil {
		return err
	}
	if options.Method == Tour {
		var tests []word
		tests, err = tour(ctx, r.subject.table, options.limit())
		r.store(tests)
	} else {
		err = r.derive(ctx, options)
	}
	if err != nil {
		return err
	}
	if err := r.subject.replay(ctx); err != nil {
		return err
	}
	r.FullSize, r.Guarantee = r.Size, r.guarantee(n, options)
	// A lone machine has no context that could make a test needless.
	if options.Component != "" && len(n.Machines()) > 1 {
		return r.reduce(ctx, n, options, maxBatchSymbols)
	}
	return nil
}

func (r *Result) compose(ctx context.Context, n *models.Network, options Options) error {
	// A machine that has been read already fits in memory.
	settings := compose.Options{Settings: options.Settings, Time: options.Time, MaxTransitions: compose.DefaultMaxTransitions + len(n.Machine(0).Rules())}
	composed, err := compose.Network(ctx, n, settings)
	switch {
	case err != nil:
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case composed.Machine == nil:
		return fmt.Errorf("the network livelocks after %s, and the rest of it could not be composed", models.FormatInputs(composed.Steps))
	}
	r.Time, r.Inexact, r.Livelock, r.States, r.Stats = composed.Time, composed.Inexact, composed.Steps, composed.Machine.StateCount(), composed.Stats
	if options.Method == Tour {
		r.subject, err = transitionsOf(&composed)
	} else {
		r.subject, err = abstractionOf(ctx, n, &composed, settings)
	}
	return err
}

func (r *Result) store(tests []word) {
	r.tests, r.Size = slices.Values(tests), Size{}
	for _, test := range tests {
		r.Size.add(test)
	}
}
