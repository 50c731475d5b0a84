package sat_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/internal/testsat"
	"github.com/keyhole/keyhole/solver/sat"
)

func TestMain(m *testing.M) { testsat.Main(m) }

type backendCase struct {
	name    string
	backend sat.Backend
	// rounds scales each test, since a child process is slow to start.
	rounds int
}

var backends = []backendCase{
	{"gini", sat.Gini, 100},
	{"fresh gini", sat.Fresh(sat.Gini), 10},
	{"gophersat", testsat.Gophersat, 3},
}

func eachBackend(t *testing.T, test func(*testing.T, backendCase)) {
	for _, b := range backends {
		t.Run(b.name, func(t *testing.T) { test(t, b) })
	}
}

// randomLits may repeat a literal, or hold it with both signs.
func randomLits(random *rand.Rand, count, variables int) []cnf.Lit {
	lits := make([]cnf.Lit, count)
	for i := range lits {
		lits[i] = cnf.Lit((1 + random.IntN(variables)) * (1 - 2*random.IntN(2)))
	}
	return lits
}

// bits is an assignment with variable v in bit v-1.
type bits uint

func (b bits) Value(l cnf.Lit) bool { return (b>>(l.Var()-1)&1 == 1) == (l > 0) }

func satisfies(a cnf.Assignment, clauses [][]cnf.Lit, assumptions []cnf.Lit) bool {
	return !slices.ContainsFunc(assumptions, func(l cnf.Lit) bool { return !a.Value(l) }) &&
		!slices.ContainsFunc(clauses, func(clause []cnf.Lit) bool { return !slices.ContainsFunc(clause, a.Value) })
}

func bruteForce(variables int, clauses [][]cnf.Lit, assumptions []cnf.Lit) bool {
	for b := range bits(1) << variables {
		if satisfies(b, clauses, assumptions) {
			return true
		}
	}
	return false
}

// checkAnswer holds an answer against an oracle: its verdict, its model and its core.
func checkAnswer(t *testing.T, answer sat.Answer, clauses [][]cnf.Lit, assumptions []cnf.Lit, oracle func([]cnf.Lit) bool) {
	t.Helper()
	switch {
	case answer.Satisfiable:
		if !satisfies(answer, clauses, assumptions) {
			t.Fatalf("%v under %v: %v is no solution", clauses, assumptions, answer.Model)
		}
	case slices.ContainsFunc(answer.Core, func(l cnf.Lit) bool { return !slices.Contains(assumptions, l) }):
		t.Fatalf("%v under %v: the core %v has other literals", clauses, assumptions, answer.Core)
	case oracle(answer.Core):
		t.Fatalf("%v under %v: refuted, but the core %v has a solution", clauses, assumptions, answer.Core)
	}
}

func TestCallSequencesAgainstBruteForce(t *testing.T) {
	eachBackend(t, func(t *testing.T, b backendCase) {
		for seed := range 50 * b.rounds {
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			variables, solver := 1+random.IntN(9), b.backend()
			var clauses [][]cnf.Lit
			for range 60 {
				if random.IntN(3) > 0 {
					length := []int{1, 2, 2, 3, 3, 3, 3, 4, 4, 5}[random.IntN(10)]
					if random.IntN(300) == 0 {
						length = 0
					}
					clauses = append(clauses, randomLits(random, length, variables))
					solver.Add(slices.Clone(clauses[len(clauses)-1]))
					continue
				}
				assumptions := randomLits(random, random.IntN(4), variables)
				answer, err := solver.Solve(t.Context(), assumptions...)
				if err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
				checkAnswer(t, answer, clauses, assumptions, func(core []cnf.Lit) bool { return bruteForce(variables, clauses, core) })
			}
			solver.Close()
		}
	})
}

// pigeonholes, which no back end refutes in hours, bind only if selector is true.
// Their variables come after the selector.
func pigeonholes(selector cnf.Lit) (clauses [][]cnf.Lit) {
	const holes = 14
	sits := func(pigeon, hole int) cnf.Lit { return selector + cnf.Lit(1+pigeon*holes+hole) }
	for pigeon := range holes + 1 {
		somewhere := []cnf.Lit{-selector}
		for hole := range holes {
			somewhere = append(somewhere, sits(pigeon, hole))
			for other := range pigeon {
				clauses = append(clauses, []cnf.Lit{-sits(pigeon, hole), -sits(other, hole)})
			}
		}
		clauses = append(clauses, somewhere)
	}
	return clauses
}

