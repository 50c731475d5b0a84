package intersect_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/intersect"
)

var engines = []solver.Engine{solver.Explicit, solver.SAT}

func accepting(m *models.LTS, states ...models.State) *models.LTS {
	b := m.Edit()
	for _, s := range states {
		b.MarkFinal(s)
	}
	return b.Build()
}

// draw gives a question about alternating automata, unmixed ones, or neither.
func draw(seed int) (model, property *models.LTS, options intersect.Options) {
	r := testmodel.Rand(seed)
	shape := testmodel.Shape{MaxStates: 6, Actions: []string{"?a", "?b", "!x", "!y", "tau"}, Cycles: seed%4 == 2}
	switch seed % 4 {
	case 0:
		model, property = testmodel.Alternating(r, 3), testmodel.Alternating(r, 4)
	case 1:
		model, property = testmodel.Unmixed(r, 3+r.IntN(4)), testmodel.Unmixed(r, 6+r.IntN(4))
	default:
		model, property = testmodel.LTS(r, shape), testmodel.LTS(r, shape)
	}
	options.Language = []queue.Language{queue.Async, queue.AsyncPartial, queue.AsyncQuiescent}[r.IntN(3)]
	options.DelayProperty = r.IntN(2) == 0
	return model, accepting(property, models.State(property.StateCount()-1)), options
}

func find(t *testing.T, model, property *models.LTS, options intersect.Options, engine solver.Engine, bound solver.Bound, boundedOnly bool) (result intersect.Result, length int) {
	t.Helper()
	options.Settings, options.MaxActions = solver.Settings{Engine: engine, BoundedOnly: boundedOnly}, bound
	result, err := intersect.Find(t.Context(), model, property, options)
	if err != nil {
		t.Fatalf("%+v: %v\n%s\n%s", options, err, testmodel.Dump(model), testmodel.Dump(property))
	}
	if result.Verdict != intersect.Found {
		return result, -1
	}
	return result, len(result.Witness)
}

func TestEnginesAgainstLiteralRewriting(t *testing.T) {
	const bound = 5
	inputs, found := []string{"?a", "?b"}, 0
	for seed := range 900 {
		model, property, options := draw(seed)
		observed := testmodel.Observations(model, inputs, bound, options.Language == queue.AsyncQuiescent)
		if options.Language == queue.AsyncPartial {
			observed = observed.Partial(inputs, bound)
		}
		accepted := testmodel.Paths(property, nil, bound, property.IsFinal)
		if options.DelayProperty {
			accepted = accepted.Delayed()
		}
		want := observed.Shortest(func(word string) bool { return accepted[word] })
		for i := range 4 {
			got, length := find(t, model, property, options, engines[i%2], bound, i < 2)
			if word := testmodel.Spell(got.Witness); length != want || want >= 0 && (!observed[word] || !accepted[word]) {
				t.Fatalf("seed %d, run %d, %+v: got %+v, want length %d\n%s\n%s", seed, i, options, got, want, testmodel.Dump(model), testmodel.Dump(property))
			}
		}
		if want > 1 {
			found++
		}
	}
	if found < 150 {
		t.Errorf("only %d questions have a witness of some length", found)
	}
}

func TestNoWitnessHidesBehindAProof(t *testing.T) {
	const deep = 12
	proofs := map[intersect.Proof]int{}
	for seed := range 1000 {
		model, property, options := draw(seed)
		proved, _ := find(t, model, property, options, engines[seed/4%2], solver.AtMost(0), false)
		_, explicit := find(t, model, property, options, solver.Explicit, deep, true)
		_, sat := find(t, model, property, options, solver.SAT, deep, true)
		if explicit != sat || proved.Verdict == intersect.Empty && sat >= 0 || 0 < proved.Longer && proved.Longer <= deep && proved.Longer != sat {
			t.Fatalf("seed %d, %+v: proof %+v, explicit %d, SAT %d\n%s\n%s", seed, options, proved, explicit, sat, testmodel.Dump(model), testmodel.Dump(property))
		}
		proofs[proved.Proof]++
	}
	for _, proof := range []intersect.Proof{intersect.Exhausted, intersect.Alternating, intersect.Regular} {
		if proofs[proof] < 10 {
			t.Errorf("proof %s was hardly tested: %v", proof, proofs)
		}
	}
}

func TestBadQuestionsAndStoppedSearches(t *testing.T) {
	m := testmodel.Parse("0 !x 1, 1 ?a 0")
	if _, err := intersect.Find(t.Context(), m, m, intersect.Options{}); !errors.Is(err, intersect.ErrNoFinalState) {
		t.Errorf("no final state: %v", err)
	}
	if _, err := intersect.Find(t.Context(), testmodel.Parse("0 a 0"), accepting(m, 1), intersect.Options{}); err == nil {
		t.Error("an undirected action was accepted")
	}
	if _, err := intersect.Find(t.Context(), m, accepting(m, 1), intersect.Options{Language: "sync"}); err == nil {
		t.Error("an unknown language was accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, engine := range slices.Concat(engines, []solver.Engine{solver.Auto}) {
		got, err := intersect.Find(ctx, m, accepting(m, 1), intersect.Options{Settings: solver.Settings{Engine: engine}, MaxActions: 5})
		if err != nil || got.Verdict != intersect.Unknown {
			t.Errorf("%s: %+v, %v", engine, got, err)
		}
	}
}
