package conform

import (
	"context"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/delayed"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// checkIoco searches the suspension traces of both models for an output, or a
// delta, that only the implementation has.
func checkIoco(ctx context.Context, impl, spec *models.LTS, options Options) (Result, error) {
	var inputs []models.Action
	for _, l := range spec.Labels(models.Input) {
		inputs = append(inputs, spec.Action(l))
	}
	if err := delayed.CheckCompletion(impl.StateCount()*len(inputs) - len(impl.Transitions())); err != nil {
		return Result{}, err
	}
	outcome, err := subsets.Search(ctx, subsets.Query{
		Left: suspended(impl, inputs), Right: subsets.New(suspended(spec, nil)),
		Excused:    func(a models.Action) bool { return a.Kind == models.Input },
		MaxActions: options.MaxActions, Settings: options.Settings,
	})
	result := Result{Cleared: -1, Stats: solver.Stats{Engine: solver.Explicit, Nodes: outcome.Nodes}}
	switch {
	case err != nil:
	case outcome.Found:
		result.Verdict, result.Counterexample = Fails, outcome.Word
		err = replayIoco(impl, spec, outcome.Word)
	case outcome.Exhausted && (!options.BoundedOnly || options.MaxActions == solver.NoBound):
		result.Verdict, result.Proof = Holds, Exhausted
	default:
		result.Verdict, result.Cleared = HoldsToBound, options.MaxActions.Or(0)
	}
	return result, err
}

// suspended adds a loop on delta to each stable state, and a loop on each of the
// given inputs that a state lacks.
func suspended(m *models.LTS, inputs []models.Action) *models.LTS {
	b := m.Edit()
	delta := b.Label(models.Delta)
	var labels []models.Label
	for _, a := range inputs {
		labels = append(labels, b.Label(a))
	}
	for s := range models.State(m.StateCount()) {
		if delayed.Stable(m, s) {
			b.Add(s, delta, s)
		}
		for _, l := range labels {
			if len(m.On(s, l)) == 0 {
				b.Add(s, l, s)
			}
		}
	}
	return b.Build()
}

func replayIoco(impl, spec *models.LTS, word models.Word) error {
	last := len(word) - 1
	if word[last].Kind == models.Input || followSuspension(impl, word, true) != len(word) || followSuspension(spec, word, false) != last {
		return fmt.Errorf("%w: the counterexample to ioco, %v, fails its replay", solver.ErrInternal, word)
	}
	return nil
}

// followSuspension gives the length of the longest prefix that is a suspension
// trace of m. A receptive model stays where it is on an input that it lacks.
func followSuspension(m *models.LTS, word models.Word, receptive bool) int {
	met := make([]int, m.StateCount()) // the last step at which each state was met, from 1
	states := slices.Clone(m.Initial())
	for i, a := range word {
		var next []models.State
		for len(states) > 0 {
			s := states[len(states)-1]
			if states = states[:len(states)-1]; met[s] > i {
				continue
			}
			met[s] = i + 1
			before := len(next)
			for _, t := range m.From(s) {
				switch m.Action(t.Label) {
				case models.Tau:
					states = append(states, t.To)
				case a:
					next = append(next, t.To)
				}
			}
			if a == models.Delta && delayed.Stable(m, s) || receptive && a.Kind == models.Input && len(next) == before {
				next = append(next, s)
			}
		}
		if states = next; len(states) == 0 {
			return i
		}
	}
	return len(word)
}
