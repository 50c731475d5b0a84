package suite_test

import (
	"context"
	"fmt"
	"log"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/suite"
)

func ExampleGenerate() {
	b := models.MachineBuilder{Name: "turnstile"}
	b.Edge("locked", "coin", "thanks", "open")
	b.Edge("locked", "push", "alarm", "locked")
	b.Edge("open", "coin", "thanks", "open")
	b.Edge("open", "push", "turn", "locked")
	turnstile, err := b.Build()
	if err != nil {
		log.Fatal(err)
	}
	network, err := models.NewNetwork([]*models.Machine{turnstile})
	if err != nil {
		log.Fatal(err)
	}
	result, err := suite.Generate(context.Background(), network, suite.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Guarantee)
	for test := range result.Tests() {
		fmt.Println(models.FormatInputs(test.Steps))
	}
	// Output:
	// Detects every deterministic implementation that is not equivalent to the machine and has at most 2 states (2 after minimisation, plus 0).
	// coin push push coin coin push
	// push push
}
