package sat_test

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/solver/sat"
)

func Example() {
	solver := sat.Gini()
	defer solver.Close()
	formula := cnf.New(solver)
	rain, wet := formula.Fresh(), formula.Fresh()
	formula.Implies(rain, wet)

	answer, _ := solver.Solve(context.Background(), rain)
	fmt.Println(answer.Satisfiable, answer.Value(wet))
	answer, _ = solver.Solve(context.Background(), rain, wet.Not())
	fmt.Println(answer.Satisfiable, len(answer.Core))
	// Output:
	// true true
	// false 2
}

// The assumptions of one query are not in the next.
func ExampleExport() {
	solver := sat.Export(sat.Gini, func(write func(io.Writer) error) error { return write(os.Stdout) })()
	defer solver.Close()
	solver.Add([]cnf.Lit{1, -2})
	_, _ = solver.Solve(context.Background(), -1, 2)
	solver.Add([]cnf.Lit{2})
	_, _ = solver.Solve(context.Background(), 3)
	// Output:
	// c result: UNSAT
	// p cnf 2 3
	// 1 -2 0
	// -1 0
	// 2 0
	// c result: SAT
	// p cnf 3 3
	// 1 -2 0
	// 2 0
	// 3 0
}
