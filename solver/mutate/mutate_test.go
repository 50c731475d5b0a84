package mutate_test

import (
	"context"
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/distinguish"
	"github.com/keyhole/keyhole/solver/mutate"
)

var (
	rounds   = flag.Uint64("rounds", 1, "multiply the number of random trials")
	engines  = []solver.Engine{solver.SAT, solver.Explicit}
	allKinds = []models.FaultKind{models.OutputFault, models.TransferFault, models.DelayFault, models.GuardFault}
)

func optionsFor(engine solver.Engine, bound solver.Bound, time models.TimeDomain) mutate.Options {
	return mutate.Options{Settings: solver.Settings{Engine: engine}, MaxInputs: bound, Time: time}
}

func eachTrial(t *testing.T, untimed, timed uint64, check func(trial) error) {
	t.Helper()
	for seed := range (untimed + timed) * *rounds {
		trial := newTrial(seed, seed%(untimed+timed) >= untimed)
		if err := check(trial); err != nil {
			t.Fatalf("seed %d, component %d, %s: %v\n%s", seed, trial.component, trial.time, err, testmodel.DumpNetwork(trial.spec))
		}
	}
}

// shortest is the oracle's answer. Beyond the depth that the oracle can afford in
// dense time, it is that of the search for one mutant, which has its own oracle.
func (t trial) shortest(spec, mutant *models.Network) int {
	length := shortestKill(spec, mutant, t.depth, t.time)
	if length > 0 || t.exact() {
		return length
	}
	result, err := distinguish.Networks(context.Background(), spec, mutant, distinguish.Options{Settings: solver.Settings{Engine: solver.Explicit}})
	if err != nil {
		panic(err)
	}
	return len(result.Steps)
}

// checkTests makes sure that tests are the specification's, and within the bound.
func (t trial) checkTests(tests []models.SequenceTest, bound solver.Bound) error {
	for _, test := range tests {
		wrong := func(s models.Step) bool { return s.Outcome != "" || t.time == models.TickTime && !s.Wait.Rat().IsInt() }
		if len(test.Steps) > bound.Or(len(test.Steps)) || slices.ContainsFunc(test.Steps, wrong) || !slices.EqualFunc(test.Steps, t.spec.Run(test.Steps), models.Step.LooksLike) {
			return fmt.Errorf("bad test %v", test)
		}
	}
	return nil
}

func TestFaultsAgainstTheDefinition(t *testing.T) {
	seen := map[mutate.Status]int{}
	eachTrial(t, 100, 30, func(trial trial) error {
		original := trial.spec.Machine(trial.component)
		faults := slices.Collect(original.Faults(allKinds...))
		lone, _ := models.NewNetwork([]*models.Machine{original})
		lengths, unseen := make([]int, len(faults)), make([]mutate.Status, len(faults))
		for f, mutant := range trial.spec.Mutants(trial.component, faults) {
			if lengths[f], unseen[f] = trial.shortest(trial.spec, mutant), mutate.Equivalent; lengths[f] == 0 {
				if alone, _ := lone.WithMutant(0, mutant.Machine(trial.component)); trial.shortest(lone, alone) > 0 {
					unseen[f] = mutate.Masked
				}
			}
		}
		bound := []solver.Bound{solver.NoBound, solver.NoBound, solver.AtMost(0), 1, 2}[trial.IntN(5)]
		for _, engine := range engines {
			options := optionsFor(engine, bound, trial.time)
			options.BoundedOnly = bound > 0 && trial.IntN(3) == 0
			result, err := mutate.Faults(t.Context(), trial.spec, trial.component, allKinds, options)
			if err != nil {
				return err
			}
			for f, mutant := range trial.spec.Mutants(trial.component, faults) {
				want, got := mutate.BeyondBound, result.Findings[f]
				if lengths[f] == 0 && !options.BoundedOnly {
					want = unseen[f]
				} else if lengths[f] > 0 && lengths[f] <= bound.Or(lengths[f]) {
					want = mutate.Killed
				}
				if seen[want]++; got.Status != want || want == mutate.Killed && !kills(trial.spec, mutant, result.Tests[got.Test:got.Test+1]) {
					return fmt.Errorf("%s, bound %d: %+v, want %s", engine, bound, got, want)
				}
			}
			if (result.Verdict == mutate.Complete) != (result.Count(mutate.BeyondBound) == 0) {
				return fmt.Errorf("%s: verdict %s", engine, result.Verdict)
			}
			if err := trial.checkTests(result.Tests, bound); err != nil {
				return err
			}
		}
		return nil
	})
	if len(seen) != 4 {
		t.Errorf("the trials only had %v", seen)
	}
}

