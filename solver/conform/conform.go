// Package conform decides whether an implementation conforms to a specification,
// synchronously or through queues. The answer is a shortest counterexample, a
// proof, or an assurance up to a bound.
package conform

import (
	"context"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/race"
)

// Verdict is the answer in one word.
type Verdict string

// The verdicts.
const (
	Holds        Verdict = "holds"          // for words of every length
	HoldsToBound Verdict = "holds-to-bound" // for words of at most [Result.Cleared] actions
	Fails        Verdict = "fails"
	Unknown      Verdict = "unknown" // the context ended first
)

// Proof names the reason why a relation holds without bound.
type Proof string

// The proofs.
const (
	// Exhausted says that the search ran out of new states.
	Exhausted Proof = "exhausted"
	// TraceInclusion says that the completed models conform with no delay at all.
	TraceInclusion Proof = "trace-inclusion"
	// Alternating says the same of two models in which inputs and outputs take
	// turns, where it is also necessary (Hierons' Proposition 4.4).
	Alternating Proof = "alternating"
	// Regular says that no cycle of the specification mixes inputs and outputs, so
	// that a finite automaton has all its observations (Hierons' Proposition 4.3).
	Regular Proof = "regular"
	// BoundedDelay says that the specification explains every word with only a few
	// blocks of outputs under way at once.
	BoundedDelay Proof = "bounded-delay"
)

// DefaultMaxActions is the least length up to which a relation through queues is
// checked, if no bound is given.
const DefaultMaxActions = 8

// Options tune [Check].
type Options struct {
	solver.Settings
	// MaxActions bounds the counterexample.
	MaxActions solver.Bound
	// BothWays also checks the specification against the implementation.
	BothWays bool
}

// Result is the answer of [Check].
type Result struct {
	Verdict Verdict
	// Counterexample is a shortest word that breaks the relation, if it fails.
	Counterexample models.Word
	// Run is a path that shows the counterexample, where the relation gives one.
	Run models.Run
	// Refusal is the set that is wrongly refused after the counterexample. It is
	// nil if the word itself is the fault.
	Refusal []models.Action
	// Witness is a shortest word that breaks conf, if a [Degradation] or a
	// [Distortion] holds; Run and Refusal then go with it. These two fail with no
	// counterexample if nothing breaks conf.
	Witness models.Word
	// Reversed says that the counterexample is one with the two models swapped.
	Reversed bool
	// Proof says why the relation holds. With [Options.BothWays], ReverseProof
	// says why it holds with the models swapped.
	Proof, ReverseProof Proof
	// Cleared is the length up to which no word breaks the relation, if the verdict
	// is [HoldsToBound] or [Unknown]. It is -1 if nothing is settled.
	Cleared int
	// Longer, if positive, is the length of a counterexample that is known to lie
	// beyond the given bound.
	Longer int
	Stats  solver.Stats
}

// Check decides whether impl conforms to spec. The alphabet is the union of theirs.
func Check(ctx context.Context, impl, spec *models.LTS, relation Relation, options Options) (Result, error) {
	if !slices.Contains(Relations(), relation) {
		return Result{}, fmt.Errorf("unknown relation %q: choose from %v", relation, Relations())
	}
	if relation.Directed() {
		if err := impl.CheckDirected(); err != nil {
			return Result{}, fmt.Errorf("in the implementation, %w", err)
		}
		if err := spec.CheckDirected(); err != nil {
			return Result{}, fmt.Errorf("in the specification, %w", err)
		}
	}
	if !options.BothWays {
		return oneWay(ctx, impl, spec, relation, options)
	}
	if relation.Delayed() && options.MaxActions.Or(0) > DefaultMaxActions {
		// A long search one way must not hide a short counterexample the other way.
		probe := options
		probe.MaxActions = DefaultMaxActions
		if result, err := bothWays(ctx, impl, spec, relation, probe); err != nil || result.Verdict != HoldsToBound {
			return result, err
		}
	}
	return bothWays(ctx, impl, spec, relation, options)
}

func bothWays(ctx context.Context, impl, spec *models.LTS, relation Relation, options Options) (Result, error) {
	forward, err := oneWay(ctx, impl, spec, relation, options)
	if err != nil || forward.Verdict == Fails && len(forward.Counterexample) == 0 {
		return forward, err
	}
	if forward.Verdict == Fails {
		options.MaxActions = solver.AtMost(len(forward.Counterexample) - 1) // only a shorter word could replace it
	}
	reverse, err := oneWay(ctx, spec, impl, relation, options)
	return join(forward, reverse), err
}

// oneWay hands the question to the procedure for its relation. One that is
// stopped returns the context's cause, with Cleared and Stats set.
func oneWay(ctx context.Context, impl, spec *models.LTS, relation Relation, options Options) (result Result, err error) {
	switch {
	case relation.Delayed():
		result, err = checkDelayed(ctx, impl, spec, relation, options)
	case relation == Ioco:
		result, err = checkIoco(ctx, impl, spec, options)
	default:
		result, err = checkRefusals(ctx, impl, spec, relation, options)
	}
	if race.Stopped(ctx, err) {
		return Result{Verdict: Unknown, Cleared: result.Cleared, Stats: result.Stats}, nil
	}
	return result, err
}

// join combines the two directions of an equivalence.
func join(forward, reverse Result) Result {
	var both Result
	switch {
	case reverse.Verdict == Fails:
		both = reverse
		both.Reversed = !reverse.Reversed
	case forward.Verdict == Fails:
		both = forward
	case forward.Verdict == Holds && reverse.Verdict == Holds:
		both = forward
		both.ReverseProof = reverse.Proof
	case forward.Verdict == Holds:
		both = reverse
	case reverse.Verdict == Holds:
		both = forward
	default:
		both = forward
		both.Cleared = min(forward.Cleared, reverse.Cleared)
		if reverse.Verdict == Unknown {
			both.Verdict = Unknown
		}
		if both.Longer == 0 {
			both.Longer = reverse.Longer
		}
	}
	engine := both.Stats.Engine
	both.Stats = forward.Stats
	both.Stats.Add(reverse.Stats)
	both.Stats.Engine = engine
	return both
}
