package suite

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
)

// shortestSeparator searches forwards through pairs of states. If strict, an input
// that only one of two states defines separates them.
func shortestSeparator(m *table, a, b state, strict bool) int {
	length := map[[2]state]int{{a, b}: 1}
	for queue := [][2]state{{a, b}}; len(queue) > 0; queue = queue[1:] {
		for x := range symbol(m.inputs) {
			i, j := m.at(queue[0][0], x), m.at(queue[0][1], x)
			next := [2]state{m.next[i], m.next[j]}
			defined := !slices.Contains(next[:], nowhere)
			if m.output[i] != m.output[j] && (defined || strict) {
				return length[queue[0]]
			}
			if defined && length[next] == 0 {
				length[next], queue = length[queue[0]]+1, append(queue, next)
			}
		}
	}
	return 0
}

func TestMinimiseAndSeparate(t *testing.T) {
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 8))
		m := randomMachine(r, 1+r.IntN(16), 1+r.IntN(3), []float64{0, 0.1}[seed%2])
		minimal := testmodel.Must(Minimise(t.Context(), m))
		renumbered := testmodel.Must(alone(m).WithMutant(0, minimal)).Machine(0)
		for _, pair := range [][2]*models.Machine{{m, renumbered}, {renumbered, m}} {
			if differs(pair[0], pair[1], pair[0].Initial()[0], pair[1].Initial()[0], map[[2]models.State]bool{}) {
				t.Fatalf("minimisation changes %s", dump(m))
			}
		}
		spec := testmodel.Must(newSpecification(t.Context(), testmodel.Must(tabulate(minimal))))
		family := testmodel.Must(spec.harmonised(t.Context(), 1))
		for a := range state(minimal.StateCount()) {
			for b := range a {
				want := shortestSeparator(spec.table, a, b, false)
				if shortestSeparator(spec.table, a, b, true) == 0 || spec.distance(a, b) != want {
					t.Fatalf("states %d and %d are %d apart, want %d, in %s", a, b, spec.distance(a, b), want, dump(minimal))
				}
				shared := func(w word) bool {
					length := spec.separation(a, b, w)
					return length > 0 && includes(family[b], w[:length])
				}
				if want > 0 && (spec.separation(a, b, spec.appendSeparator(nil, a, b)) != want || !slices.ContainsFunc(family[a], shared)) {
					t.Fatalf("states %d and %d are not separated in %s", a, b, dump(minimal))
				}
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	session := alone(readMachine("../../examples/suites/session.dot"))
	for _, c := range []struct {
		network *models.Network
		options Options
		want    string
	}{
		{session, Options{ExtraStates: 30}, "an estimated 2.2e+26 input symbols"},
		{session, Options{Method: W, MaxSymbols: 200}, "the limit is 200"},
		{session, Options{MaxSymbols: 100}, "the limit is 100"},
		{session, Options{Method: Tour, MaxSymbols: 36}, "the limit is 36"},
		{session, Options{ExtraStates: -1}, "from 0 to 64"},
		{session, Options{Method: "uio"}, `no method "uio"`},
		{session, Options{Component: "other"}, "no component is named other"},
	} {
		if _, err := Generate(t.Context(), c.network, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v, want %s", c.options, err, c.want)
		}
	}
}

func TestPartialMachineBeyondStateCounting(t *testing.T) {
	var shortfalls int
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 9))
		m := testmodel.Must(Minimise(t.Context(), randomMachine(r, 12, 4, 0.4)))
		result, tests := generate(t, alone(m), Options{MaxSymbols: 3000})
		if result.Shortfall == nil {
			continue
		}
		if shortfalls++; !strings.HasPrefix(result.Guarantee, "Not complete") {
			t.Fatal(result.Guarantee)
		}
		plain := testmodel.Must(tabulate(m))
		for i, rule := range m.Rules() {
			for to := range state(m.StateCount()) {
				rules := slices.Clone(m.Rules())
				rules[i].To = to
				promised := shortestSeparator(plain, rule.To, to, false) > 0 && !plain.inCover(plain.at(rule.From, rule.Input))
				if promised && !kills(alone(m), alone(withRules(m, rules)), tests) {
					t.Fatalf("%s survives in %s", m.Describe(rules[i]), dump(m))
				}
			}
		}
	}
	if shortfalls < 10 {
		t.Errorf("only %d machines were beyond state counting", shortfalls)
	}
}

func TestStoppedIsUnknown(t *testing.T) {
	n := alone(readMachine("../../examples/suites/session.dot"))
	for _, method := range []Method{Best, HSI, Tour} {
		ctx, stop := context.WithCancelCause(t.Context())
		options := Options{Method: method}
		options.Progress = func(p solver.Progress) {
			if p.Activity != "minimising" && (method == Tour || !strings.HasPrefix(p.Activity, "composing")) {
				stop(errors.New("the time limit was reached"))
			}
		}
		result, err := Generate(ctx, n, options)
		if err != nil || result.Verdict != Unknown || len(slices.Collect(result.Tests())) > 0 {
			t.Errorf("%s: %s, %v", method, result.Verdict, err)
		}
	}
}

func TestMachineWithNoTransition(t *testing.T) {
	var b models.MachineBuilder
	n := alone(testmodel.Must(b.Build()))
	for _, method := range append(completeMethods, Tour) {
		if result, _ := generate(t, n, Options{Method: method, ExtraStates: 1}); result.Size != (Size{}) {
			t.Errorf("%s: %+v", method, result.Size)
		}
	}
}

func BenchmarkGenerate(b *testing.B) {
	n := alone(randomMachine(rand.New(rand.NewPCG(1, 1)), 2000, 20, 0))
	for _, method := range []Method{Best, HSI, Wp, Tour} {
		b.Run(string(method), func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(testmodel.Must(Generate(b.Context(), n, Options{Method: method})).Size.Symbols), "symbols")
			}
		})
	}
}
