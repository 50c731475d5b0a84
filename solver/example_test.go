package solver_test

import (
	"context"
	"fmt"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/cover"
)

// echo answers each of two pings.
func echo() *models.LTS {
	var b models.Builder
	b.Edge("0", "?ping", "1")
	b.Edge("1", "!pong", "2")
	b.Edge("2", "?ping", "3")
	b.Edge("3", "!pong", "0")
	return b.Build()
}

// Every question takes the same settings, and both engines give the same answer.
func ExampleSettings() {
	for _, engine := range []solver.Engine{solver.Explicit, solver.SAT} {
		result, _ := cover.Transitions(context.Background(), echo(), cover.Options{Settings: solver.Settings{Engine: engine}, MaxInputs: 2})
		fmt.Println(result.Stats.Engine, result.Verdict)
	}
	// Output:
	// explicit complete
	// sat complete
}

func ExampleAtMost() {
	for k := range 3 {
		result, _ := cover.Transitions(context.Background(), echo(), cover.Options{MaxInputs: solver.AtMost(k)})
		fmt.Println(result.MaxInputs, "inputs leave", len(result.Uncovered()))
	}
	// Output:
	// 0 inputs leave 4
	// 1 inputs leave 2
	// 2 inputs leave 0
}
