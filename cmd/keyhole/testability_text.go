package main

import (
	"fmt"
	"strings"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver/testability"
)

// The text shows this many states, and this many sets of each kind for each, unless --all is given.
const shownStates, shownSets = 10, 8

func (a *testabilityAnswer) print(p *printer, stopReason string) {
	degraded := 0
	for _, state := range a.result.States {
		if hasBlindSpot(state) {
			degraded++
		}
	}
	switch a.result.Verdict {
	case testability.Good:
		p.line("Good: tests through the environment detect every wrong refusal, in %s.", count(a.StateCount, "state"))
	case testability.Degraded:
		p.line("Degraded: %s, in %d of %s.", count(a.BlindSpotCount, "blind spot"), degraded, count(a.StateCount, "state"))
	default:
		p.line("Unknown: %s, with %s settled and %s found.", stopReason, count(len(a.result.States), "state"), count(a.BlindSpotCount, "blind spot"))
	}
	p.line("Hidden gates: %s", abridged(a.Gates))
	shown := 0
	for s, state := range a.result.States {
		if a.flags.all || hasBlindSpot(state) && shown < shownStates {
			shown++
			a.printState(p, models.State(s))
		}
	}
	if shown < degraded {
		p.line("\n--all shows the other %s with blind spots.", count(degraded-shown, "state"))
	}
	switch {
	case a.Fault != nil:
		p.line("\nWrote %s, an implementation that may refuse %s %s.", a.flags.output, format.ActionSet(a.Fault.Refusal), afterWord(a.Fault.Trace))
		p.line(`"keyhole conform --relation conf" rejects it alone, and %s it with --env.`, map[bool]string{true: "also rejects", false: "accepts"}[a.Fault.Detected])
	case degraded > 0:
		p.line("\nTo get an implementation with such a fault, add -o faulty.dot; --after and --refuse choose the fault.")
	}
}

func (a *testabilityAnswer) printState(p *printer, s models.State) {
	g, state, most := a.result.Graph, a.result.States[s], shownSets
	names := originNames(a.spec, g, s)
	if a.flags.all {
		most = 0
	} else if len(names) > most {
		names = append(names[:most], fmt.Sprintf("%d more", len(names)-most))
	}
	when := afterWord(g.Trace(s))
	p.line("\nA%s (in %s) the specification offers %s.", when[1:], strings.Join(names, " or "), format.ActionSet(g.Offered(s)))
	if refusals := g.Refusals(s); len(refusals[0]) > 0 {
		p.line("  It may itself refuse %s.", actionSets(refusals, most))
	}
	if !state.Reached {
		p.line("  The environment never lets it come here.")
	}
	if hasBlindSpot(state) {
		p.line("  An implementation could refuse %s,", actionSets(state.BlindSpots, most))
		p.line("  and no test through the environment would notice.")
	}
	if len(state.Limits) > 0 {
		p.line("  A test does notice if it refuses %s.", actionSets(state.Limits, most))
	}
}
