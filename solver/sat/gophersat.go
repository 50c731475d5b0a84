package sat

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
)

// Gophersat is a second back end in pure Go. It cannot be stopped, and two of its
// solvers in one process corrupt each other, so each runs in a child process:
// program, with its arguments, must call [ServeGophersat] and then exit.
//
// It learns nothing from one call to the next, and its core is all the assumptions.
func Gophersat(program string, args ...string) Backend {
	return func() Solver { return &gophersatSolver{child: child{program: program, args: args}} }
}

type gophersatSolver struct {
	clauseList
	child child
	sent  int // how much of lits the running child has
}

func (s *gophersatSolver) Solve(ctx context.Context, assumptions ...cnf.Lit) (Answer, error) {
	query := request{Clauses: s.lits[s.sent:], Assumptions: assumptions}
	var answer Answer
	err := s.child.ask(ctx, query, func(model []bool) error {
		answer = Answer{Satisfiable: true, Model: model}
		return s.check(answer, assumptions)
	})
	if err != nil {
		s.sent = 0
		return Answer{}, err
	}
	s.sent = len(s.lits)
	if !answer.Satisfiable {
		answer.Core = slices.Clone(assumptions)
	}
	return answer, nil
}

func (s *gophersatSolver) Close() { _ = s.child.stop() }

var errBadModel = errors.New("gophersat gave a wrong solution")

func (c *clauseList) check(answer Answer, assumptions []cnf.Lit) error {
	for clause := range c.all() {
		if !slices.ContainsFunc(clause, answer.Value) {
			return errBadModel
		}
	}
	for _, l := range assumptions {
		if !answer.Value(l) {
			return errBadModel
		}
	}
	return nil
}

// Problem asks for a solution of least cost. For a set cover, each set is a
// variable, and each element is the clause of the sets that hold it.
type Problem struct {
	Clauses [][]cnf.Lit
	// Weights is indexed by variable, as a model is: what it costs to make that
	// variable true. None is negative, and their sum is at most [MaxCost].
	Weights []int
}

// MaxCost is the greatest sum of weights: gophersat keeps a bound in 30 bits.
const MaxCost = 1<<30 - 1

// Optimiser hands ever cheaper solutions to improved. A nil error proves that the
// last one is optimal or, if there was none, that the clauses have no solution.
// If the context ends first, the error is its cause.
type Optimiser func(ctx context.Context, problem Problem, improved func(solution Answer, cost int)) error

// GophersatOptimiser minimises by pseudo-Boolean constraints, in a child process
// as for [Gophersat]. Its proofs end in seconds only for a few dozen variables.
func GophersatOptimiser(program string, args ...string) Optimiser {
	return func(ctx context.Context, problem Problem, improved func(Answer, int)) error {
		if err := problem.checkWeights(); err != nil {
			return err
		}
		var clauses clauseList
		for _, clause := range problem.Clauses {
			clauses.Add(clause)
		}
		worker := child{program: program, args: args}
		defer func() { _ = worker.stop() }()
		return worker.ask(ctx, request{Clauses: clauses.lits, Weights: problem.Weights}, func(model []bool) error {
			solution := Answer{Satisfiable: true, Model: model}
			if err := clauses.check(solution, nil); err != nil {
				return err
			}
			improved(solution, problem.cost(solution))
			return nil
		})
	}
}

func (p Problem) checkWeights() error {
	sum := 0
	for _, weight := range p.Weights {
		if weight < 0 || weight > MaxCost-sum {
			return fmt.Errorf("weights cannot be negative, or add up to more than %d", MaxCost)
		}
		sum += weight
	}
	return nil
}

func (p Problem) cost(solution Answer) int {
	cost := 0
	for v := 1; v < len(p.Weights); v++ {
		if solution.Value(cnf.Lit(v)) {
			cost += p.Weights[v]
		}
	}
	return cost
}
