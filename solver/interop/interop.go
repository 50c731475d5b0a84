// Package interop generates interoperability test suites from a composite machine
// (Lin, Zhao and Qu). A test's projection is its sequence of interoperating
// transitions, and tests with one projection find the same faults.
package interop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/race"
)

// Criterion says what a suite must cover.
type Criterion string

// The criteria.
const (
	// Exhaustive has every maximal acyclic path and every simple cycle.
	Exhaustive Criterion = "exhaustive"
	// Complete has those of them with an interoperating transition.
	Complete Criterion = "complete"
	// Minimal covers the projections of those, and no two tests share one. It is
	// also the zero value's meaning.
	Minimal Criterion = "minimal"
	// Transitions passes each interoperating transition at least once.
	Transitions Criterion = "transitions"
)

// Criteria lists the criteria, from the most demanding.
func Criteria() []Criterion { return []Criterion{Exhaustive, Complete, Minimal, Transitions} }

// Verdict is the answer in one word.
type Verdict string

// The verdicts.
const (
	Generated Verdict = "generated"
	Unknown   Verdict = "unknown" // the context ended first
)

// The default limits. A step takes 50 to 150 bytes of JSON.
const (
	DefaultMaxTests   uint64 = 5_000_000
	DefaultMaxSymbols uint64 = 100_000_000
)

// Options tune [Generate].
type Options struct {
	solver.Settings
	Criterion Criterion
	// DropPrefixes leaves out each test that is a prefix of another. For [Minimal],
	// which judges a test by its projection, projections are compared.
	DropPrefixes bool
	// MaxTests and MaxSymbols limit the suite; 0 means the default.
	MaxTests, MaxSymbols uint64
}

// Size is how large the suite for a criterion is.
type Size struct {
	Criterion Criterion `json:"criterion"`
	Tests     uint64    `json:"test_count"`
	Symbols   uint64    `json:"symbol_count"` // steps, of one input each, over all tests
	// Exact is false if counting was cut short, and the numbers are lower bounds.
	Exact bool `json:"exact"`
}

// ErrTooLarge is wrapped by the error for a suite beyond the limits.
var ErrTooLarge = errors.New("the suite is too large")

var (
	errTooManyCycles = fmt.Errorf("%w: its cycles are too many to combine within the limit on steps", ErrTooLarge)
	errEnough        = errors.New("no more tests are wanted")
)

// Result is the answer of [Generate].
type Result struct {
	Verdict Verdict
	// Size is that of this suite, and Sizes has one for each of [Criteria].
	Size  Size
	Sizes []Size
	// The numbers of reachable states and transitions.
	States, Local, Interoperating int
	Stats                         solver.Stats

	tests iter.Seq[models.SequenceTest]
}

// Tests yields the tests in the same order every time, or none unless the verdict
// is [Generated]. The steps of one test are overwritten by the next: clone those
// that you keep.
func (r *Result) Tests() iter.Seq[models.SequenceTest] {
	if r.tests == nil {
		return func(func(models.SequenceTest) bool) {}
	}
	return r.tests
}

// Generate sizes the suite for each criterion, and replays the one asked for. If
// that is beyond the limits, the error wraps [ErrTooLarge], and the result has
// the sizes but no verdict.
func Generate(ctx context.Context, composite *Composite, options Options) (Result, error) {
	options.Criterion = cmp.Or(options.Criterion, Minimal)
	options.MaxTests, options.MaxSymbols = cmp.Or(options.MaxTests, DefaultMaxTests), cmp.Or(options.MaxSymbols, DefaultMaxSymbols)
	if !slices.Contains(Criteria(), options.Criterion) {
		return Result{}, fmt.Errorf("unknown criterion %q: choose from %v", options.Criterion, Criteria())
	}
	g := newDigraph(composite.Machine)
	result := Result{States: len(g.states), Stats: solver.Stats{Engine: solver.Explicit}}
	for _, e := range g.out.edges {
		if g.isBlack(e) {
			result.Interoperating++
		}
	}
	result.Local = len(g.out.edges) - result.Interoperating
	counter := newCounter(g)
	var chosen *suite
	var refusal error
	for _, criterion := range Criteria() {
		s := &suite{graph: g, options: options, Size: Size{Criterion: criterion}}
		work := &effort{ctx: ctx}
		err := s.measure(counter, composite.Machine, work)
		result.Sizes, result.Stats.Nodes = append(result.Sizes, s.Size), result.Stats.Nodes+work.spent
		switch {
		case race.Stopped(ctx, err):
			result.Verdict = Unknown
			return result, nil
		case errors.Is(err, solver.ErrInternal):
			return Result{}, err
		case criterion == options.Criterion:
			result.Size, chosen, refusal = s.Size, s, err
		}
	}
	if refusal == nil {
		result.Verdict, result.tests = Generated, chosen.tests(context.WithoutCancel(ctx), composite)
	}
	return result, refusal
}