var errLimit = errors.New("the test's limit")

// Interruptions fall before, during and after searches. Every answer between them
// must still be right.
func TestSolverIsUsableAfterInterruption(t *testing.T) {
	const variables, hard = 8, cnf.Lit(9)
	eachBackend(t, func(t *testing.T, b backendCase) {
		for seed := range 3 + b.rounds/15 {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			solver := b.backend()
			for _, clause := range pigeonholes(hard) {
				solver.Add(clause)
			}
			// An interruption asks gini about variable 1, which a formula has fixed.
			clauses := [][]cnf.Lit{{cnf.True}, {cnf.False}, {2, 3}}[seed%3:][:1:1]
			solver.Add(clauses[0])
			for range 30 {
				clauses = append(clauses, randomLits(random, 2+random.IntN(2), variables))
				solver.Add(clauses[len(clauses)-1])
				assumptions := randomLits(random, random.IntN(3), variables)
				oracle := func(core []cnf.Lit) bool { return bruteForce(variables, clauses, core) }

				ctx, cancel := context.WithTimeoutCause(t.Context(), time.Duration(random.IntN(1<<random.IntN(23))), errLimit)
				answer, err := solver.Solve(ctx, append(assumptions, hard)...)
				cancel()
				if err == nil && (answer.Satisfiable || oracle(assumptions)) || err != nil && !errors.Is(err, errLimit) {
					t.Fatalf("seed %d: the hard query gave %v, %v", seed, answer, err)
				}

				if answer, err = solver.Solve(t.Context(), append(assumptions, -hard)...); err != nil {
					t.Fatal(err)
				}
				answer.Core = slices.DeleteFunc(answer.Core, func(l cnf.Lit) bool { return l == -hard })
				checkAnswer(t, answer, clauses, assumptions, oracle)
			}
			solver.Close()
		}
	})
}

// A context that ends just as a search does must not spoil that answer or the next.
func TestInterruptionRacesWithAnswer(t *testing.T) {
	const variables = 50
	eachBackend(t, func(t *testing.T, b backendCase) {
		for seed := range b.rounds {
			random := rand.New(rand.NewPCG(uint64(seed), 2))
			solver, reference := b.backend(), sat.Gini()
			oracle := func(core []cnf.Lit) bool {
				answer, _ := reference.Solve(t.Context(), core...)
				return answer.Satisfiable
			}
			var clauses [][]cnf.Lit
			for range 50 {
				for range 5 {
					clauses = append(clauses, randomLits(random, 3, variables))
					solver.Add(clauses[len(clauses)-1])
					reference.Add(clauses[len(clauses)-1])
				}
				assumptions := randomLits(random, random.IntN(5), variables)
				ctx, cancel := context.WithCancelCause(t.Context())
				timer := time.AfterFunc(time.Duration(random.IntN(1<<random.IntN(22))), func() { cancel(errLimit) })
				answer, err := solver.Solve(ctx, assumptions...)
				timer.Stop()
				if err == nil {
					checkAnswer(t, answer, clauses, assumptions, oracle)
				} else if !errors.Is(err, errLimit) {
					t.Fatal(err)
				}
			}
			solver.Close()
		}
	})
}

func TestUnseenVariables(t *testing.T) {
	eachBackend(t, func(t *testing.T, b backendCase) {
		solver := b.backend()
		defer solver.Close()
		for _, assumptions := range [][]cnf.Lit{nil, {5000, -3}, {-5000}} {
			answer, err := solver.Solve(t.Context(), assumptions...)
			if err != nil || !answer.Satisfiable || !satisfies(answer, nil, assumptions) || answer.Value(9000) {
				t.Errorf("no clauses under %v: satisfiable %v, %v", assumptions, answer.Satisfiable, err)
			}
		}
	})
}
