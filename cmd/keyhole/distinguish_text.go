package main

import (
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/distinguish"
)

func (p *printer) distinction(n *network, timed bool, result distinguish.Result, body *distinguishAnswer, flags *distinguishFlags) {
	time, upTo := inTime(timed, body.Time), count(result.Cleared, "input")
	switch result.Verdict {
	case distinguish.Distinguishable:
		last := len(result.Steps) - 1
		p.line("Distinguishable by %s: %s", count(last+1, "input"), models.FormatInputs(result.Steps))
		p.witness(witness{Steps: result.Steps, MutantSteps: result.MutantSteps, Network: n.Network})
		p.line("At the last step the specification %s, and the mutant %s.", ending(result.Steps[last], timed), ending(result.MutantSteps[last], timed))
	case distinguish.Equivalent:
		p.line("Equivalent: no sequence of any length shows the mutant%s.", time)
		if result.Masked {
			p.line("The context masks the fault: %s would show it if it were tested alone.", models.Quote(body.Component))
		}
	case distinguish.EquivalentToBound:
		p.line("Equivalent to the bound: no sequence of up to %s shows the mutant%s.", upTo, time)
	case distinguish.Unknown:
		p.line("Unknown: %s. No sequence of up to %s shows the mutant%s.", body.Stopped, upTo, time)
	}
	p.wiring(n)
	switch {
	case flags.output != "" && result.Verdict != distinguish.Unknown:
		p.line("\nWrote %s to %s.", count(min(1, len(result.Steps)), "test"), flags.output)
	case result.Verdict == distinguish.EquivalentToBound && result.Cleared != flags.maxInputs.Or(-1):
		p.line("\nThe search reached its default limit. Name an --engine and give a larger -k to go further.")
	case result.Verdict == distinguish.EquivalentToBound:
		p.line("\nRaise -k, or leave it out to let explicit search try for a proof.")
	}
}
