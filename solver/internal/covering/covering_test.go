package covering

import (
	"slices"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
)

func inputsOf(l *Ledger) []int {
	inputs := make([]int, len(l.Witnesses()))
	for i, w := range l.Witnesses() {
		if w != nil {
			inputs[i] = w.Inputs
		}
	}
	return inputs
}

// Small models never grow enough for the short cuts, so this takes them by hand.
func TestShortCutsChangeNoAnswer(t *testing.T) {
	closed := 0
	for seed := range 1500 {
		shape := testmodel.Shape{MaxStates: 12, Actions: []string{"?a", "?b", "!x", "!y", "tau"}, Cycles: seed%4 == 0}
		m := testmodel.LTS(testmodel.Rand(seed), shape)
		problem, task := NewProblem(m, false, 0), Task{Bound: 5, Limit: queue.Unlimited}
		plain, cut := problem.NewLedger(task), problem.NewLedger(task)
		var stats solver.Stats
		if err := cut.probe(t.Context(), 10, &stats); err != nil {
			t.Fatal(err)
		}
		open := cut.outlook().open
		cut.relax(t.Context(), Far)
		closed += open - cut.outlook().open
		for _, l := range []*Ledger{plain, cut} {
			if err := l.Explicit(t.Context(), solver.Settings{}, &stats); err != nil {
				t.Fatal(err)
			}
		}
		if got, want := inputsOf(cut), inputsOf(plain); !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", testmodel.Dump(m), got, want)
		}
	}
	if closed < 1000 {
		t.Errorf("the relaxation closed only %d transitions", closed)
	}
}
