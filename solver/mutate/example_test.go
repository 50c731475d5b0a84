package mutate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/mutate"
)

// toggle builds a switch that is reached through a panel, which never asks for its status.
func toggle() *models.Network {
	panel, lamp := models.MachineBuilder{Name: "panel"}, models.MachineBuilder{Name: "switch"}
	panel.Edge("p", "press", "flip", "p")
	panel.Edge("p", "on", "bright", "p")
	panel.Edge("p", "off", "dark", "p")
	lamp.Edge("down", "flip", "on", "up")
	lamp.Edge("up", "flip", "off", "down")
	lamp.Edge("up", "status", "on", "up")
	first, _ := panel.Build()
	second, _ := lamp.Build()
	network, err := models.NewNetwork([]*models.Machine{first, second}, "switch")
	if err != nil {
		log.Fatal(err)
	}
	return network
}

func ExampleFaults() {
	kinds := []models.FaultKind{models.OutputFault, models.TransferFault}
	result, err := mutate.Faults(context.Background(), toggle(), 1, kinds, mutate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict, result.Count(mutate.Killed), "killed,", result.Count(mutate.Masked), "masked")
	fmt.Println(models.FormatInputs(result.Tests[0].Steps))
	// Output:
	// complete 4 killed, 2 masked
	// press press press
}

func ExampleDomain() {
	spec := toggle()
	mutation := spec.Machine(1).Blank()
	for _, rule := range spec.Machine(1).Rules() {
		mutation.Add(rule)
	}
	mutation.Edge("up", "flip", "off", "worn") // a spare state
	mutation.Edge("worn", "flip", "on", "up")
	mutation.Edge("worn", "flip", "on", "worn")
	machine, _ := mutation.Build()
	domain, err := models.NewDomain(spec, 1, machine)
	if err != nil {
		log.Fatal(err)
	}
	result, err := mutate.Domain(context.Background(), domain, mutate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict, "for", domain.Size(), "mutants:", models.FormatInputs(result.Tests[0].Steps))
	// Output: complete for 3 mutants: press press press press
}
