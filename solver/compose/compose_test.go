package compose_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/compose"
	"github.com/keyhole/keyhole/solver/distinguish"
)

func alone(m *models.Machine) *models.Network {
	return testmodel.Must(models.NewNetwork([]*models.Machine{m}))
}

func randomInputs(r *rand.Rand, n *models.Network, time models.TimeDomain) []models.Step {
	grid := map[models.TimeDomain]int64{models.DenseTime: 6, models.TickTime: 1}[time]
	steps := make([]models.Step, 8)
	for i := range steps {
		steps[i] = models.Step{Input: n.Message(n.Inputs()[r.IntN(len(n.Inputs()))]), Wait: models.Fraction(r.Int64N(1+r.Int64N(5*grid)), grid)}
	}
	return steps
}

func TestComposedMachineBehavesAsTheNetwork(t *testing.T) {
	kinds := map[string]int{}
	for seed := range 500 {
		r := testmodel.Rand(seed)
		n := testmodel.Network(r, testmodel.NetworkShape{Machines: 1 + seed%3, MaxStates: 3, MaxBound: models.Ticks(seed / 3 % 4), MaxDelay: models.Ticks(seed / 12 % 3), Partial: seed%4 == 0})
		result := testmodel.Must(compose.Network(t.Context(), n, compose.Options{}))
		kinds[string(result.Verdict)+" "+string(result.Time)]++
		composed := alone(result.Machine)
		for range 20 {
			inputs := randomInputs(r, n, result.Time)
			if n.FirstDifference(composed, inputs) >= 0 || composed.FirstDifference(n, inputs) >= 0 {
				t.Fatalf("seed %d in %s: they differ on %s\n%s", seed, result.Time, models.FormatInputs(inputs), testmodel.DumpNetwork(n))
			}
		}
		for i, rule := range result.Machine.Rules() {
			if step, fired := result.Dialogue(i); step.Output != n.Outputs()[rule.Output] || step.Delay != rule.Delay || rule.Interop != (len(fired) > 1) {
				t.Fatalf("seed %d: %s stands for %+v", seed, result.Machine.Describe(rule), step)
			}
		}
		if livelock := testmodel.Must(distinguish.Livelock(t.Context(), n, distinguish.Options{Time: result.Time})); len(livelock) != len(result.Steps) {
			t.Fatalf("seed %d: a livelock after %d inputs, but zones find one after %d", seed, len(result.Steps), len(livelock))
		}
	}
	if len(kinds) != 4 {
		t.Errorf("the sample is too narrow: %v", kinds)
	}
}

func TestAbstractionHasTheTimedMachinesTraces(t *testing.T) {
	for seed := range 200 {
		r := testmodel.Rand(seed)
		shape := testmodel.NetworkShape{MaxStates: 4, MaxBound: models.Ticks(seed % 4), MaxDelay: models.Ticks(seed / 4 % 2), Partial: seed%3 == 0}
		m := testmodel.Machine(r, "m", shape, []string{"a", "b"}, []string{"x", "y"})
		a := testmodel.Must(compose.Abstract(t.Context(), m, models.Ticks(seed%5), compose.Options{Time: []models.TimeDomain{models.DenseTime, models.TickTime}[seed/8%2]}))
		if a.Machine.Timed() {
			t.Fatalf("seed %d: the abstraction is timed", seed)
		}
		timed, names := alone(m), map[models.Symbol][2]int{}
		for s := range models.State(m.StateCount()) {
			for input, concrete := range a.Inputs {
				_, _, fired := timed.Step(models.Configuration{States: []models.State{s}, Clocks: make([]models.Time, 1)}, concrete.Input, concrete.Wait)
				start, end := a.Machine.Span(s, models.Symbol(input))
				if end-start != len(fired) || len(fired) > 0 && a.Rules[start] != fired[0].Rule {
					t.Fatalf("seed %d: %s in state %d fires %v", seed, a.Machine.Inputs()[input], s, fired)
				}
			}
		}
		for i, plain := range a.Machine.Rules() {
			rule := m.Rules()[a.Rules[i]]
			observed := [2]int{int(rule.Output), int(rule.Delay)}
			if earlier, known := names[plain.Output]; plain.To != rule.To || known && earlier != observed {
				t.Fatalf("seed %d: %s stands for %s", seed, a.Machine.Describe(plain), m.Describe(rule))
			}
			names[plain.Output] = observed
		}
	}
}

func TestAbstractInputs(t *testing.T) {
	m := testmodel.ParseMachine("m", "s i/o s [0,1); s i/o s [1,inf) 2")
	for time, want := range map[models.TimeDomain][]string{
		models.DenseTime: {"i@0", "i@(0,1)", "i@1", "i@(1,inf)"},
		models.TickTime:  {"i@0", "i@1", "i@(1,inf)"},
	} {
		a := testmodel.Must(compose.Abstract(t.Context(), m, 0, compose.Options{Time: time}))
		if !slices.Equal(a.Machine.Inputs(), want) || !slices.Equal(a.Machine.Outputs(), []string{"o@0", "o@2"}) {
			t.Errorf("in %s: inputs %v, outputs %v", time, a.Machine.Inputs(), a.Machine.Outputs())
		}
	}
}

func TestRefusals(t *testing.T) {
	n := testmodel.ParseNetwork("a i/o a; a j/v a; a u/o a", "s v/u s [0,1000000000000]")
	if _, err := compose.Network(t.Context(), n, compose.Options{Time: models.DenseTime}); !errors.Is(err, compose.ErrInexact) {
		t.Errorf("in dense time: %v", err)
	}
	if _, err := compose.Network(t.Context(), n, compose.Options{MaxTransitions: 100}); !errors.Is(err, compose.ErrTooLarge) {
		t.Errorf("in ticks: %v", err)
	}
	if _, err := compose.Abstract(t.Context(), n.Machine(1), 0, compose.Options{}); !errors.Is(err, compose.ErrTooLarge) {
		t.Errorf("the abstraction: %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if result, err := compose.Network(ended, n, compose.Options{}); err != nil || result.Verdict != compose.Unknown {
		t.Errorf("after the end of the context: %s, %v", result.Verdict, err)
	}
}
