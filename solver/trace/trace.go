// Package trace judges what was observed of a system behind queues.
package trace

import (
	"context"
	"fmt"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/race"
)

// Verdict is the judgement on a word. Its first prefix that is an exception
// trace, or that the specification cannot show, decides.
type Verdict string

// The verdicts.
const (
	Allowed   Verdict = "allowed"
	Exception Verdict = "exception" // the system may have read an unspecified input
	Forbidden Verdict = "forbidden"
	Unknown   Verdict = "unknown"
)

// Options are the options of [Word] and [NewJudge].
type Options struct {
	solver.Settings
	// Start lists the states that the word may begin in; nil means the initial ones.
	Start []models.State
}

func (o Options) start(spec *models.LTS) []models.State {
	if len(o.Start) == 0 {
		return spec.Initial()
	}
	return o.Start
}

// Result is the judgement with its evidence.
type Result struct {
	Verdict Verdict
	// At is the length of the deciding prefix; for an allowed word, its whole length.
	At int
	// ExceptionTrace says whether the whole word is in etraces, or in estraces if
	// it has a delta.
	ExceptionTrace bool
	// Expected lists what could be seen in place of a forbidden action, or after
	// an allowed word.
	Expected []models.Action
	// Observed is the deciding prefix. Of a long one it is the last few hundred
	// actions, after the inputs that were then still unread.
	Observed models.Word
	// Run is a run behind Observed. For an exception it ends in the trap; for a
	// forbidden word it explains all but the last action.
	Run   models.Run
	Stats solver.Stats
}

// decision is what an engine finds.
type decision struct {
	verdict        Verdict
	at             int
	exceptionTrace bool
}

// Word judges a word of inputs, outputs and [models.Delta] against Q(Comp(spec)).
func Word(ctx context.Context, spec *models.LTS, word models.Word, options Options) (Result, error) {
	judge, err := NewJudge(spec, options)
	if err != nil {
		return Result{}, err
	}
	for i, a := range word {
		if err := CheckAction(spec, a); err != nil {
			return Result{}, fmt.Errorf("action %d of the word: %w", i+1, err)
		}
	}
	follow := func(ctx context.Context) error {
		for _, a := range word[judge.length:] {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			judge.Add(a)
		}
		return nil
	}
	decided, stats, err := race.Run(ctx, options.Settings,
		func(ctx context.Context, _ *solver.Stats) (decision, error) {
			err := follow(ctx)
			return judge.decision(), err
		},
		func(ctx context.Context, stats *solver.Stats) (decision, error) {
			return judgeBySAT(ctx, spec, word, options, stats)
		})
	if err == nil {
		err = follow(ctx) // the evidence comes from the step function, whichever engine decided
	}
	if race.Stopped(ctx, err) {
		return Result{Verdict: Unknown, Stats: stats}, nil
	} else if err != nil {
		return Result{}, err
	}
	if replayed := judge.decision(); replayed != decided {
		return Result{}, fmt.Errorf("%w: the %s engine says %v, and the replay %v", solver.ErrInternal, stats.Engine, decided, replayed)
	}
	result, err := judge.Result(ctx)
	if race.Stopped(ctx, err) {
		result.Verdict, err = Unknown, nil
	}
	result.Stats = stats
	return result, err
}

// CheckAction returns an error unless a tester of spec can send or see the action.
func CheckAction(spec *models.LTS, a models.Action) error {
	_, known := spec.Label(a)
	switch {
	case a == models.Delta, known && (a.Kind == models.Input || a.Kind == models.Output):
		return nil
	case a == models.Tau:
		return fmt.Errorf("%v is internal, and cannot be observed", a)
	case a.Kind == models.Plain:
		return fmt.Errorf("%q has no direction: write an input as %v and an output as %v", a.Name, models.In(a.Name), models.Out(a.Name))
	}
	const shown = 12
	var others models.Word
	for _, l := range spec.Labels(a.Kind) {
		others = append(others, spec.Action(l))
	}
	hint := "it has " + others[:min(len(others), shown)].String()
	if len(others) == 0 {
		hint = "it has none of that direction"
	} else if len(others) > shown {
		hint += " and more"
	}
	return fmt.Errorf("%q is not an action of the model (%s)", a, hint)
}
