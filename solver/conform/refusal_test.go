package conform_test

import (
	"context"
	"slices"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/conform"
)

func TestConfFamilyAgainstTheDefinitions(t *testing.T) {
	holding := map[conform.Relation]int{}
	for seed := range 1500 {
		r := testmodel.Rand(seed)
		spec := testmodel.LTS(r, testmodel.Shape{MaxStates: 3 + seed%10, Actions: []string{"a", "b", "!x", "tau", "tau"}[:3+seed%3], Cycles: true})
		impl := testmodel.Variant(r, spec)
		if seed%4 == 0 {
			impl, spec = testmodel.Variant(r, spec), impl
		}
		ours, theirs := testmodel.Exceeds(impl, spec), testmodel.Exceeds(spec, impl)
		for relation, lengths := range map[conform.Relation][]int{
			conform.Trace:       {ours.Trace},
			conform.Conf:        {ours.Refusal},
			conform.Red:         {ours.Refusal, ours.Trace},
			conform.Ext:         {ours.Refusal, theirs.Trace},
			conform.Improvement: {ours.Refusal, ours.Trace, theirs.Trace},
			conform.Te:          {ours.Refusal, ours.Trace, theirs.Refusal, theirs.Trace},
			conform.Degradation: {ours.Trace, theirs.Refusal, theirs.Trace},
			conform.Distortion:  {ours.Trace, theirs.Trace},
		} {
			got, err := conform.Check(t.Context(), impl, spec, relation, conform.Options{})
			faulty := relation == conform.Degradation || relation == conform.Distortion
			var right bool
			switch lengths = slices.DeleteFunc(lengths, func(n int) bool { return n < 0 }); {
			case len(lengths) > 0:
				right = got.Verdict == conform.Fails && len(got.Counterexample) == slices.Min(lengths) && isFailure(impl, spec, got.Counterexample, got)
			case faulty && ours.Refusal < 0:
				right = got.Verdict == conform.Fails && got.Counterexample == nil
			default:
				holding[relation]++
				right = got.Verdict == conform.Holds && (!faulty || len(got.Witness) == ours.Refusal && isFailure(impl, spec, got.Witness, got))
			}
			if err != nil || !right {
				t.Fatalf("seed %d, %s: %+v, %v\n%s\n%s", seed, relation, got, err, testmodel.Dump(impl), testmodel.Dump(spec))
			}
		}
	}
	if len(holding) != 8 {
		t.Errorf("some relation never holds: %v", holding)
	}
}

// isFailure wants the word and a minimal refusal to be possible on one side only.
func isFailure(impl, spec *models.LTS, word models.Word, got conform.Result) bool {
	if got.Reversed {
		impl, spec = spec, impl
	}
	refuses := func(m *models.LTS, set []models.Action) bool {
		return testmodel.MayRefuse(m, testmodel.Successors(m, m.Initial(), word...), set)
	}
	for i := range got.Refusal {
		if !refuses(spec, slices.Delete(slices.Clone(got.Refusal), i, i+1)) {
			return false
		}
	}
	return word != nil && slices.Equal(got.Run.Word(), word) && refuses(impl, got.Refusal) && !refuses(spec, got.Refusal)
}

func TestConfFamilyCorners(t *testing.T) {
	const late = "0 a 1, 1 a 2, 2 b 3"
	for _, c := range []struct {
		name, impl, spec string
		relation         conform.Relation
		bound            solver.Bound
		want             conform.Verdict
	}{
		{"a state offers what follows tau", "0 tau 1, 1 a 2", "0 a 1", conform.Te, solver.NoBound, conform.Holds},
		{"a cycle of tau offers all its exits", "0 tau 1, 1 tau 0, 0 a 2, 1 b 2", "0 a 1, 0 b 1", conform.Te, solver.NoBound, conform.Holds},
		{"a cycle of tau with no exit is a deadlock", "0 a 2, 0 tau 1, 1 tau 1", "0 a 1", conform.Conf, solver.NoBound, conform.Fails},
		// After a the set is {1} and after b it is {1, 2}: only the larger judges c.
		{"antichains would miss this", "0 a 1, 0 b 1, 1 c 2", "0 a 1, 0 b 1, 0 b 2, 2 c 3, 3 d 4", conform.Conf, solver.NoBound, conform.Fails},
		{"a refusal beyond the bound", "0 a 1, 1 a 2", late, conform.Red, 1, conform.HoldsToBound},
		{"a refusal at the bound", "0 a 1, 1 a 2", late, conform.Red, 2, conform.Fails},
		{"a degradation beyond the bound", late + ", 2 tau 3", late, conform.Degradation, 1, conform.HoldsToBound},
	} {
		got, err := conform.Check(t.Context(), testmodel.Parse(c.impl), testmodel.Parse(c.spec), c.relation, conform.Options{MaxActions: c.bound})
		if err != nil || got.Verdict != c.want {
			t.Errorf("%s: %+v, %v", c.name, got, err)
		}
	}
}

func TestConfStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	m := testmodel.Parse("0 a 1, 1 b 0")
	if got, err := conform.Check(ctx, m, m, conform.Red, conform.Options{}); err != nil || got.Verdict != conform.Unknown {
		t.Errorf("%+v, %v", got, err)
	}
}
