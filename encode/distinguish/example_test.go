package distinguish_test

import (
	"context"
	"fmt"
	"log"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/encode/distinguish"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/sat"
)

func Example() {
	timer := func(limit models.Guard) *models.Machine {
		var b models.MachineBuilder
		b.TimedEdge("s", "poll", limit, "running", 0, "s")
		m, _ := b.Build() // the guards below are not empty
		return m
	}
	spec, err := models.NewNetwork([]*models.Machine{timer(models.Guard{High: 3})})
	if err != nil {
		log.Fatal(err)
	}
	mutant, err := spec.WithMutant(0, timer(models.Guard{High: 2, HighClosed: true}))
	if err != nil {
		log.Fatal(err)
	}
	ctx, backend := context.Background(), sat.Gini()
	defer backend.Close()
	encoding := distinguish.New(cnf.New(backend), spec, mutant, models.DenseTime, 1)
	if err := encoding.Extend(ctx); err != nil {
		log.Fatal(err)
	}
	answer, err := backend.Solve(ctx, encoding.Goal())
	if err != nil {
		log.Fatal(err)
	}
	steps, _ := encoding.Decode(answer)
	fmt.Println(answer.Satisfiable, encoding.Unfinished(answer), models.FormatInputs(steps))
	// Output: true false poll@5/2
}
