package word_test

import (
	"context"
	"fmt"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/encode/word"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/sat"
)

// A fact holds of a word if the clauses have no solution without it.
func Example() {
	var b models.Builder
	b.Edge("idle", "?ping", "busy")
	b.Edge("busy", "!pong", "idle")
	spec := b.Build()

	solver := sat.Gini()
	defer solver.Close()
	encoding := word.New(cnf.New(solver), spec)
	view := encoding.Start(spec.Initial())
	for _, a := range []models.Action{models.In("ping"), models.Out("pong"), models.Out("pong")} {
		view = encoding.After(view, a)
		denial, _ := solver.Solve(context.Background(), encoding.Possible(view).Not())
		fmt.Println(a, "is possible:", !denial.Satisfiable)
	}
	// Output:
	// ?ping is possible: true
	// !pong is possible: true
	// !pong is possible: false
}
