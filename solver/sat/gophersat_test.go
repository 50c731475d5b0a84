package sat_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/internal/testsat"
	"github.com/keyhole/keyhole/solver/sat"
)

// leastCost is -1 if there is no solution.
func leastCost(p sat.Problem) int {
	least := -1
	for b := range bits(1) << (len(p.Weights) - 1) {
		cost := 0
		for v := 1; v < len(p.Weights); v++ {
			if b.Value(cnf.Lit(v)) {
				cost += p.Weights[v]
			}
		}
		if (least < 0 || cost < least) && satisfies(b, p.Clauses, nil) {
			least = cost
		}
	}
	return least
}

func TestOptimiserAgainstBruteForce(t *testing.T) {
	for seed := range 200 {
		random := rand.New(rand.NewPCG(uint64(seed), 3))
		variables := 1 + random.IntN(10)
		problem := sat.Problem{Weights: make([]int, variables+1)}
		for v := 1; v <= variables; v++ {
			problem.Weights[v] = random.IntN([]int{2, 4, 100}[seed%3])
		}
		for range random.IntN(3 * variables) {
			clause := randomLits(random, 1+random.IntN(4), variables)
			for i := 0; seed%4 > 0 && i < len(clause); i++ {
				clause[i] = cnf.Lit(clause[i].Var()) // a set cover
			}
			problem.Clauses = append(problem.Clauses, clause)
		}
		last := -1
		err := testsat.Optimiser()(t.Context(), problem, func(solution sat.Answer, cost int) {
			if last >= 0 && cost >= last || !satisfies(solution, problem.Clauses, nil) {
				t.Errorf("%v: %v at cost %d is no improvement on %d", problem, solution.Model, cost, last)
			}
			last = cost
		})
		if want := leastCost(problem); err != nil || last != want {
			t.Fatalf("%v: cost %d, %v; want %d", problem, last, err, want)
		}
	}
}

func TestOptimiserStreamsBeforeItsProof(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 4))
	problem := sat.Problem{Weights: slices.Repeat([]int{1}, 301)}
	for range 600 {
		element := randomLits(random, 4, 300)
		for i, l := range element {
			element[i] = cnf.Lit(l.Var())
		}
		problem.Clauses = append(problem.Clauses, element)
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	var costs []int
	err := testsat.Optimiser()(ctx, problem, func(_ sat.Answer, cost int) {
		costs = append(costs, cost)
		cancel(errLimit)
	})
	if !errors.Is(err, errLimit) || len(costs) == 0 {
		t.Errorf("costs %v, %v", costs, err)
	}
}

func TestOptimiserRefusesBadWeights(t *testing.T) {
	for _, weights := range [][]int{{0, -1}, {0, sat.MaxCost, 1}} {
		if testsat.Optimiser()(t.Context(), sat.Problem{Weights: weights}, func(sat.Answer, int) {}) == nil {
			t.Errorf("weights %v were accepted", weights)
		}
	}
}

func TestMissingChildIsAnError(t *testing.T) {
	solver := sat.Gophersat(t.TempDir() + "/absent")()
	defer solver.Close()
	if _, err := solver.Solve(t.Context()); err == nil || !strings.Contains(err.Error(), "cannot start gophersat") {
		t.Errorf("got %v", err)
	}
}
