package suite

import (
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
)

var (
	effort   = flag.Int("effort", 1, "multiply the number of random machines and mutants")
	machines = flag.String("machines", "../../examples/suites/session.dot", "files of Mealy machines for TestSampledMutants, separated by commas")
)

func TestOracleFindsSurvivors(t *testing.T) {
	m := readMachine("../../examples/suites/session.dot")
	_, tour := generate(t, alone(m), Options{Method: Tour})
	_, complete := generate(t, alone(m), Options{})
	if !survivor(m, tour, 6) || survivor(m, complete, 6) || !survivor(m, complete, 7) {
		t.Error("want survivors of a tour, and of a complete suite only past its number of states")
	}
}

func TestCompleteAgainstAllMachines(t *testing.T) {
	for _, shape := range []struct {
		states, inputs, extra, count int
		missing                      float64
	}{
		{9, 3, 0, 100, 0}, {5, 2, 1, 200, 0}, {5, 3, 1, 20, 0}, {4, 2, 2, 15, 0}, {2, 2, 3, 4, 0}, {5, 1, 3, 30, 0},
		{6, 3, 0, 100, 0.12}, {4, 2, 1, 100, 0.15}, {4, 3, 1, 20, 0.1}, {3, 2, 2, 20, 0.2},
	} {
		for seed := range uint64(shape.count * *effort) {
			r := rand.New(rand.NewPCG(seed, uint64(shape.states)))
			m := randomMachine(r, shape.states-r.IntN(2), shape.inputs, shape.missing)
			for _, method := range completeMethods {
				result, err := Generate(t.Context(), alone(m), Options{Method: method, ExtraStates: shape.extra, MaxSymbols: 2000})
				if _, large := errors.AsType[*SizeError](err); large || result.Shortfall != nil {
					continue
				}
				if survivor(m, replayed(t, alone(m), testmodel.Must(result, err)), result.MinimalStates+shape.extra) {
					t.Fatalf("%s with %d extra states is not complete for %s", method, shape.extra, dump(m))
				}
			}
		}
	}
}

// The method best keeps only its smallest trial, and every other must be sound as well.
func TestEveryTrialIsComplete(t *testing.T) {
	for seed := range uint64(400 * *effort) {
		r := rand.New(rand.NewPCG(seed, 1))
		extra := []int{0, 1, 1, 1, 2}[seed%5]
		m := testmodel.Must(Minimise(t.Context(), randomMachine(r, 7-2*extra+r.IntN(2), 2, []float64{0, 0, 0.1}[seed%3])))
		spec := testmodel.Must(newSpecification(t.Context(), testmodel.Must(tabulate(m))))
		if spec.compatible != nil {
			continue
		}
		for i, trial := range testmodel.Must(plan(t.Context(), spec, extra)) {
			v := newVerifier(spec, extra, trial)
			v.run(t.Context(), spec.agenda(trial), DefaultMaxSymbols, func(int) {})
			var tests [][]models.Step
			for _, test := range v.tests {
				var steps []models.Step
				for _, x := range test {
					steps = append(steps, models.Step{Input: m.Inputs()[x]})
				}
				tests = append(tests, alone(m).Run(steps))
			}
			if survivor(m, tests, spec.size()+extra) {
				t.Fatalf("trial %d with %d extra states is not complete for %s", i, extra, dump(m))
			}
		}
	}
}

// differs reports whether the mutant answers some word of a plain machine differently.
func differs(spec, mutant *models.Machine, s, u models.State, seen map[[2]models.State]bool) bool {
	if seen[[2]models.State{s, u}] {
		return false
	}
	seen[[2]models.State{s, u}] = true
	return slices.ContainsFunc(spec.From(s), func(r models.Rule) bool {
		twin := mutant.On(u, r.Input)
		return len(twin) == 0 || twin[0].Output != r.Output || differs(spec, mutant, r.To, twin[0].To, seen)
	})
}

// checkSampledMutants tries mutants with up to that many extra states, and returns how many were faulty.
func checkSampledMutants(t *testing.T, r *rand.Rand, m *models.Machine, options Options, count int) (faulty int) {
	m = testmodel.Must(Minimise(t.Context(), m))
	var tests [][]models.Rule
	result := testmodel.Must(Generate(t.Context(), alone(m), options))
	for test := range result.Tests() {
		var rules []models.Rule
		s := m.Initial()[0]
		for _, step := range test.Steps {
			x, _ := m.Input(step.Input)
			rules = append(rules, m.On(s, x)[0])
			s = rules[len(rules)-1].To
		}
		tests = append(tests, rules)
	}
	for range count {
		mutant := m
		for range options.ExtraStates {
			mutant = withTwin(r, mutant)
		}
		if mutant == m || r.IntN(4) == 0 {
			mutant = testmodel.Mutant(r, mutant)
		}
		killed := slices.ContainsFunc(tests, func(test []models.Rule) bool {
			s := mutant.Initial()[0]
			return slices.ContainsFunc(test, func(expected models.Rule) bool {
				taken := mutant.On(s, expected.Input)
				if len(taken) > 0 {
					s = taken[0].To
				}
				return len(taken) == 0 || taken[0].Output != expected.Output
			})
		})
		if killed {
			faulty++
		} else if differs(m, mutant, m.Initial()[0], mutant.Initial()[0], map[[2]models.State]bool{}) {
			t.Fatalf("%+v misses a mutant\n%s%s", options, dump(m), dump(mutant))
		}
	}
	return faulty
}

func TestSampledMutants(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for path := range strings.SplitSeq(*machines, ",") {
		faulty := checkSampledMutants(t, r, readMachine(path), Options{ExtraStates: 1}, 2000**effort)
		if t.Logf("%s: all %d faulty mutants were killed", path, faulty); faulty == 0 {
			t.Error("no mutant was faulty")
		}
	}
}

func TestSampledMutantsOfRandomMachines(t *testing.T) {
	for seed := range uint64(24 * *effort) {
		r := rand.New(rand.NewPCG(seed, 3))
		options := Options{Method: []Method{Best, Best, HSI, Wp}[seed%4], ExtraStates: int(seed % 3)}
		checkSampledMutants(t, r, randomMachine(r, 30-8*options.ExtraStates, 3, 0), options, 300)
	}
}

func TestSizesAndPrefixes(t *testing.T) {
	for seed := range uint64(100 * *effort) {
		r := rand.New(rand.NewPCG(seed, 4))
		m, extra := randomMachine(r, 1+r.IntN(12), 1+r.IntN(3), 0), r.IntN(2)
		sizes := map[Method]int64{}
		for _, method := range completeMethods {
			result, tests := generate(t, alone(m), Options{Method: method, ExtraStates: extra})
			sizes[method] = result.Size.Symbols
			var lines []string
			for _, test := range tests {
				lines = append(lines, models.FormatInputs(test)+" ")
			}
			slices.Sort(lines)
			for i := 1; i < len(lines); i++ {
				if strings.HasPrefix(lines[i], lines[i-1]) {
					t.Fatalf("%s: the test %s is a prefix of another for %s", method, lines[i-1], dump(m))
				}
			}
		}
		if sizes[Best] > min(sizes[HSI], sizes[Wp]) || sizes[Wp] > sizes[W] {
			t.Errorf("sizes %v with %d extra states for %s", sizes, extra, dump(m))
		}
	}
}
