package testability_test

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/refusal"
	"github.com/keyhole/keyhole/solver/testability"
)

// analyse runs both engines, and wants one answer from them.
func analyse(t *testing.T, spec, model *models.LTS) (testability.Result, refusal.Environment, error) {
	t.Helper()
	env, err := refusal.NewEnvironment(spec, model)
	if err != nil {
		t.Fatal(err)
	}
	explicit, err := testability.Analyse(t.Context(), spec, env, testability.Options{Settings: solver.Settings{Engine: solver.Explicit}})
	bySAT, satErr := testability.Analyse(t.Context(), spec, env, testability.Options{Settings: solver.Settings{Engine: solver.SAT}})
	if errors.Is(err, solver.ErrInternal) || (err == nil) != (satErr == nil) || !reflect.DeepEqual(explicit.States, bySAT.States) {
		t.Fatalf("the engines differ: %v, %v and %v, %v\n%s\n%s", explicit.States, err, bySAT.States, satErr, testmodel.Dump(spec), testmodel.Dump(model))
	}
	return explicit, env, err
}

// lattice lists the paper's lattice for n actions. An element is a family of
// refusals closed under subsets, with bit X set if it has the set X.
func lattice(n int) (families []uint) {
	for family := uint(1); family < 1<<(1<<n); family += 2 {
		closed := true
		for set := range 1 << n {
			for a := range n {
				closed = closed && (family>>set&1 == 0 || family>>(set&^(1<<a))&1 == 1)
			}
		}
		if closed {
			families = append(families, family)
		}
	}
	return families
}

// psi replaces the refusals of a state by a family.
func psi(g *models.RefusalGraph, s models.State, family uint) *models.LTS {
	nodes := make([]models.RefusalNode, g.StateCount())
	for i := range nodes {
		nodes[i] = g.Node(models.State(i))
	}
	nodes[s].Acceptances = nil
	for set := range 1 << len(g.From(s)) {
		var accepted []models.Label
		for a, t := range g.From(s) {
			if set>>a&1 == 0 {
				accepted = append(accepted, t.Label)
			}
		}
		if family>>set&1 == 1 {
			nodes[s].Acceptances = append(nodes[s].Acceptances, accepted)
		}
	}
	return models.NewRefusalGraph(g.LTS, nodes).System()
}

// walk is the algorithm of section 4.2. It returns the limits, and the erroneous
// families that it found to be undetected.
func walk(errs []uint, detected func(uint) bool) (limits, undetected []uint) {
	for len(errs) > 0 {
		least := slices.DeleteFunc(slices.Clone(errs), func(e uint) bool {
			return slices.ContainsFunc(errs, func(f uint) bool { return f != e && f&^e == 0 })
		})
		for _, e := range least {
			if detected(e) {
				limits, errs = append(limits, e), slices.DeleteFunc(errs, func(f uint) bool { return e&^f == 0 })
			} else {
				undetected, errs = append(undetected, e), slices.DeleteFunc(errs, func(f uint) bool { return f == e })
			}
		}
	}
	return limits, undetected
}

// below is the family of all subsets of a set of offered actions.
func below(actions, offered []models.Action) (family uint) {
	for set, members := range testmodel.Subsets(offered) {
		if !slices.ContainsFunc(members, func(a models.Action) bool { return !slices.Contains(actions, a) }) {
			family |= 1 << set
		}
	}
	return family
}

func TestAgainstTheLatticeWalk(t *testing.T) {
	limitCount, spotCount := 0, 0
	for seed := range 400 {
		r := testmodel.Rand(seed)
		alphabets := [][2]string{{"a g h tau", "e g h tau"}, {"a b ?g tau", "e !g tau"}, {"!x a g tau", "!x g e"}, {"g h i", "g h i e"}}[seed%4]
		spec := testmodel.LTS(r, testmodel.Shape{MaxStates: 3, Actions: strings.Fields(alphabets[0]), Cycles: true})
		result, env, err := analyse(t, spec, testmodel.LTS(r, testmodel.Shape{MaxStates: 3, Actions: strings.Fields(alphabets[1]), Cycles: true}))
		if err != nil {
			continue
		}
		g := result.Graph
		embedded, _ := env.Embed(t.Context(), spec)
		detected := func(impl *models.LTS) bool {
			faulty, _ := env.Embed(t.Context(), impl)
			return testmodel.Exceeds(faulty.LTS, embedded.LTS).Refusal >= 0
		}
		for i, state := range result.States {
			s := models.State(i)
			var own, blind uint
			for _, set := range g.Refusals(s) {
				own |= below(set, g.Offered(s))
			}
			errs := slices.DeleteFunc(lattice(len(g.From(s))), func(family uint) bool { return family&^own == 0 })
			limits, undetected := walk(errs, func(family uint) bool { return detected(psi(g, s, family)) })
			var got []uint
			for _, limit := range state.Limits {
				got = append(got, below(limit, g.Offered(s)))
			}
			slices.Sort(got)
			slices.Sort(limits)
			for _, spot := range state.BlindSpots {
				blind |= below(spot, g.Offered(s))
				if faulty := g.Degrade(s, spot).System(); testmodel.Exceeds(faulty, spec).Refusal < 0 || detected(faulty) {
					t.Fatalf("seed %d: %v is no blind spot of state %d", seed, spot, s)
				}
			}
			hidden := own
			for _, family := range undetected {
				hidden |= family
			}
			if !slices.Equal(got, limits) || blind|own != hidden {
				t.Fatalf("seed %d, state %d: got %+v, and the walk gives %b and %b", seed, s, state, limits, undetected)
			}
			limitCount, spotCount = limitCount+len(limits), spotCount+len(state.BlindSpots)
		}
	}
	if limitCount < 200 || spotCount < 200 {
		t.Errorf("only %d limits and %d blind spots", limitCount, spotCount)
	}
}

