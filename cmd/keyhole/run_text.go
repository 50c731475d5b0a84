package main

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/keyhole/keyhole/harness"
)

// The text shows this much of a run; --json has all of it.
const (
	shownResults     = 10 // of each verdict
	shownCharts      = 3
	shownObservation = 20
	shownStderrLines = 15
	shownMissed      = 20
)

func (p *printer) run(a *runAnswer, f *runFlags) {
	p.line("%s", a.headline())
	charts, charted := 0, false
	for _, verdict := range []harness.Verdict{harness.Fail, harness.Error, harness.Inconclusive} {
		n := 0
		for _, result := range a.Results {
			if result.Verdict != verdict || result.Attempts == 0 {
				continue
			}
			if n++; n > shownResults {
				continue
			}
			chart := verdict != harness.Inconclusive && charts < shownCharts
			if chart || charted || n == 1 {
				p.line("")
			}
			p.runResult(result, chart)
			if charted = chart; chart {
				charts++
			}
		}
		if n > shownResults {
			p.line("... and %d more.", n-shownResults)
		}
	}
	if len(a.Missed) > 0 && a.Verdict == string(harness.Pass) {
		p.line("\nNot exercised:")
		for _, move := range a.Missed[:min(len(a.Missed), shownMissed)] {
			p.line("  %v", move)
		}
		if len(a.Missed) > shownMissed {
			p.line("  ... and %d more", len(a.Missed)-shownMissed)
		}
	}
	if advice := a.advice(f); advice != "" {
		p.line("\n%s", advice)
	}
}

func (a *runAnswer) headline() string {
	parts := []string{fmt.Sprintf("%d of %s passed", a.Passed, count(a.Tests, "test"))}
	for _, part := range []struct {
		n    int
		text string
	}{{a.Failed, "failed"}, {a.Errors, "ended in error"}, {a.Inconclusive, "inconclusive"}, {a.Unknown, "not finished"}} {
		if part.n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", part.n, part.text))
		}
	}
	text := strings.ToUpper(a.Verdict[:1]) + a.Verdict[1:] + ": " + strings.Join(parts, ", ")
	if a.Inconclusive == a.Tests {
		text = fmt.Sprintf("Inconclusive: nothing was wrong in %s, but nothing was confirmed", count(a.Tests, "test"))
	}
	if targets := len(a.Covered) + len(a.Missed); targets > 0 {
		text += fmt.Sprintf("; %d of %s exercised", len(a.Covered), count(targets, "transition"))
	}
	if a.Stopped != "" {
		text += " (" + a.Stopped + ")"
	}
	return text + "."
}

func (p *printer) runResult(r runResult, chart bool) {
	p.line("Test %d, %s: %s", r.Test, r.Verdict, r.Reason)
	if !chart {
		return
	}
	if hidden := len(r.Observed) - shownObservation; hidden > 0 {
		p.line("  after %s:", count(hidden, "action"))
		r.Observed = r.Observed[hidden:]
	}
	if len(r.Observed) > 0 {
		p.witness(witness{Observed: r.Observed})
	}
	if text := strings.TrimSpace(r.Stderr); text != "" {
		lines := strings.Split(text, "\n")
		for _, line := range lines[max(len(lines)-shownStderrLines, 0):] {
			p.line("  stderr: %s", strings.Map(printable, line))
		}
	}
	if r.Log != "" {
		p.line("  log: %s", r.Log)
	}
}

// printable keeps a program's control codes away from the terminal.
func printable(r rune) rune {
	if r == '\t' || unicode.IsPrint(r) {
		return r
	}
	return -1
}

func (a *runAnswer) advice(f *runFlags) string {
	skipped := 0
	for _, result := range a.Results {
		if result.Verdict == harness.Error && result.Attempts == 0 {
			skipped++
		}
	}
	switch {
	case skipped > 0:
		return fmt.Sprintf("The system did not come up, so the run left out %s. If it is only slow, raise --start-timeout.", count(skipped, "test"))
	case a.Failed > 0 && f.logs == "":
		return "Add --logs FOLDER to keep a log of each failing test, which keyhole trace MODEL --log explains."
	case a.Failed > 0:
		return "To see what the model allows, run keyhole trace MODEL --log on one of the logs."
	case a.Verdict != string(harness.Pass) || len(a.Missed) == 0 && a.Inconclusive == 0:
		return ""
	case f.Repeat == 1:
		return "The system makes choices of its own: --repeat 10 gives each test more chances."
	}
	return "Raise --repeat, unless the system never makes these choices, as the model permits."
}
