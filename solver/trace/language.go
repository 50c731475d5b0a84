package trace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/delayed"
	"github.com/keyhole/keyhole/solver/internal/race"
)

// MemberOptions are the options of [Member].
type MemberOptions struct {
	solver.Settings
	// Language is the model's set of observations; empty means [queue.Async].
	Language queue.Language
}

// Member decides whether a word of inputs and outputs is in one of Hierons' languages
// of the model. The verdict is never [Exception], since a missing input leads to a sink.
//
// A word is [Forbidden] at its first prefix outside Tr. If there is none, it can still
// be outside Tr_delta; then Unfinished is set, and Expected lists what must follow.
func Member(ctx context.Context, model *models.LTS, word models.Word, options MemberOptions) (MemberResult, error) {
	language := cmp.Or(options.Language, queue.Async)
	if err := language.Check(); err != nil {
		return MemberResult{}, err
	}
	if at := slices.Index(word, models.Delta); at >= 0 {
		return MemberResult{}, fmt.Errorf("action %d is delta, which is in no word of language %s; %s asks for silence after the word", at+1, language, queue.AsyncQuiescent)
	}
	for i, a := range word {
		if err := CheckAction(model, a); err != nil {
			return MemberResult{}, fmt.Errorf("action %d of the word: %w", i+1, err)
		}
	}
	inputs := map[models.Action]bool{}
	for _, a := range word.Only(models.Input) {
		inputs[a] = true
	}
	if err := delayed.CheckCompletion(model.StateCount()*len(inputs) - len(model.Transitions())); err != nil {
		return MemberResult{}, err
	}
	observed := word
	if language == queue.AsyncQuiescent {
		observed = append(slices.Clip(word), models.Delta)
	}
	// A model that accepts every input has just these languages between two queues.
	result, err := Word(ctx, queue.CompleteWithSink(model, word), observed, Options{Settings: options.Settings})
	if err != nil || result.Verdict == Unknown {
		return MemberResult{Result: result}, err
	}
	m := MemberResult{Result: result, Unfinished: result.Verdict == Forbidden && result.At > len(word)}
	m.Expected = models.Word(m.Expected).Only(models.Output)
	if m.At > len(word) {
		m.At, m.Observed = len(word), m.Observed[:len(m.Observed)-1]
	}
	if len(m.Observed) == m.At {
		err = m.explain(ctx, model, language)
	}
	if race.Stopped(ctx, err) {
		return MemberResult{Result: Result{Verdict: Unknown, Stats: m.Stats}}, nil
	}
	return m, err
}

// MemberResult is the answer of [Member].
type MemberResult struct {
	Result
	// Unfinished says that the word is in Tr, but no run behind it ends in quiescence.
	Unfinished bool
}

// explain replaces the run by one that enters the sink only if it must, unless the context ends.
func (m *MemberResult) explain(ctx context.Context, model *models.LTS, language queue.Language) (err error) {
	shown := m.Observed
	if m.Verdict == Forbidden {
		if language = queue.AsyncPartial; !m.Unfinished {
			shown = shown[:len(shown)-1]
		}
	}
	m.Run, _, err = language.Explain(ctx, model, shown)
	return err
}
