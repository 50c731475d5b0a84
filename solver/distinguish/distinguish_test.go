package distinguish_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/distinguish"
)

var engines = []solver.Engine{solver.Explicit, solver.SAT}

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
	return spec, testmodel.Must(spec.WithMutant(c, testmodel.Mutant(r, spec.Machine(c))))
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
				for n := range int64(bound)*grid + min(int64(bound), 1) + 1 {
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
	for seed := range 360 {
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
	if len(lengths) != k+1 || needFractions < 5 {
		t.Errorf("the sample is too easy: lengths %v, and %d need fractions", lengths, needFractions)
	}
}

// In ticks brute force can run out of configurations, and so check proofs too.
func TestExplicitSearchWithoutBound(t *testing.T) {
	verdicts, longest := map[distinguish.Verdict]int{}, 0
	for seed := range 250 {
		shape := testmodel.NetworkShape{Machines: 2 + seed%2, MaxStates: 4, MaxBound: models.Ticks(seed / 2 % 4), MaxDelay: models.Ticks(seed / 8 % 3), Partial: seed%5 == 0}
		spec, mutant := randomPair(seed, shape)
		ticks, dense := ask(t, spec, mutant, solver.Explicit, models.TickTime, solver.NoBound), ask(t, spec, mutant, solver.Explicit, models.DenseTime, solver.NoBound)
		if want := bruteForce(spec, mutant, 1000, 1, shape.MaxBound); len(ticks.Steps) != want {
			t.Fatalf("seed %d in ticks: got length %d, want %d\n%s", seed, len(ticks.Steps), want, dump(spec, mutant))
		}
		if most := bruteForce(spec, mutant, 1000, 2, shape.MaxBound); most > 0 && (dense.Steps == nil || len(dense.Steps) > most) {
			t.Fatalf("seed %d in dense time: got length %d, but halves need only %d\n%s", seed, len(dense.Steps), most, dump(spec, mutant))
		}
		verdicts[dense.Verdict]++
		longest = max(longest, len(dense.Steps))
	}
	if len(verdicts) != 2 || verdicts[distinguish.Equivalent] < 30 || longest < 6 {
		t.Errorf("verdicts %v, and the longest sequence has %d inputs", verdicts, longest)
	}
}

// retimed multiplies a machine's times by a factor. In one state it then adds 1 to each guard bound.
func retimed(m *models.Machine, factor models.Ticks, late models.State) *models.Machine {
	b := m.Blank()
	for _, r := range m.Rules() {
		var shift models.Ticks
		if r.From == late {
			shift = 1
		}
		if r.Delay *= factor; r.Guard.Low > 0 || r.Guard.LowOpen {
			r.Guard.Low = r.Guard.Low*factor + shift
		}
		if r.Guard.High != models.Infinity {
			r.Guard.High = r.Guard.High*factor + shift
		}
		b.Add(r)
	}
	return testmodel.Must(b.Build())
}

func TestEnginesAgreeOnLargeAndShiftedGuards(t *testing.T) {
	const k = 4
	lengths := map[int]int{}
	for seed := range 200 {
		r, factor := testmodel.Rand(seed), []models.Ticks{1, 2, 5, 1000}[seed%4]
		small := testmodel.Network(r, testmodel.NetworkShape{Machines: 2, MaxStates: 4, MaxBound: 3, MaxDelay: models.Ticks(seed % 3), Partial: seed%5 == 0})
		spec := testmodel.Must(models.NewNetwork([]*models.Machine{retimed(small.Machine(0), factor, -1), retimed(small.Machine(1), factor, -1)}))
		changed := retimed(small.Machine(1), factor, models.State(small.Machine(1).StateCount()-1))
		if seed/8%2 == 0 {
			changed = testmodel.Mutant(r, spec.Machine(1))
		}
		mutant, time := testmodel.Must(spec.WithMutant(1, changed)), []models.TimeDomain{models.DenseTime, models.TickTime}[seed/4%2]
		want := len(ask(t, spec, mutant, solver.Explicit, time, k).Steps)
		if got := len(ask(t, spec, mutant, solver.SAT, time, k).Steps); got != want {
			t.Fatalf("seed %d in %s: SAT finds length %d, explicit search %d\n%s", seed, time, got, want, dump(spec, mutant))
		}
		lengths[want]++
	}
	if len(lengths) != k+1 {
		t.Errorf("the sample is too easy: lengths %v", lengths)
	}
}

// Large networks take the shortcuts for steps that commute, or that nothing later needs.
func TestEnginesAgreeOnManyComponents(t *testing.T) {
	const k = 5
	lengths := map[int]int{}
	for seed := range 120 {
		r := testmodel.Rand(seed)
		var machines []*models.Machine
		for c := range 6 {
			inputs, outputs := []string{fmt.Sprint("i", c), fmt.Sprint("u", c)}, []string{"x", "x", "x", fmt.Sprint("u", c+1), fmt.Sprint("u", c+2)}
			machines = append(machines, testmodel.Machine(r, fmt.Sprint("m", c), testmodel.NetworkShape{MaxStates: 4, Partial: seed%3 == 0}, inputs, outputs))
		}
		spec := testmodel.Must(models.NewNetwork(machines))
		mutant := testmodel.Must(spec.WithMutant(2, testmodel.Mutant(r, machines[2])))
		want := bruteForce(spec, mutant, k, 1, 0)
		for _, engine := range engines {
			if got := len(ask(t, spec, mutant, engine, "", k).Steps); got != want {
				t.Fatalf("seed %d, %s: got length %d, want %d\n%s", seed, engine, got, want, dump(spec, mutant))
			}
		}
		lengths[want]++
	}
	if len(lengths) != k+1 {
		t.Errorf("the sample is too easy: lengths %v", lengths)
	}
}

// creeping sends v to m1 at the third of three inputs, each of which needs some wait.
const creeping = "a i/o b (0,inf); b i/o c (0,inf); c i/v d (0,inf); d u/o d; d w/p d"

func TestSequences(t *testing.T) {
	for _, c := range []struct {
		name, context, component, mutant string
		dense, ticks                     string // the sequences; empty if there is none
	}{
		{"quarters", creeping, "s v/u s [0,1); s v/w s [1,inf)", "s v/w s", "i@1/4 i@1/4 i@1/4", ""},
		{"whole where possible", creeping, "s v/u s [0,3); s v/w s [3,inf)", "s v/w s", "i@1 i@1 i@1/2", ""},
		{"a late bracket", creeping, "s v/u s [0,9); s v/w s [9,inf)", "s v/u s [0,9]; s v/w s (9,inf)", "i@1 i@1 i@7", "i@1 i@1 i@7"},
		{"a common factor", creeping, "s v/u s [0,1000); s v/w s [1000,inf)", "s v/w s", "i@1 i@1 i@1", "i@1 i@1 i@1"},
		{"the largest bound", "a i/v a; a u/o a", "s v/u s", "s v/u s [0,1000000000000]", "i@1000000000001", "i@1000000000001"},
		{"only a delay", "a i/v a; a u/o a", "s v/u t; t v/u t", "s v/u t; t v/u t [0,inf) 1", "i i", "i i"},
		{"delays that cancel", "a i/v b; b u/v a; a u/o a", "s v/u t [0,inf) 1; t v/u s [0,inf) 2", "s v/u t [0,inf) 3; t v/u s", "", ""},
		{"the mutant livelocks", "a i/v a; a u/o a; a w/v a", "s v/u t; t v/u s; x v/w x", "s v/u t; t v/w t [0,inf) 1", "i i", "i i"},
		{"the specification livelocks", "a i/v a; a u/o a; a w/v a", "s v/w s; x v/u x", "s v/u s", "", ""},
		{"the specification is partial", "a i/v a; a u/o a", "s v/u s [0,2]", "s v/u s", "", ""},
		{"a new output", "a i/v a; a u/o a", "s v/u s", "s v/crash s", "i", "i"},
		{"another initial state", "a i/v a; a u/o a; a w/p a", "s v/u t; t v/w t", "t v/w t; s v/u t", "i", "i"},
	} {
		spec := testmodel.ParseNetwork(c.context, c.component)
		mutant := testmodel.Must(spec.WithMutant(1, testmodel.ParseMachine("mutant", c.mutant)))
		for time, want := range map[models.TimeDomain]string{models.DenseTime: c.dense, models.TickTime: c.ticks} {
			for _, engine := range append(engines, solver.Auto) {
				if got := models.FormatInputs(ask(t, spec, mutant, engine, time, 4).Steps); got != want {
					t.Errorf("%s, %s in %s: got %q, want %q", c.name, engine, time, got, want)
				}
			}
		}
	}
}

func TestBoundsAndProofs(t *testing.T) {
	spec := testmodel.ParseNetwork("a i/v a; a u/o a; a w/o a", "s v/u t; t v/w s")
	masked, renamed := "s v/w s", "p v/u q; q v/w p"
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx      context.Context
		mutant   string
		settings solver.Settings
		bound    solver.Bound
		want     distinguish.Result
	}{
		{t.Context(), masked, solver.Settings{}, solver.NoBound, distinguish.Result{Verdict: distinguish.Equivalent, Cleared: 2, Masked: true}},
		{t.Context(), renamed, solver.Settings{}, 1, distinguish.Result{Verdict: distinguish.Equivalent}},
		{t.Context(), masked, solver.Settings{Engine: solver.Explicit}, 1, distinguish.Result{Verdict: distinguish.EquivalentToBound, Cleared: 1}},
		{t.Context(), "s v/z s", solver.Settings{Engine: solver.SAT}, solver.AtMost(0), distinguish.Result{Verdict: distinguish.EquivalentToBound}},
		{t.Context(), "s v/z s", solver.Settings{Engine: solver.Explicit}, solver.AtMost(0), distinguish.Result{Verdict: distinguish.EquivalentToBound}},
		{t.Context(), masked, solver.Settings{BoundedOnly: true}, 9, distinguish.Result{Verdict: distinguish.EquivalentToBound, Cleared: 9}},
		{t.Context(), masked, solver.Settings{Engine: solver.SAT}, solver.NoBound, distinguish.Result{Verdict: distinguish.EquivalentToBound, Cleared: distinguish.DefaultMaxInputs}},
		{ended, renamed, solver.Settings{Engine: solver.SAT}, 5, distinguish.Result{Verdict: distinguish.Unknown}},
		{ended, renamed, solver.Settings{}, 5, distinguish.Result{Verdict: distinguish.Unknown}},
	} {
		mutant := testmodel.Must(spec.WithMutant(1, testmodel.ParseMachine("mutant", c.mutant)))
		got, err := distinguish.Networks(c.ctx, spec, mutant, distinguish.Options{Settings: c.settings, MaxInputs: c.bound})
		if err != nil || got.Verdict != c.want.Verdict || got.Cleared != c.want.Cleared || got.Masked != c.want.Masked {
			t.Errorf("%s with %+v and bound %d: got %+v, %v, want %+v", c.mutant, c.settings, c.bound, got, err, c.want)
		}
	}
	if _, err := distinguish.Networks(t.Context(), spec, testmodel.ParseNetwork("a i/v a; a u/o a; a w/o a", "s v/z s"), distinguish.Options{}); err == nil {
		t.Error("a network with other wiring was taken for a mutant")
	}
}

func TestLivelock(t *testing.T) {
	n := testmodel.ParseNetwork("a i/v a; a u/o a; a w/v a", "s v/u t; t v/w x (0,1); x v/w x")
	for time, want := range map[models.TimeDomain]string{models.DenseTime: "i@0 i@1/2", models.TickTime: ""} {
		steps, err := distinguish.Livelock(t.Context(), n, distinguish.Options{Time: time})
		if got := models.FormatInputs(steps); err != nil || got != want {
			t.Errorf("in %s: got %q, %v, want %q", time, got, err, want)
		}
	}
}
