package queue

import (
	"context"
	"fmt"

	"github.com/keyhole/keyhole/models"
)

// Language is one of the sets of observations in Hierons' "Implementation relations
// for testing through asynchronous channels". Each is taken of the model as
// [CompleteWithSink] leaves it.
type Language string

// The languages.
const (
	// Async is Tr: the model's traces with outputs delayed.
	Async Language = "async"
	// AsyncPartial is Tr^p, where messages may still be under way. It equals Tr.
	AsyncPartial Language = "async-partial"
	// AsyncQuiescent is Tr_delta: the traces that end in quiescence, with outputs delayed.
	AsyncQuiescent Language = "async-quiescent"
)

// Check returns an error unless l is one of the three languages.
func (l Language) Check() error {
	if l != Async && l != AsyncPartial && l != AsyncQuiescent {
		return fmt.Errorf("unknown language %q: choose from %s, %s, %s", string(l), Async, AsyncPartial, AsyncQuiescent)
	}
	return nil
}

// SinkName names the state that [CompleteWithSink] adds, with primes if it is taken.
const SinkName = "sink"

// CompleteWithSink makes every state of m accept the inputs among the given actions.
// A missing one leads to a sink that loops on them and emits nothing.
func CompleteWithSink(m *models.LTS, actions []models.Action) *models.LTS {
	b := m.Edit()
	sink := b.FreshState(SinkName)
	done := map[models.Action]bool{}
	for _, a := range actions {
		if a.Kind != models.Input || done[a] {
			continue
		}
		done[a] = true
		input := b.Label(a)
		for s := range sink + 1 {
			if s == sink || len(m.On(s, input)) == 0 {
				b.Add(s, input, sink)
			}
		}
	}
	return b.Build()
}

// Contains reports whether a word of inputs and outputs is in this language of m.
func (l Language) Contains(m *models.LTS, word models.Word) bool {
	if l != AsyncQuiescent {
		// An input that is never read looks just like one that leads to the sink.
		return Implementation(m).Start().Follow(word).Possible()
	}
	return Implementation(CompleteWithSink(m, word)).Start().Follow(word).After(models.Delta).Possible()
}

// Explain finds a run of m that is observed as the word once its outputs are
// delayed, and reports false if the word is not in the language. The run enters
// the sink only if it must. For [AsyncPartial] it leaves those inputs unread instead.
func (l Language) Explain(ctx context.Context, m *models.LTS, word models.Word) (models.Run, bool, error) {
	observed := word
	if l == AsyncQuiescent {
		observed = append(word[:len(word):len(word)], models.Delta)
	}
	run, found, err := Implementation(m).Start().Explain(ctx, observed)
	if err != nil || found && len(run.Word()) == len(word) || l == AsyncPartial || l == Async && !found {
		return run, found, err
	}
	return Implementation(CompleteWithSink(m, word)).Start().Explain(ctx, observed)
}
