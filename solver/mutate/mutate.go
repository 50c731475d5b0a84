// Package mutate tells which faults of one component can be seen through the rest
// of its network, and builds or scores a suite that kills them: single faults with
// [Faults], and the mutants of a mutation machine with [Domain].
//
// A test kills a mutant if the specification defines it and the observations differ:
// in an output, in a delay, or because the mutant livelocks or has no transition.
// Neither question builds the composed machine.
package mutate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/distinguish"
)

// Verdict says how good the suite is.
type Verdict string

// The verdicts.
const (
	Complete        Verdict = "complete"          // it kills every mutant that any test kills
	CompleteToBound Verdict = "complete-to-bound" // it kills every mutant that a test within the bound kills
	Incomplete      Verdict = "incomplete"        // a given suite misses one
	Unknown         Verdict = "unknown"
)

// Options are the settings of both questions.
type Options struct {
	solver.Settings
	// MaxInputs bounds each new test. With [solver.NoBound] tests are as long as they
	// need to be, except that BoundedOnly implies [distinguish.DefaultMaxInputs].
	MaxInputs solver.Bound
	// Time is dense unless it is [models.TickTime].
	Time models.TimeDomain
	// Suite, unless it is nil, is scored. Only its inputs and waits count.
	Suite []models.SequenceTest
	// Extend makes [Domain] go on when Suite is incomplete, and add what it lacks.
	// [Faults] always does.
	Extend bool
}

// Result is what the answers to both questions have in common.
type Result struct {
	Verdict Verdict
	// Tests are the given tests, if any, followed by the new ones, all with the
	// specification's outputs.
	Tests []models.SequenceTest
	// Truncated lists the given tests that were cut where the specification stops
	// defining them, and Corrected those that expected something else than it does.
	Truncated, Corrected []int
	// Bound is the number of inputs up to which the mutants that are neither killed nor
	// proved unkillable were searched, or [solver.NoBound] if there are none.
	Bound solver.Bound
	Stats solver.Stats
}

// question is what both questions know before they start.
type question struct {
	Options
	spec      *models.Network
	component models.Component
}

// begin checks the options and starts the result with the given tests.
func begin(spec *models.Network, c models.Component, options Options) (question, Result, error) {
	if options.BoundedOnly {
		options.MaxInputs = solver.AtMost(options.MaxInputs.Or(distinguish.DefaultMaxInputs))
	}
	q, result := question{options, spec, c}, Result{Verdict: Unknown}
	if c < 0 || int(c) >= len(spec.Machines()) {
		return q, result, fmt.Errorf("the network has no component number %d", c)
	}
	for i, test := range options.Suite {
		if err := q.checkInputs(test); err != nil {
			return q, result, fmt.Errorf("%w: test %d: %w", ErrSuite, i+1, err)
		}
		steps := spec.Run(test.Steps)
		if last := len(steps) - 1; last >= 0 && steps[last].Outcome != "" {
			steps, result.Truncated = steps[:last], append(result.Truncated, i)
		}
		if !slices.EqualFunc(steps, test.Steps[:len(steps)], func(is, said models.Step) bool { return said.Output == "" || is.LooksLike(said) }) {
			result.Corrected = append(result.Corrected, i)
		}
		result.Tests = append(result.Tests, models.SequenceTest{Steps: steps})
	}
	return q, result, nil
}

// ErrSuite is wrapped by the error for a given suite that cannot be applied.
var ErrSuite = errors.New("the suite does not fit the network")

func (q question) checkInputs(test models.SequenceTest) error {
	for _, step := range test.Steps {
		if _, known := q.spec.Input(step.Input); !known {
			return fmt.Errorf("%s is not an external input", models.Quote(step.Input))
		}
		if q.Time == models.TickTime && !step.Wait.IsWhole() {
			return fmt.Errorf("the wait %v is no whole number of ticks", step.Wait)
		}
	}
	return nil
}

// replay makes sure, on the network's own step function, that some inputs kill a mutant.
func (q question) replay(mutant *models.Network, steps []models.Step) error {
	if q.spec.FirstDifference(mutant, steps) < 0 {
		return fmt.Errorf("%w: the test %v does not kill its mutant", solver.ErrInternal, steps)
	}
	return nil
}
