// Package intersect asks whether a model, observed through FIFO channels, can show
// a word of a property automaton. That is undecidable (Hierons' Theorems 5.2 and
// 5.3), so the answer is a shortest witness, a proof, or an assurance up to a bound.
package intersect

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/delayed"
	"github.com/keyhole/keyhole/solver/internal/race"
)

// Verdict is the answer in one word.
type Verdict string

// The verdicts.
const (
	Empty        Verdict = "empty"          // no word of any length is in both
	EmptyToBound Verdict = "empty-to-bound" // no word of at most [Result.Cleared] actions is
	Found        Verdict = "found"
	Unknown      Verdict = "unknown" // the context ended first
)

// Proof names the reason why an intersection is empty without bound.
type Proof string

// The proofs.
const (
	// Exhausted says that the search ran out of new states.
	Exhausted Proof = delayed.Exhausted
	// Alternating says that inputs and outputs take turns in both automata, and that
	// they share no word without delay (Hierons' Proposition 5.3).
	Alternating Proof = "alternating"
	// Regular says that no cycle that is delayed mixes inputs and outputs, so that
	// finite automata have all the observations (Hierons' Proposition 5.2).
	Regular Proof = "regular"
)

// DefaultMaxActions is the least length up to which words are tried, if no bound is given.
const DefaultMaxActions = 32

// ErrNoFinalState says that a property automaton accepts nothing by construction.
var ErrNoFinalState = errors.New("the property has no final state")

// Options tune [Find].
type Options struct {
	solver.Settings
	// MaxActions bounds the witness.
	MaxActions solver.Bound
	// Language is the model's set of observations; empty means [queue.Async].
	Language queue.Language
	// DelayProperty intersects with Tr(P), in which the property's outputs may be
	// delayed too, and not with L(P).
	DelayProperty bool
}

// Result is the answer of [Find].
type Result struct {
	Verdict Verdict
	// Witness is a shortest word of the intersection, if one was found.
	Witness models.Word
	// Run is what the model does while Witness is observed, and PropertyRun is the
	// path to a final state that the property takes.
	Run, PropertyRun models.Run
	Proof            Proof
	// Cleared is the length up to which there is no witness, if the verdict is
	// [EmptyToBound] or [Unknown]. It is -1 if nothing is settled.
	Cleared int
	// Longer, if positive, is the length of a witness that is known to lie beyond
	// the given bound.
	Longer int
	Stats  solver.Stats
}

// question has both automata on one alphabet, with the model completed.
type question struct {
	pair
	alternate bool
	options   Options
	stats     solver.Stats
}

// Find looks for a shortest observation of the model that the property accepts. The
// model is first made to accept the inputs of both; the property is left as it is.
func Find(ctx context.Context, model, property *models.LTS, options Options) (Result, error) {
	options.Language = cmp.Or(options.Language, queue.Async)
	q, err := newQuestion(model, property, options)
	if err != nil {
		return Result{}, err
	}
	found, err := q.decide(ctx)
	var run models.Run
	var accepted bool
	if err == nil && found.Word != nil {
		run, accepted, err = options.Language.Explain(ctx, model, found.Word)
	}
	result := Result{Stats: q.stats}
	switch {
	case race.Stopped(ctx, err):
		result.Verdict, result.Cleared = Unknown, found.Clear
	case err != nil:
		return Result{}, err
	case found.Proof != "":
		result.Verdict, result.Proof = Empty, Proof(found.Proof)
	case found.Word == nil:
		result.Verdict, result.Cleared = EmptyToBound, found.Clear
	default:
		path, accepting := acceptingRun(property, found.Word, options.DelayProperty)
		if !accepted || !accepting {
			return Result{}, fmt.Errorf("%w: the witness %v fails its replay", solver.ErrInternal, found.Word)
		}
		if length := len(found.Word); length > options.MaxActions.Or(length) {
			result.Verdict, result.Cleared, result.Longer = EmptyToBound, options.MaxActions.Or(0), length
		} else {
			result.Verdict, result.Witness, result.Run, result.PropertyRun = Found, found.Word, run, path
		}
	}
	return result, nil
}

func newQuestion(model, property *models.LTS, options Options) (*question, error) {
	if err := options.Language.Check(); err != nil {
		return nil, err
	}
	if err := model.CheckDirected(); err != nil {
		return nil, fmt.Errorf("in the model, %w", err)
	}
	if err := property.CheckDirected(); err != nil {
		return nil, fmt.Errorf("in the property, %w", err)
	}
	if len(property.Final()) == 0 {
		return nil, ErrNoFinalState
	}
	alphabet := delayed.Union(model, property)
	completed, err := alphabet.Completed(model, options.Language == queue.AsyncQuiescent)
	if err != nil {
		return nil, err
	}
	relabelled := alphabet.Copy(property)
	for _, s := range property.Final() {
		relabelled.MarkFinal(s)
	}
	q := &question{options: options, alternate: model.Alternating() && property.Alternating()}
	q.pair = pair{[2]*models.LTS{trimmed(completed), trimmed(relabelled.Build())}, [2]bool{true, options.DelayProperty}}
	return q, nil
}

func (q *question) decide(ctx context.Context) (delayed.Finding, error) {
	return delayed.Plan{
		Settings: q.options.Settings, MaxActions: q.options.MaxActions, Bound: q.options.MaxActions.Or(DefaultMaxActions),
		Explicit: func(ctx context.Context, bound int, maxWork delayed.Work, stats *solver.Stats) (delayed.Finding, error) {
			return q.search(ctx, limits{min(bound, endless), maxWork}, q.options.Settings, stats)
		},
		SAT: q.solve, Proofs: []delayed.Attempt{q.alternating, q.regular},
	}.Run(ctx, &q.stats)
}
