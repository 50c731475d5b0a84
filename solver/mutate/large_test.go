package mutate_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/bench/family"
	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/distinguish"
	"github.com/keyhole/keyhole/solver/mutate"
)

func generated(t *testing.T, name string, size int) family.Instance {
	t.Helper()
	f, err := family.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	instance, err := f.Generate(size, 1)
	if err != nil {
		t.Fatal(err)
	}
	return instance
}

// These domains cannot be listed. The mutants that are hardest to kill have few faults,
// so each suite meets a sample of those, and a survivor must be proved equivalent.
func TestLargeDomainsAgainstSamples(t *testing.T) {
	for name, size := range map[string]int{"domain": 20, "domain-masked": 12, "domain-targets": 12, "domain-chaos": 8, "domain-extra": 4, "domain-spare": 2, "domain-timed": 1} {
		spec, domain, err := operands(generated(t, name, size))
		if err != nil {
			t.Fatal(err)
		}
		options := optionsFor(solver.Auto, solver.NoBound, "")
		result, err := mutate.Domain(t.Context(), domain, options)
		if err != nil || result.Verdict != mutate.Complete {
			t.Fatalf("%s: %s, %v", name, result.Verdict, err)
		}
		random := rand.New(rand.NewPCG(1, 2))
		for range 200 {
			picks := make(models.Mutant, len(domain.Pieces()))
			for range 1 + random.IntN(3) {
				p := random.IntN(len(picks))
				picks[p] = random.IntN(len(domain.Pieces()[p]))
			}
			if mutant, _ := spec.WithMutant(0, domain.Machine(picks)); !kills(spec, mutant, result.Tests) {
				answer, err := distinguish.Networks(t.Context(), spec, mutant, distinguish.Options{})
				if err != nil || answer.Verdict != distinguish.Equivalent {
					t.Fatalf("%s: the survivor %v is %s, %v", name, domain.Changes(picks), answer.Verdict, err)
				}
			}
		}
		options.Suite = result.Tests
		if scored, err := mutate.Domain(t.Context(), domain, options); err != nil || scored.Verdict != mutate.Complete {
			t.Errorf("%s: its own suite is %s, %v", name, scored.Verdict, err)
		}
		options.Engine = solver.Explicit
		if _, err := mutate.Domain(t.Context(), domain, options); err == nil || !strings.Contains(err.Error(), "mutants, and the explicit engine lists at most") {
			t.Errorf("%s: the explicit engine says %v", name, err)
		}
	}
}

func TestScalingTimeChangesNoWork(t *testing.T) {
	small, err1 := ask(t.Context(), generated(t, "domain-timed", 1))
	large, err2 := ask(t.Context(), generated(t, "domain-timed", 1_000_000))
	if err := errors.Join(err1, err2); err != nil || large.Verdict != mutate.Complete || large.Stats.Nodes > 2*small.Stats.Nodes || large.Stats.Clauses > 2*small.Stats.Clauses {
		t.Errorf("%+v, then %+v: %v", small.Stats, large.Stats, err)
	}
}

// Forty free switches make 2^40 configurations, far more than an arena holds.
func TestLargeNetwork(t *testing.T) {
	texts := []string{"p a/x q; q a/x r; r a/y p"}
	for i := range 40 {
		texts = append(texts, fmt.Sprintf("p b%d/x q; q b%[1]d/y p", i))
	}
	spec := testmodel.ParseNetwork(texts...)
	result, err := mutate.Faults(t.Context(), spec, 0, allKinds[:2], optionsFor(solver.Explicit, 3, ""))
	// Only the wrong targets of the third step need a longer test.
	if err != nil || result.Verdict != mutate.CompleteToBound || result.Count(mutate.Killed) != 7 || result.Count(mutate.BeyondBound) != 2 || result.Bound != 3 {
		t.Errorf("%+v, %v", result, err)
	}
	domain, err := models.NewDomain(spec, 0, testmodel.ParseMachine("d", texts[0]+"; q a/y r; r a/y r; r a/y s; s a/x q; s a/y q"))
	if err != nil {
		t.Fatal(err)
	}
	for _, engine := range engines {
		suite, err := mutate.Domain(t.Context(), domain, optionsFor(engine, solver.NoBound, ""))
		if err != nil || suite.Verdict != mutate.Complete || len(suite.Tests) != 1 || models.FormatInputs(suite.Tests[0].Steps) != "a a a a" {
			t.Errorf("%s: %+v, %v", engine, suite, err)
		}
	}
}

// The inner machine answers y only if its clock is strictly between 0 and 1.
func TestFractionalWaits(t *testing.T) {
	spec := testmodel.ParseNetwork("p a/u p; p x/o p; p y/q p", "s u/x s [0,0]; s u/y s (0,1); s u/x s [1,inf)")
	for time, masked := range map[models.TimeDomain]int{models.DenseTime: 0, models.TickTime: 1} {
		result, err := mutate.Faults(t.Context(), spec, 1, allKinds[:1], optionsFor(solver.Explicit, solver.NoBound, time))
		half := slices.ContainsFunc(result.Tests, func(test models.SequenceTest) bool { return test.Steps[0].Wait.String() == "1/2" })
		if err != nil || result.Count(mutate.Killed) != 3-masked || half != (masked == 0) {
			t.Errorf("%s: %+v, %v", time, result, err)
		}
	}
}

// The mutant that answers x livelocks in no time, which no clause of a test can see.
func TestSurvivorsThatLivelock(t *testing.T) {
	spec := testmodel.ParseNetwork("p a/u p; p x/u p; p y/o p", "s u/y t; t u/x s")
	domain, err := chaos(spec, 1, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, engine := range engines {
		options := optionsFor(engine, solver.NoBound, "")
		options.Suite = []models.SequenceTest{{Steps: []models.Step{{Input: "a"}}}}
		result, err := mutate.Domain(t.Context(), domain, options)
		if err != nil || len(result.Steps) != 2 || result.MutantSteps[1].Outcome != models.Livelock {
			t.Errorf("%s: %+v, %v", engine, result, err)
		}
		options.Suite = []models.SequenceTest{{Steps: result.Steps}}
		if result, err = mutate.Domain(t.Context(), domain, options); err != nil || result.Verdict != mutate.Complete {
			t.Errorf("%s: %+v, %v", engine, result, err)
		}
	}
}
