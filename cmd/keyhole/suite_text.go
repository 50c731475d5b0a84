package main

import (
	"fmt"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/suite"
)

func suiteSize(size suite.Size) string {
	return count(size.Tests, "test") + " with " + count(size.Symbols, "input symbol")
}

func (p *printer) blackBoxSuite(n *network, result *suite.Result, flags *suiteFlags) {
	p.line("Generated: %s, by the method %s%s.", suiteSize(result.Size), flags.options.Method, inTime(n.Timed(), result.Time))
	if flags.component != "" {
		p.line("Before the reduction for %s: %s.", models.Quote(flags.component), suiteSize(result.FullSize))
	}
	if flags.component != "" && flags.options.Method == suite.Best && len(n.Machines()) > 1 {
		p.line("The shorter tests of --method hsi often reduce further.")
	}
	if result.MinimalStates > 0 && result.MinimalStates < result.States {
		p.line("Minimised from %d states to %d.", result.States, result.MinimalStates)
	}
	p.line("%s", result.Guarantee)
	p.wiring(n)
	if flags.output != "" {
		p.line("\nWrote %s. Apply it with: keyhole run %[1]s -- PROGRAM", flags.output)
		return
	}
	const shownTests, shownSteps = 5, 12
	shown := 0
	p.line("")
	for test := range result.Tests() {
		line := models.FormatInputs(test.Steps[:min(len(test.Steps), shownSteps)])
		if len(test.Steps) > shownSteps {
			line += fmt.Sprintf(" and %d more", len(test.Steps)-shownSteps)
		}
		p.line("  %s", line)
		if shown++; shown == shownTests {
			break
		}
	}
	if result.Size.Tests > shown {
		p.line("  and %s", count(result.Size.Tests-shown, "more test"))
	}
	p.line("\nWrite the suite, with its expected outputs, with -o FILE.json.")
}
