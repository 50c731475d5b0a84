package main

import (
	"context"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver/capacity"
)

func (p *printer) suiteCapacity(ctx context.Context, spec *models.LTS, result capacity.SuiteResult) {
	p.line("Minimal: input capacity %v, output capacity %v. No trace of the suite overflows these queues.", result.Input, result.Output)
	p.offer(func() witness { return backlogWitness(ctx, spec, result.InputWitness, result.Input) })
	p.fullest("input", result.Input, result.InputWitness)
	p.fullest("output", result.Output, result.OutputWitness)
	p.line("Without --suite, 'keyhole capacity' looks for other traces that need less.")
}

func (p *printer) fullest(name string, size queue.Capacity, word models.Word) {
	when := "after " + word.String()
	if len(word) == 0 {
		when = "before the first input"
	}
	if size == queue.Unbounded {
		p.line("  A cycle can fill any %s queue %s", name, when)
	} else if size > 0 {
		p.line("  The %s queue can hold %v %s", name, size, when)
	}
}

func (p *printer) front(result capacity.FrontResult, body *frontAnswer) {
	if result.Verdict == capacity.Unknown {
		p.line("Unknown: %s. The front has %s so far.", body.Stopped, count(len(result.Front), "point"))
	} else {
		p.line("Minimal: these queues lose no transition that can be tested with %s, and no smaller ones do.", count(result.MaxInputs, "input"))
	}
	for _, point := range result.Front {
		p.line("  input %v, output %v", point.Input, point.Output)
	}
	if len(result.Front) > 0 {
		p.line("'keyhole cover' with --input-capacity and --output-capacity gives the tests for a pair.")
	}
}