// offering is an environment that picks one of the sets of gates, and offers it.
func offering(sets [][]int, width int) (spec, env *models.LTS) {
	var s, e models.Builder
	for a := range width {
		s.Edge("ready", fmt.Sprintf("g%02d", a), "done")
		e.Edge("start", "begin", "choosing")
		e.Edge("unused", fmt.Sprintf("g%02d", a), "unused")
	}
	for i, set := range sets {
		e.Edge("choosing", "tau", fmt.Sprint(i))
		for _, a := range set {
			e.Edge(fmt.Sprint(i), fmt.Sprintf("g%02d", a), "served")
		}
	}
	e.Edge("served", "ok", "end")
	return s.Build(), e.Build()
}

func TestWideStatesAgainstAllSubsets(t *testing.T) {
	for seed := range 200 {
		r := testmodel.Rand(seed)
		const width = 9
		sets, masks := make([][]int, 1+r.IntN(10)), []int{}
		for i := range sets {
			sets[i] = r.Perm(width)[:1+r.IntN(4)]
			masks = append(masks, 0)
			for _, a := range sets[i] {
				masks[i] |= 1 << a
			}
		}
		detected := func(x int) bool { return slices.ContainsFunc(masks, func(m int) bool { return m&^x == 0 }) }
		var limits, spots int
		for x := 1; x < 1<<width; x++ {
			flips := 0 // the neighbours on the other side of the border
			for a := range width {
				if detected(x^1<<a) != detected(x) {
					flips++
				}
			}
			if size := bits.OnesCount(uint(x)); detected(x) && flips == size {
				limits++
			} else if !detected(x) && flips == width-size {
				spots++
			}
		}
		spec, env := offering(sets, width)
		result, _, err := analyse(t, spec, env)
		if err != nil || len(result.States[0].Limits) != limits || len(result.States[0].BlindSpots) != spots {
			t.Fatalf("seed %d: %+v, %v; want %d limits and %d blind spots", seed, result.States, err, limits, spots)
		}
	}
}

func TestTenPairsAmongSeventyActions(t *testing.T) {
	var sets [][]int
	for i := range 10 {
		sets = append(sets, []int{i, 69 - i})
	}
	spec, env := offering(sets, 70)
	if result, _, err := analyse(t, spec, env); err != nil || len(result.States[0].Limits) != 10 || len(result.States[0].BlindSpots) != 1024 {
		t.Errorf("got %s, %v", result.Verdict, err)
	}
}

func TestEnginesAgreeOnOuterActions(t *testing.T) {
	for seed := range 300 {
		r := testmodel.Rand(seed)
		spec := testmodel.LTS(r, testmodel.Shape{MaxStates: 6, Actions: strings.Fields("a b c d e f g h tau tau tau")})
		_, _, err := analyse(t, spec, testmodel.LTS(r, testmodel.Shape{MaxStates: 3, Actions: strings.Fields("g h x tau")}))
		if _, diverges := errors.AsType[*refusal.DivergenceError](err); err != nil && !diverges {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestAnEndedContextGivesUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	spec, model := offering([][]int{{0}}, 2)
	env, _ := refusal.NewEnvironment(spec, model)
	if result, err := testability.Analyse(ctx, spec, env, testability.Options{}); err != nil || result.Verdict != testability.Unknown {
		t.Errorf("got %s, %v", result.Verdict, err)
	}
}

func ExampleAnalyse() {
	var spec, user models.Builder
	spec.Edge("ready", "tea", "done")
	spec.Edge("ready", "coffee", "done")
	// This user takes whichever drink comes, and only then says thanks.
	user.Edge("thirsty", "tea", "served")
	user.Edge("thirsty", "coffee", "served")
	user.Edge("served", "thanks", "gone")
	machine := spec.Build()
	env, _ := refusal.NewEnvironment(machine, user.Build())
	result, _ := testability.Analyse(context.Background(), machine, env, testability.Options{})
	fmt.Println(result.Verdict, "limits:", result.States[0].Limits, "blind spots:", result.States[0].BlindSpots)
	// Output: degraded limits: [[coffee tea]] blind spots: [[coffee] [tea]]
}
