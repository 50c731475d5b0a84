package models_test

import (
	"slices"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
)

func TestStatesResponsible(t *testing.T) {
	m := testmodel.Parse("0 ?a 1, 0 ?b 2, 0 ?b 3, 1 ?a 1, 1 ?a 0, 2 tau 0, 3 !x 0")
	for name, c := range map[string]struct{ got, want []models.State }{
		"nondeterministic":    {m.Nondeterministic(), []models.State{0, 1, 2}},
		"partially specified": {m.PartiallySpecified(), []models.State{1}},
		"lacking inputs":      {m.LackingInputs(), []models.State{1, 2, 3}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

// shortestOutOfTurn tries every run of up to limit steps, and returns 0 if none breaks the alternation.
func shortestOutOfTurn(m *models.LTS, limit int) int {
	states := m.Initial()
	for length := 1; length <= limit; length++ {
		var next []models.State
		for _, s := range states {
			for _, t := range m.From(s) {
				if m.Kind(t.Label) != []models.Kind{models.Output, models.Input}[length%2] {
					return length
				}
				next = append(next, t.To)
			}
		}
		slices.Sort(next)
		states = slices.Compact(next)
	}
	return 0
}

func TestOutOfTurnIsAShortestRun(t *testing.T) {
	lengths := map[int]bool{}
	for seed := range 3000 {
		m := testmodel.LTS(testmodel.Rand(seed), testmodel.Shape{MaxStates: 6, Actions: []string{"?a", "!x", "tau"}, Cycles: true})
		run := m.OutOfTurn()
		if want := shortestOutOfTurn(m, 2*m.StateCount()); len(run) != want {
			t.Fatalf("%s: got %v, want %d steps", testmodel.Dump(m), run, want)
		}
		for i := 1; i < len(run); i++ {
			if run[i].From != run[i-1].To {
				t.Fatalf("%s: %v is not a run", testmodel.Dump(m), run)
			}
		}
		lengths[len(run)] = true
	}
	if !lengths[0] || !lengths[3] {
		t.Errorf("the models were too alike: lengths %v", lengths)
	}
}

func TestGuardPropertiesAgainstHalfTicks(t *testing.T) {
	for seed := range 3000 {
		r := testmodel.Rand(seed)
		var b models.MachineBuilder
		for range 1 + r.IntN(4) {
			g := models.Guard{Low: models.Ticks(r.IntN(3)), High: models.Ticks(r.IntN(4)), LowOpen: r.IntN(2) == 0, HighClosed: r.IntN(2) == 0}
			if g.High == 3 || g.Empty() {
				g.High, g.HighClosed = models.Infinity, false
			}
			b.TimedEdge("s", "i", g, "o", 0, "s")
		}
		m, err := b.Build()
		if err != nil {
			t.Fatal(err)
		}
		gap, overlap := false, false
		for half := range int64(8) {
			applying := slices.DeleteFunc(slices.Clone(m.Rules()), func(r models.Rule) bool { return !r.Guard.Contains(models.Fraction(half, 2)) })
			gap, overlap = gap || len(applying) == 0, overlap || len(applying) > 1
		}
		if gap != (m.LackingInputs() != nil) || overlap != (m.Nondeterministic() != nil) {
			t.Fatalf("%v: lacking %v, nondeterministic %v", m.Rules(), m.LackingInputs(), m.Nondeterministic())
		}
	}
}
