package refusal_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/refusal"
)

var same = testmodel.Difference{Trace: -1, Refusal: -1}

func graphOf(t *testing.T, m *models.LTS) *models.RefusalGraph {
	t.Helper()
	g, err := refusal.Graph(t.Context(), m, solver.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func wantEquivalent(t *testing.T, seed int, g *models.RefusalGraph, m *models.LTS) {
	t.Helper()
	if system := g.System(); testmodel.Exceeds(system, m) != same || testmodel.Exceeds(m, system) != same {
		t.Fatalf("seed %d: the graph differs from the system\n%s\n%s", seed, testmodel.Dump(system), testmodel.Dump(m))
	}
}

func TestGraphHasTheFailuresOfItsSystem(t *testing.T) {
	for seed := range 500 {
		m := testmodel.LTS(testmodel.Rand(seed), testmodel.Shape{MaxStates: 6, Actions: []string{"c", "b", "a", "tau", "tau"}, Cycles: true})
		g := graphOf(t, m)
		wantEquivalent(t, seed, g, m)
		for s := range models.State(g.StateCount()) {
			states := testmodel.Successors(m, m.Initial(), g.Trace(s)...)
			if !slices.Equal(states, g.Node(s).Origin) {
				t.Fatalf("seed %d: state %d stands for %v, and its trace leads to %v", seed, s, g.Node(s).Origin, states)
			}
			for _, set := range testmodel.Subsets(g.Offered(s)) {
				maximal := testmodel.MayRefuse(m, states, set) && !slices.ContainsFunc(g.Offered(s), func(a models.Action) bool {
					return !slices.Contains(set, a) && testmodel.MayRefuse(m, states, append(slices.Clone(set), a))
				})
				if maximal != slices.ContainsFunc(g.Refusals(s), func(listed []models.Action) bool { return slices.Equal(listed, set) }) {
					t.Fatalf("seed %d: state %d has the refusals %v, which is wrong about %v", seed, s, g.Refusals(s), set)
				}
			}
		}
	}
}

// pair draws a component and an environment, in turn with unmarked gates, marked
// ones, and an outer action that both have.
func pair(t *testing.T, seed int) (*models.LTS, refusal.Environment) {
	r, alphabets := testmodel.Rand(seed), [][2]string{{"a g h tau", "e g h tau"}, {"a ?g !h tau", "e !g ?h tau"}, {"!x g tau", "!x g e"}}[seed%3]
	spec := testmodel.LTS(r, testmodel.Shape{MaxStates: 3, Actions: strings.Fields(alphabets[0]), Cycles: true})
	env, err := refusal.NewEnvironment(spec, testmodel.LTS(r, testmodel.Shape{MaxStates: 3, Actions: strings.Fields(alphabets[1]), Cycles: true}))
	if err != nil {
		t.Fatal(err)
	}
	return spec, env
}

func TestProposition10(t *testing.T) {
	convergent := 0
	for seed := range 600 {
		spec, env := pair(t, seed)
		product, err := models.Parallel(t.Context(), spec, env.Model, env.Gates)
		composed, composeErr := refusal.Compose(t.Context(), graphOf(t, spec), graphOf(t, env.Model), env.Gates, solver.Settings{})
		if err = errors.Join(err, composeErr); err != nil {
			t.Fatal(err)
		}
		wantEquivalent(t, seed, composed, product.LTS)
		embedded, embedErr := env.Embed(t.Context(), spec)
		restricted, err := refusal.Restrict(t.Context(), composed, env.Hidden(), solver.Settings{})
		if (err == nil) != (embedErr == nil) {
			t.Fatalf("seed %d: the system says %v and the graph says %v", seed, embedErr, err)
		}
		if err == nil {
			convergent++
			wantEquivalent(t, seed, restricted, embedded.LTS)
		}
	}
	if convergent < 200 || convergent > 550 {
		t.Errorf("%d pairs converge", convergent)
	}
}

func TestPropositions4And5(t *testing.T) {
	reductions, detected := 0, 0
	for seed := range 2500 {
		spec, env := pair(t, seed)
		r := testmodel.Rand(-seed)
		impl := testmodel.Variant(r, spec)
		worse := testmodel.Variant(r, impl)
		embeddedSpec, err1 := env.Embed(t.Context(), spec)
		embeddedImpl, err2 := env.Embed(t.Context(), impl)
		embeddedWorse, err3 := env.Embed(t.Context(), worse)
		if errors.Join(err1, err2, err3) != nil {
			continue
		}
		through := testmodel.Exceeds(embeddedImpl.LTS, embeddedSpec.LTS)
		if testmodel.Exceeds(impl, spec) == same {
			if reductions++; through != same {
				t.Fatalf("seed %d: a reduction is rejected through the environment", seed)
			}
		}
		if through.Refusal >= 0 && testmodel.Exceeds(impl, worse) == same && testmodel.Exceeds(worse, impl).Trace < 0 {
			if detected++; testmodel.Exceeds(embeddedWorse.LTS, embeddedSpec.LTS).Refusal < 0 {
				t.Fatalf("seed %d: a fault is detected and a worse one is not", seed)
			}
		}
	}
	if reductions < 100 || detected < 50 {
		t.Errorf("only %d reductions and %d detected faults", reductions, detected)
	}
}

func TestEnvironment(t *testing.T) {
	for _, c := range []struct{ spec, env, gate, want string }{
		{"0 a 1", "0 b 1", "", "shares no action"},
		{"0 ?a 1", "0 ?a 1", "", "its ?a does not synchronise with the specification's ?a, but !a would"},
		{"0 a 1", "0 a 1", "z", `neither side has the gate "z"`},
		{"0 a 1", "0 a 1", "tau", "cannot be a gate"},
		{"0 a 1, 1 g 2, 2 tau 3, 3 h 1", "p g q, q h p", "", "after a, this cycle can repeat for ever unseen: (1,p) -g-> (2,q) -tau-> (3,q) -h-> (1,p)"},
		{"0 tau 0, 0 g 1", "p g q", "", "(0,p) tau (0,p), (0,p) tau (1,q); excess []"},
		{"0 ?g 1, 0 !x 2", "p !g q, q !g r", "x", "(0,p) tau (1,q); excess [?g ?g]"},
		{"0 g 1", "p g q, p !e r", "!e", "(0,p) tau (1,q); excess [?e]"},
	} {
		got, err := func() (string, error) {
			spec := testmodel.Parse(c.spec)
			env, err := refusal.NewEnvironment(spec, testmodel.Parse(c.env))
			if err == nil && c.gate != "" {
				err = env.AddGate(models.ParseAction(c.gate), spec)
			}
			if err != nil {
				return "", err
			}
			embedded, err := env.Embed(t.Context(), spec)
			excess, excessErr := env.Excess(t.Context(), spec)
			return fmt.Sprintf("%s; excess [%v]", testmodel.Dump(embedded.LTS), excess), errors.Join(err, excessErr)
		}()
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s in %s: got %q, want %q", c.spec, c.env, got, c.want)
		}
	}
}

func ExampleGraph() {
	var b models.Builder
	b.Edge("idle", "coin", "paid")
	b.Edge("paid", "tea", "idle")
	b.Edge("paid", "coffee", "idle")
	b.Edge("paid", "tau", "no beans")
	b.Edge("no beans", "tea", "idle")
	g, _ := refusal.Graph(context.Background(), b.Build(), solver.Settings{})
	for s := range models.State(g.StateCount()) {
		fmt.Printf("after <%v>: offers %v, may refuse %v\n", g.Trace(s), g.Offered(s), g.Refusals(s))
	}
	// Output:
	// after <>: offers [coin], may refuse [[]]
	// after <coin>: offers [coffee tea], may refuse [[coffee]]
}