// randomSuite draws tests that the specification need not define.
func (t trial) randomSuite() []models.SequenceTest {
	tests := make([]models.SequenceTest, t.IntN(12))
	for i := range tests {
		for range t.IntN(7) {
			wait := models.Fraction(t.Int64N(7), 1+t.Int64N(3))
			if t.time == models.TickTime {
				wait = models.Fraction(t.Int64N(4), 1)
			}
			if inputs := t.spec.Inputs(); len(inputs) > 0 {
				tests[i].Steps = append(tests[i].Steps, models.Step{Input: t.spec.Message(inputs[t.IntN(len(inputs))]), Wait: wait})
			}
		}
	}
	return tests
}

func TestFaultsScoreASuite(t *testing.T) {
	eachTrial(t, 100, 100, func(trial trial) error {
		options := optionsFor(solver.Explicit, solver.NoBound, trial.time)
		plain, err := mutate.Faults(t.Context(), trial.spec, trial.component, allKinds, options)
		if err != nil {
			return err
		}
		options.Suite = trial.randomSuite()
		scored, err := mutate.Faults(t.Context(), trial.spec, trial.component, allKinds, options)
		if err != nil {
			return err
		}
		for f, mutant := range trial.spec.Mutants(trial.component, slices.Collect(trial.spec.Machine(trial.component).Faults(allKinds...))) {
			want := plain.Findings[f].Status
			if want == mutate.Killed && !kills(trial.spec, mutant, options.Suite) {
				want = mutate.Missed
			}
			if got := scored.Findings[f]; got.Status != want || want == mutate.Missed && (scored.Verdict != mutate.Incomplete || !kills(trial.spec, mutant, scored.Tests[got.Test:got.Test+1])) {
				return fmt.Errorf("%s with %+v, want %s", scored.Verdict, got, want)
			}
		}
		return nil
	})
}

// checkDomain builds, scores and extends suites, and holds them against every mutant.
func (t trial) checkDomain(ctx context.Context, domain *models.Domain, seen map[mutate.Verdict]int) error {
	bound := []solver.Bound{solver.NoBound, solver.NoBound, solver.NoBound, solver.AtMost(0), 1, 2, 3}[t.IntN(7)]
	var killable, deep []*models.Network
	for _, mutant := range members(domain) {
		if length := t.shortest(t.spec, mutant); length > bound.Or(length) {
			deep = append(deep, mutant)
		} else if length > 0 {
			killable = append(killable, mutant)
		}
	}
	misses := func(mutants []*models.Network, tests []models.SequenceTest) bool {
		return slices.ContainsFunc(mutants, func(m *models.Network) bool { return !kills(t.spec, m, tests) })
	}
	suites := [][]models.SequenceTest{nil, t.randomSuite()}
	for i := 0; i < len(suites); i++ {
		verdict := mutate.Complete
		switch {
		case suites[i] != nil && misses(killable, suites[i]):
			verdict = mutate.Incomplete
		case misses(deep, suites[i]):
			verdict = mutate.CompleteToBound
		}
		seen[verdict]++
		for _, engine := range engines {
			options := optionsFor(engine, bound, t.time)
			options.Suite, options.Extend = suites[i], t.IntN(2) == 0
			result, err := mutate.Domain(ctx, domain, options)
			if err != nil || result.Verdict != verdict {
				return fmt.Errorf("%s, bound %d, suite %v: %s, want %s: %w", engine, bound, suites[i], result.Verdict, verdict, err)
			}
			if (verdict != mutate.Incomplete || options.Extend) && misses(killable, result.Tests) {
				return fmt.Errorf("%s, bound %d: a mutant survives %v", engine, bound, result.Tests)
			}
			if err := t.checkTests(result.Tests[len(suites[i]):], bound); err != nil {
				return err
			}
			if i == 0 && len(result.Tests) > 0 {
				drop := t.IntN(len(result.Tests))
				suites = append(suites, slices.Delete(result.Tests, drop, drop+1))
			}
		}
	}
	return nil
}

