package lead_test

import (
	"context"
	"fmt"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/encode/lead"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/sat"
)

// Ask for a word whose second input takes the last transition.
func Example() {
	var b models.Builder
	b.Edge("closed", "?open", "opening")
	b.Edge("opening", "!ready", "idle")
	b.Edge("idle", "?data", "idle")
	spec := b.Build()

	solver := sat.Gini()
	defer solver.Close()
	everywhere := func(models.State) bool { return true }
	encoding := lead.New(cnf.New(solver), spec, lead.Options{MaxOutputs: 1, Matters: everywhere})
	encoding.AddLayer(everywhere)
	encoding.AddLayer(everywhere)
	goal, _ := encoding.Goal(2, spec.Transitions()[2])
	solution, _ := solver.Solve(context.Background(), goal, encoding.Sent(2))
	for _, l := range encoding.Word(solution, 2) {
		fmt.Println(spec.Action(l))
	}
	// Output:
	// ?open
	// !ready
	// ?data
}
