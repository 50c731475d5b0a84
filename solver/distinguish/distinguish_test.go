package distinguish_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/distinguish"
)

var engines = []solver.Engine{solver.Explicit, solver.SAT}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ask(t testing.TB, spec, mutant *models.Network, engine solver.Engine, time models.TimeDomain, k solver.Bound) distinguish.Result {
	t.Helper()
	result, err := distinguish.Networks(t.Context(), spec, mutant, distinguish.Options{Settings: solver.Settings{Engine: engine}, MaxInputs: k, Time: time})
	if err != nil {
		t.Fatalf("%s in %s: %v\n%s", engine, time, err, dump(spec, mutant))
	}
	return result
}

func dump(spec, mutant *models.Network) string {
	return testmodel.DumpNetwork(spec) + "mutant:\n" + testmodel.DumpNetwork(mutant)
}

func randomPair(seed int, shape testmodel.NetworkShape) (spec, mutant *models.Network) {
	r := testmodel.Rand(seed)
	spec = testmodel.Network(r, shape)
	c := models.Component(r.IntN(shape.Machines))
	return spec, must(spec.WithMutant(c, testmodel.Mutant(r, spec.Machine(c))))
}

// bruteForce tries every sequence of up to k inputs whose waits are multiples of
// 1/grid, and returns the length of a shortest one that distinguishes, or 0.
func bruteForce(spec, mutant *models.Network, k int, grid int64, bound models.Ticks) int {
	past := (bound + 1).Time()
	level, seen := [][2]models.Configuration{{spec.Start(), mutant.Start()}}, map[string]bool{}
	for depth := 1; depth <= k; depth++ {
		var next [][2]models.Configuration
		for _, pair := range level {
			for _, port := range spec.Inputs() {
				for n := range int64(bound)*grid + 2 {
					expected, here, _ := spec.Step(pair[0], spec.Message(port), models.Fraction(n, grid))
					if expected.Outcome != "" {
						continue
					}
					observed, there, _ := mutant.Step(pair[1], expected.Input, expected.Wait)
					if !expected.LooksLike(observed) {
						return depth
					}
					if depth == k {
						continue
					}
					for _, clocks := range [][]models.Time{here.Clocks, there.Clocks} {
						for c := range clocks {
							if clocks[c].Cmp(bound.Time()) > 0 {
								clocks[c] = past
							}
						}
					}
					if key := fmt.Sprint(here, there); !seen[key] {
						seen[key], next = true, append(next, [2]models.Configuration{here, there})
					}
				}
			}
		}
		level = next
	}
	return 0
}

func fractional(steps []models.Step) bool {
	return slices.ContainsFunc(steps, func(s models.Step) bool { return !s.Wait.Rat().IsInt() })
}

func TestEnginesAgreeWithBruteForce(t *testing.T) {
	const k = 3
	lengths, needFractions := map[int]int{}, 0
	for seed := range 600 {
		shape := testmodel.NetworkShape{Machines: 1 + seed%3, MaxStates: 3, MaxBound: models.Ticks(seed / 3 % 3), MaxDelay: models.Ticks(seed / 9 % 2), Partial: seed%4 == 0}
		spec, mutant := randomPair(seed, shape)
		want := map[models.TimeDomain]int{
			models.DenseTime: bruteForce(spec, mutant, k, k+1, shape.MaxBound),
			models.TickTime:  bruteForce(spec, mutant, k, 1, shape.MaxBound),
		}
		lengths[want[models.DenseTime]]++
		wholeWillDo := want[models.DenseTime] == want[models.TickTime]
		if !wholeWillDo {
			needFractions++
		}
		for time, length := range want {
			for _, engine := range engines {
				got := ask(t, spec, mutant, engine, time, k)
				if len(got.Steps) != length || fractional(got.Steps) != (time == models.DenseTime && !wholeWillDo) {
					t.Fatalf("seed %d, %s in %s: got %s %q, want length %d\n%s", seed, engine, time, got.Verdict, models.FormatInputs(got.Steps), length, dump(spec, mutant))
				}
			}
		}
	}
	if len(lengths) != k+1 || needFractions < 10 {
		t.Errorf("the sample is too easy: lengths %v, and %d need fractions", lengths, needFractions)
	}
}

// Explicit search runs without a bound here, so its proofs are checked too.
func TestEnginesAgreeOnDeeperFaults(t *testing.T) {
	const k = 2
	for seed := range 300 {
		spec, mutant := randomPair(seed, testmodel.NetworkShape{Machines: 2 + seed%3, MaxStates: 5, MaxBound: models.Ticks(seed / 3 % 4 * 2), MaxDelay: models.Ticks(seed / 12 % 3), Partial: seed%5 == 0})
		time := []models.TimeDomain{models.DenseTime, models.TickTime}[seed%2]
		want := len(ask(t, spec, mutant, solver.Explicit, time, solver.NoBound).Steps)
		if want > k {
			want = 0
		}
		if got := len(ask(t, spec, mutant, solver.SAT, time, k).Steps); got != want {
			t.Fatalf("seed %d in %s: SAT finds length %d, explicit search %d\n%s", seed, time, got, want, dump(spec, mutant))
		}
	}
}
