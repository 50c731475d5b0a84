package survivor_test

import (
	"context"
	"fmt"
	"log"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/encode/survivor"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/sat"
)

// A test of one input leaves two of these four machines. Forbidding the original leaves the other.
func Example() {
	b := models.MachineBuilder{Name: "tap"}
	b.Edge("shut", "turn", "water", "open")
	b.Edge("open", "turn", "dry", "shut")
	tap, _ := b.Build()
	b.Edge("shut", "turn", "water", "open")
	b.Edge("shut", "turn", "dry", "open")
	b.Edge("open", "turn", "dry", "shut")
	b.Edge("open", "turn", "water", "open")
	mutation, _ := b.Build()
	spec, _ := models.NewNetwork([]*models.Machine{tap})
	domain, err := models.NewDomain(spec, 0, mutation)
	if err != nil {
		log.Fatal(err)
	}

	ctx, solver := context.Background(), sat.Gini()
	encoding := survivor.New(cnf.New(solver), domain)
	if err := encoding.Pass(ctx, models.SequenceTest{Steps: spec.Run([]models.Step{{Input: "turn"}})}); err != nil {
		log.Fatal(err)
	}
	encoding.Forbid(models.Mutant{0, 0}, []int{0, 1})
	answer, _ := solver.Solve(ctx)
	mutant, _ := encoding.Mutant(answer)
	fmt.Println(tap.Describe(domain.Changes(mutant)[0]))
	// Output: open -turn/water-> open
}
