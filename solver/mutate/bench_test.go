package mutate_test

import (
	"cmp"
	"context"
	"flag"
	"testing"

	"github.com/keyhole/keyhole/bench/family"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/mutate"
)

var (
	size = flag.Int("size", 0, "the size of each family, in place of its default")
	seed = flag.Uint64("seed", 1, "the seed of each family")
)

func BenchmarkFamilies(b *testing.B) {
	for _, f := range family.All() {
		if f.Question != "mutate" {
			continue
		}
		b.Run(f.Name, func(b *testing.B) {
			instance, err := f.Generate(cmp.Or(*size, f.DefaultSize), *seed)
			if err != nil {
				b.Fatal(err)
			}
			var result mutate.Result
			for b.Loop() {
				if result, err = ask(b.Context(), instance); err != nil || result.Verdict != mutate.Complete {
					b.Fatal(result.Verdict, err)
				}
			}
			inputs := 0
			for _, test := range result.Tests {
				inputs += len(test.Steps)
			}
			for unit, n := range map[string]int{"tests": len(result.Tests), "inputs": inputs, "solves": result.Stats.Solves, "clauses": result.Stats.Clauses} {
				b.ReportMetric(float64(n), unit)
			}
		})
	}
}

// operands gives the network of an instance, whose first file is the component, and its domain if it has one.
func operands(instance family.Instance) (spec *models.Network, domain *models.Domain, err error) {
	var machines []*models.Machine
	var mutation *models.Machine
	for _, file := range instance.Files {
		if file.Name == "domain.dot" {
			mutation = file.Machine
		} else {
			machines = append(machines, file.Machine)
		}
	}
	if spec, err = models.NewNetwork(machines); err == nil && mutation != nil {
		domain, err = models.NewDomain(spec, 0, mutation)
	}
	return spec, domain, err
}

func ask(ctx context.Context, instance family.Instance) (mutate.Result, error) {
	spec, domain, err := operands(instance)
	if err != nil {
		return mutate.Result{}, err
	}
	if domain == nil {
		result, err := mutate.Faults(ctx, spec, 0, allKinds[:2], optionsFor(solver.Explicit, solver.NoBound, ""))
		return result.Result, err
	}
	result, err := mutate.Domain(ctx, domain, optionsFor(solver.SAT, solver.NoBound, ""))
	return result.Result, err
}
