package testability_test

import (
	"context"
	"fmt"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/encode/testability"
	"github.com/keyhole/keyhole/solver/sat"
)

// The environment offers actions 0 and 1 together, so refusing only one goes unseen.
func Example() {
	solver := sat.Gini()
	defer solver.Close()
	encoding := testability.New(cnf.New(solver), 2, []testability.Probe{{Gates: []int{0, 1}}})
	encoding.RefuseOneOf([]int{1})
	unseen, _ := solver.Solve(context.Background(), encoding.Detected.Not())
	seen, _ := solver.Solve(context.Background(), encoding.Detected)
	fmt.Println(encoding.Refusal(unseen), encoding.Refusal(seen))
	// Output: [1] [0 1]
}
