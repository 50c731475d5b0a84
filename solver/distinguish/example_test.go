package distinguish_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver/distinguish"
)

func Example() {
	read := func(name, edges string) *models.Machine {
		file, err := format.Read(strings.NewReader("digraph { __start0 -> s; "+edges+"}"), format.Options{Name: name})
		if err != nil {
			log.Fatal(err)
		}
		m, err := file.Machine()
		if err != nil {
			log.Fatal(err)
		}
		return m
	}
	spec, err := models.NewNetwork([]*models.Machine{
		read("bell", `s -> s [label="push/ring", delay=1]; s -> s [label="awake/opens"]; s -> s [label="asleep/silence"]`),
		read("porter", `s -> s [label="ring/awake", guard="[0,10]"]; s -> s [label="ring/asleep", guard="(10,inf)"]`),
	})
	if err != nil {
		log.Fatal(err)
	}
	mutant, err := spec.WithMutant(1, read("sleepless", `s -> s [label="ring/awake"]`))
	if err != nil {
		log.Fatal(err)
	}
	result, err := distinguish.Networks(context.Background(), spec, mutant, distinguish.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict, models.FormatInputs(result.Steps), result.Steps[0].Output, result.MutantSteps[0].Output)
	// Output: distinguishable push@10 silence opens
}
