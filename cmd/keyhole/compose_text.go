package main

import (
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/compose"
)

func (p *printer) composition(n *network, result compose.Result, body *composeAnswer, flags *composeFlags, stopped string) {
	switch result.Verdict {
	case compose.Unknown:
		p.line("Unknown: %s, with %s found.", stopped, count(result.Stats.Nodes, "state"))
	case compose.Livelock:
		p.line("Livelock: the dialogue never ends after %s.", models.FormatInputs(result.Steps))
		p.witness(witness{Steps: result.Steps, Network: n.Network})
	case compose.Composed:
		what := "a machine"
		if flags.abstract {
			what = "an FSM abstraction"
		}
		p.line("Composed: %s of %s and %s%s.", what, count(body.States, "state"), count(body.Transitions, "transition"), inTime(n.Timed(), result.Time))
	}
	p.wiring(n)
	switch {
	case flags.output != "" && result.Verdict == compose.Composed:
		p.line("\nWrote %s.", flags.output)
	case flags.output != "":
		p.line("\n%s was not written.", flags.output)
	case result.Verdict == compose.Composed:
		p.line("\nWrite it with -o FILE.")
	}
}
