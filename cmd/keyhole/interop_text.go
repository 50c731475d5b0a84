package main

import (
	"fmt"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/interop"
)

func atLeast(size interop.Size, text string) string {
	if size.Exact {
		return text
	}
	return "at least " + text
}

func designFault(f interop.Fault) string {
	if f.Outcome == models.Livelock {
		return fmt.Sprintf("a dialogue never ends: %s keeps getting %s", models.Quote(f.Receiver), models.Quote(f.Message))
	}
	return fmt.Sprintf("%s does not accept %s in state %s", models.Quote(f.Receiver), models.Quote(f.Message), models.Quote(f.State))
}

// The text shows this many faults, and the tests of a suite with no more steps than this.
const shownDesignFaults, shownInteropSteps = 3, 60

func (a *interopAnswer) print(p *printer) {
	p.line("The composite machine has %s, and %d interoperating and %s.\n", count(a.StateCount, "state"), a.Interoperating, count(a.Local, "local transition"))
	rows := []string{"  criterion\ttests\tsteps"}
	for _, size := range a.Sizes {
		mark := " "
		if size.Criterion == a.Criterion {
			mark = "*"
		}
		rows = append(rows, fmt.Sprintf("%s %s\t%s\t%s", mark, size.Criterion, atLeast(size, fmt.Sprint(size.Tests)), atLeast(size, fmt.Sprint(size.Symbols))))
	}
	p.table(rows)
	for _, fault := range a.Faults[:min(len(a.Faults), shownDesignFaults)] {
		p.line("\nFault in the design: %s.", designFault(fault))
		p.witness(witness{Steps: fault.Steps})
	}
	if more := a.FaultCount - shownDesignFaults; more > 0 {
		p.line("\nThe design has %s; --json lists up to %d.", count(more, "more fault"), interop.MaxFaults)
	}
}

// interopTests lists a small suite, and says where a suite went or how to get it.
func (p *printer) interopTests(result interop.Result, f *interopFlags) {
	if f.output != "" {
		p.line("\nWrote %s.", f.output)
		return
	}
	if result.Size.Tests > 0 && result.Size.Symbols <= shownInteropSteps {
		p.line("\nInputs of the tests:")
		for test := range result.Tests() {
			p.line("  %s", models.FormatInputs(test.Steps))
		}
	}
	p.line("\nWrite the suite with -o suite.json.")
}