func TestDomainsAgainstEveryMutant(t *testing.T) {
	seen := map[mutate.Verdict]int{}
	eachTrial(t, 250, 50, func(trial trial) error {
		domain, err := trial.domain()
		if err != nil || domain.Size().Cmp(big.NewInt(100)) > 0 {
			return err
		}
		return trial.checkDomain(t.Context(), domain, seen)
	})
	if len(seen) != 3 {
		t.Errorf("the trials only had %v", seen)
	}
}

// Every target is allowed here, so these domains are full of renamed copies.
func TestSymmetricDomains(t *testing.T) {
	seen := map[mutate.Verdict]int{}
	for seed := range 30 * *rounds {
		trial := trial{Rand: rand.New(rand.NewPCG(seed, 3)), time: models.DenseTime, depth: 200}
		inputs, states := []string{"u"}, 4
		if seed%10 == 0 {
			inputs, states = []string{"u", "w"}, 3
		}
		machines := []*models.Machine{testmodel.Machine(trial.Rand, "m", testmodel.NetworkShape{MaxStates: states}, inputs, []string{"x", "y"})}
		if seed%3 == 1 {
			machines = append(machines, testmodel.Machine(trial.Rand, "context", testmodel.NetworkShape{MaxStates: 2}, []string{"a", "x", "y"}, []string{"u", "u", "o", "p"}))
		}
		trial.spec, _ = models.NewNetwork(machines)
		domain, err := chaos(trial.spec, 0, states-machines[0].StateCount())
		if err == nil && (seed%10 != 0 || seed%30 == 0) {
			err = trial.checkDomain(t.Context(), domain, seen)
		}
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, testmodel.DumpNetwork(trial.spec))
		}
	}
}

// allWords is complete for a minimal machine of n states against n+m if its length
// is 2n+m-1. The combination lock shows that it can take n+m.
func TestExtraStatesNeedLongerTests(t *testing.T) {
	spec := testmodel.ParseNetwork("p a/x q; p b/x p; q a/y p; q b/x q")
	words, level := [][]models.SequenceTest{}, []models.SequenceTest{{}}
	for range 7 {
		words = append(words, level)
		level = nil
		for _, test := range words[len(words)-1] {
			for _, input := range []string{"a", "b"} {
				level = append(level, models.SequenceTest{Steps: append(slices.Clip(test.Steps), models.Step{Input: input})})
			}
		}
	}
	for extra := range 4 {
		domain, err := chaos(spec, 0, extra)
		if err != nil {
			t.Fatal(err)
		}
		for length, want := range map[int]mutate.Verdict{extra + 2: mutate.Incomplete, extra + 3: mutate.Complete} {
			options := optionsFor(solver.SAT, solver.NoBound, "")
			options.Suite = words[length]
			if result, err := mutate.Domain(t.Context(), domain, options); err != nil || result.Verdict != want {
				t.Errorf("%d extra states, all words of length %d: %s, %v; want %s", extra, length, result.Verdict, err, want)
			}
		}
	}
}

func TestNamedEnginesRepeatThemselves(t *testing.T) {
	eachTrial(t, 10, 10, func(trial trial) error {
		domain, err := trial.domain()
		for _, engine := range engines {
			if err != nil {
				break
			}
			options := optionsFor(engine, solver.NoBound, trial.time)
			first, _ := mutate.Domain(t.Context(), domain, options)
			if second, _ := mutate.Domain(t.Context(), domain, options); !reflect.DeepEqual(first.Tests, second.Tests) {
				err = fmt.Errorf("%s gave %v, then %v", engine, first.Tests, second.Tests)
			}
		}
		return err
	})
}

func TestStoppedQuestionsAreUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	spec := testmodel.ParseNetwork("p a/x q; q a/y p")
	domain, _ := chaos(spec, 0, 1)
	for _, engine := range append(engines, solver.Auto) {
		options := optionsFor(engine, solver.NoBound, "")
		if result, err := mutate.Domain(ctx, domain, options); err != nil || result.Verdict != mutate.Unknown {
			t.Errorf("domain, %s: %s, %v", engine, result.Verdict, err)
		}
		if result, err := mutate.Faults(ctx, spec, 0, allKinds, options); err != nil || result.Verdict != mutate.Unknown || result.Count(mutate.Unsettled) != 6 {
			t.Errorf("faults, %s: %+v, %v", engine, result, err)
		}
	}
}
