package suite

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/compose"
	"github.com/keyhole/keyhole/solver/distinguish"
)

func TestTimedSuitesKillWhatDistinguishFinds(t *testing.T) {
	shape := testmodel.NetworkShape{MaxStates: 3, MaxBound: 2, MaxDelay: 2}
	for seed := range uint64(40 * *effort) {
		r := rand.New(rand.NewPCG(seed, 5))
		m := testmodel.Machine(r, "m", shape, []string{"a", "b"}, []string{"x", "y"})
		n := alone(m)
		options := Options{Method: completeMethods[seed%4], Time: []models.TimeDomain{models.DenseTime, models.TickTime}[seed/4%2]}
		options.ExtraStates = m.StateCount() - testmodel.Must(Generate(t.Context(), n, options)).MinimalStates
		if options.ExtraStates > 1 {
			continue
		}
		_, tests := generate(t, n, options)
		for range 20 {
			mutant := testmodel.Must(n.WithMutant(0, testmodel.Mutant(r, m)))
			answer := testmodel.Must(distinguish.Networks(t.Context(), n, mutant, distinguish.Options{Time: options.Time}))
			if kills(n, mutant, tests) != (answer.Verdict == distinguish.Distinguishable) {
				t.Fatalf("%+v: the mutant is %s\n%s%s", options, answer.Verdict, testmodel.DumpNetwork(n), testmodel.DumpNetwork(mutant))
			}
		}
	}
}

func TestTourDetectsEverySlowerTransition(t *testing.T) {
	for seed := range uint64(80 * *effort) {
		r := rand.New(rand.NewPCG(seed, 6))
		n := testmodel.Network(r, testmodel.NetworkShape{Machines: 1 + r.IntN(2), MaxStates: 4, MaxBound: 2, MaxDelay: 2, Partial: seed%2 == 0})
		_, tests := generate(t, n, Options{Method: Tour})
		m := testmodel.Must(compose.Network(t.Context(), n, compose.Options{})).Machine
		for i := range m.Rules() {
			rules := slices.Clone(m.Rules())
			rules[i].Delay++
			if !kills(alone(m), alone(withRules(m, rules)), tests) {
				t.Fatalf("the tour misses %s of\n%s", m.Describe(m.Rules()[i]), testmodel.DumpNetwork(n))
			}
		}
	}
}

func TestTourKeepsEquivalentStatesAndIgnoresBounds(t *testing.T) {
	for text, want := range map[string]Size{
		"a x/y b; b x/y c; c x/y a":                          {1, 3},
		"a x/y b; a z/y b; b x/y c":                          {2, 3},
		"a x/y a [0,1000000000); a x/z a [1000000000,inf) 7": {1, 2},
	} {
		if result, _ := generate(t, testmodel.ParseNetwork(text), Options{Method: Tour}); result.Size != want {
			t.Errorf("%s: %+v, want %+v", text, result.Size, want)
		}
	}
}

// inContext draws a context m0 and an embedded component m1.
func inContext(r *rand.Rand, shape testmodel.NetworkShape) *models.Network {
	context := testmodel.Machine(r, "m0", shape, []string{"a", "b", "u", "z"}, []string{"x", "y", "x", "y", "v", "w"})
	component := testmodel.Machine(r, "m1", shape, []string{"v", "w"}, []string{"u", "z"})
	return testmodel.Must(models.NewNetwork([]*models.Machine{context, component}, "m1"))
}

func TestReductionKeepsEveryKill(t *testing.T) {
	var full, reduced int64
	for seed := range uint64(120 * *effort) {
		r := rand.New(rand.NewPCG(seed, 7))
		timed := models.Ticks(seed % 3 / 2)
		shape := testmodel.NetworkShape{Machines: 3, MaxStates: 3, MaxBound: timed, MaxDelay: 2 * timed}
		n, c := inContext(r, shape), models.Component(1)
		if seed%4 == 0 {
			n, c = testmodel.Network(r, shape), models.Component(r.IntN(3))
		}
		options := Options{Method: []Method{Best, HSI, W, Tour, Wp}[seed%5], ExtraStates: r.IntN(2), MaxSymbols: 800}
		before, err := Generate(t.Context(), n, options)
		if _, large := errors.AsType[*SizeError](err); large {
			continue
		}
		m, all := n.Machine(c), replayed(t, n, testmodel.Must(before, err))
		options.Component = m.Name()
		after, kept := generate(t, n, options)
		if after.FullSize != before.Size {
			t.Fatalf("the full size is %+v, but given as %+v", before.Size, after.FullSize)
		}
		if seed%2 == 1 { // as for a suite that is too large for one batch
			after = before
			if err := after.reduce(t.Context(), n, options, 60); err != nil {
				t.Fatal(err)
			}
			kept = replayed(t, n, after)
		}
		full, reduced = full+before.Size.Symbols, reduced+after.Size.Symbols
		for i := 0; i < 40 && len(kept) < len(all); i++ {
			changed := m
			for range r.IntN(4) {
				changed = withTwin(r, changed)
			}
			mutant := testmodel.Must(n.WithMutant(c, testmodel.Mutant(r, changed)))
			if !kills(n, mutant, kept) && kills(n, mutant, all) {
				t.Fatalf("%+v loses a mutant\n%s%s", options, testmodel.DumpNetwork(n), testmodel.DumpNetwork(mutant))
			}
		}
	}
	if t.Logf("%d symbols became %d", full, reduced); reduced > full*3/4 {
		t.Error("the reduction has little effect")
	}
}

// Both tests call the component once, in the same way. The context hides a wrong
// reply unless it is asked, so equal internal traces are not enough to drop a test.
func TestReductionKeepsATestThatOnlyAsksTheContext(t *testing.T) {
	n := testmodel.ParseNetwork(
		"idle go/call wait; idle ask/no idle; wait good/ok fine; wait bad/ok broken;"+
			"fine ask/yes fine; fine go/ok fine; broken ask/no broken; broken go/ok broken",
		"first call/good second; second call/bad second")
	result, tests := generate(t, n, Options{Method: HSI, Component: "m1"})
	mutant := testmodel.Must(n.WithMutant(1, testmodel.ParseMachine("m1", "first call/bad first")))
	if result.Size.Tests != 1 || result.FullSize.Tests < 3 || !kills(n, mutant, tests) {
		t.Errorf("%+v became %v", result.FullSize, tests)
	}
}
