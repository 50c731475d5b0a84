package main

import (
	"strings"

	"github.com/keyhole/keyhole/models"
)

// witness is the evidence for an answer: a word or a timed sequence.
type witness struct {
	Observed models.Word   // what the tester sees
	Run      models.Run    // what the system does meanwhile, if that is known
	Steps    []models.Step // for machines and networks, in place of the two above
}

// witness is the one way to print a witness.
func (p *printer) witness(w witness) {
	if w.Observed != nil {
		p.line("  observed:  %v", w.Observed)
	}
	if w.Run != nil {
		p.line("  performed: %v", w.Run.Word())
	}
	for _, step := range w.Steps {
		p.line("  wait %v, %s -> %s%s after %d  %s", step.Wait, step.Input, step.Output, step.Outcome, step.Delay, strings.Join(step.Messages, " "))
	}
}
