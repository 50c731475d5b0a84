package setcover_test

import (
	"context"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/keyhole/keyhole/internal/testsat"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/setcover"
)

func TestMain(m *testing.M) { testsat.Main(m) }

func randomSets(seed uint64, count, elements int) []setcover.Set {
	random := rand.New(rand.NewPCG(seed, 1))
	sets := make([]setcover.Set, count)
	for s := range sets {
		sets[s].Cost = 1 + random.IntN(1+int(seed%4))
		for range random.IntN(8) {
			sets[s].Elements = append(sets[s].Elements, int32(random.IntN(elements)))
		}
	}
	return sets
}

func measure(sets []setcover.Set, chosen func(int) bool) (union uint64, cost int) {
	for s, set := range sets {
		if chosen(s) {
			cost += set.Cost
			for _, e := range set.Elements {
				union |= 1 << e
			}
		}
	}
	return union, cost
}

// check returns the cost of a cover, after making sure that it is one.
func check(ctx context.Context, t *testing.T, settings solver.Settings, sets []setcover.Set) (setcover.Cover, int) {
	t.Helper()
	cover, err := setcover.Least(ctx, settings, sets)
	if err != nil {
		t.Fatal(err)
	}
	chosen := map[int]bool{}
	for _, s := range cover.Chosen {
		chosen[s] = true
	}
	all, _ := measure(sets, func(int) bool { return true })
	union, cost := measure(sets, func(s int) bool { return chosen[s] })
	if union != all || len(chosen) != len(cover.Chosen) {
		t.Fatalf("%v does not cover %v once", cover.Chosen, sets)
	}
	return cover, cost
}

func TestOptimalOnlyWhereItIs(t *testing.T) {
	unproved := 0
	for seed := range uint64(400) {
		sets := randomSets(seed, int(seed%13), 10)
		all, least := measure(sets, func(int) bool { return true })
		for mask := range 1 << len(sets) {
			if union, cost := measure(sets, func(s int) bool { return mask>>s&1 == 1 }); union == all {
				least = min(least, cost)
			}
		}
		alone, cost := check(t.Context(), t, solver.Settings{}, sets)
		if alone.Optimal && cost != least {
			t.Fatalf("seed %d: cost %d is called optimal, but %d is possible", seed, cost, least)
		}
		if !alone.Optimal {
			unproved++
		}
		if helped, cost := check(t.Context(), t, solver.Settings{Optimiser: testsat.Optimiser()}, sets); !helped.Optimal || cost != least {
			t.Fatalf("seed %d: with the optimiser, %+v costs %d, want an optimal %d", seed, helped, cost, least)
		}
	}
	if unproved == 0 {
		t.Error("no case needed the optimiser")
	}
}

func TestNamedEngineRepeatsItself(t *testing.T) {
	sets, settings := randomSets(4, 110, 64), solver.Settings{Engine: solver.SAT, Optimiser: testsat.Optimiser()}
	first, _ := check(t.Context(), t, settings, sets)
	if second, _ := check(t.Context(), t, settings, sets); !reflect.DeepEqual(first, second) {
		t.Errorf("%v, then %v", first, second)
	}
}

func TestStoppedSearchStillCovers(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if cover, _ := check(ctx, t, solver.Settings{Optimiser: testsat.Optimiser()}, randomSets(4, 110, 64)); cover.Optimal {
		t.Error("a cover was called optimal without a proof")
	}
}
