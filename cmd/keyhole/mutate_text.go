package main

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/mutate"
)

// mutationRows is how much of each list the text shows without --all.
const mutationRows = 30

// suite describes the given tests, or else the new ones.
func (m *mutation) suite() string {
	if m.options.Suite != nil {
		return fmt.Sprintf("the given suite (%s, %s)", count(m.GivenCount, "test"), count(inputsIn(m.Tests[:m.GivenCount]), "input"))
	}
	return fmt.Sprintf("the suite (%s, %s)", count(m.TestCount, "test"), count(m.SymbolCount, "input"))
}

// printEnd lists the new tests and the wiring, and says what to do next.
func (m *mutation) printEnd(p *printer, whole bool) {
	added := m.Tests[m.GivenCount:]
	if len(added) > 0 && (m.flags.all || len(added) <= mutationRows) {
		p.line("\nNew tests:")
		for i, test := range added {
			p.line("  %*d  %s", len(fmt.Sprint(m.TestCount)), m.GivenCount+i+1, models.FormatInputs(test.Steps))
		}
	}
	p.wiring(m.network)
	switch {
	case m.flags.output != "" && !whole:
		p.line("\nWrote the %s so far to %s. Give that file to --suite, with -o, to go on.", count(m.TestCount, "test"), m.flags.output)
	case m.flags.output != "":
		p.line("\nWrote %s to %s.", count(m.TestCount, "test"), m.flags.output)
	case m.Verdict == string(mutate.Incomplete):
		p.line("\nAdd -o FILE to write the suite with the tests that it lacks.")
	case m.Verdict == string(mutate.CompleteToBound):
		p.line("\nRaise -k to look for longer tests.")
	case len(added) > 0:
		p.line("\nAdd -o FILE to write the suite.")
	}
}

// shownRows cuts a list to what the text shows, and moreRows then says what was left out.
func shownRows[T any](rows []T, all bool) []T {
	if all {
		return rows
	}
	return rows[:min(len(rows), mutationRows)]
}

func (p *printer) moreRows(rows int, all bool) {
	if !all && rows > mutationRows {
		p.line("  and %d more, which --all shows", rows-mutationRows)
	}
}

func (a *domainAnswer) print(p *printer, domain *models.Domain, changes []models.Rule) {
	size := a.MutantCount
	if len(size) > 15 {
		size = fmt.Sprintf("about %.2g", new(big.Float).SetInt(domain.Size()))
	}
	timed := domain.Network().Timed()
	switch mutate.Verdict(a.Verdict) {
	case mutate.Complete:
		p.line("Complete: %s kills every mutant that can be killed%s.", a.suite(), inTime(timed, a.Time))
	case mutate.CompleteToBound:
		p.line("Complete to the bound: %s kills every mutant that up to %s can kill%s.", a.suite(), count(*a.MaxInputs, "input"), inTime(timed, a.Time))
	case mutate.Incomplete:
		p.line("Incomplete: %s misses a mutant that can be killed.", a.suite())
	case mutate.Unknown:
		p.line("Unknown: %s. So far, %s is not known to be complete.", a.Stopped, a.suite())
	}
	p.line("Mutants of %s in the domain: %s.", models.Quote(a.Component), size)
	if len(a.Steps) == 0 {
		return
	}
	p.line("\nThe survivor departs from %s in:", models.Quote(a.Component))
	for _, rule := range shownRows(changes, a.flags.all) {
		p.line("  %s", domain.Network().Machine(a.component).Describe(rule))
	}
	p.moreRows(len(changes), a.flags.all)
	last := len(a.Steps) - 1
	p.line("\nIt is killed by %s: %s", count(last+1, "input"), models.FormatInputs(a.Steps))
	p.witness(witness{Steps: a.Steps, MutantSteps: a.MutantSteps, Network: a.network.Network})
	p.line("At the last step the specification %s, and the survivor %s.", ending(a.Steps[last], timed), ending(a.MutantSteps[last], timed))
}

func (a *faultsAnswer) printHeadline(p *printer) {
	kills := fmt.Sprintf("%s kills %d of %s of %s%s", a.suite(), a.Killed, count(len(a.Faults), "single fault"), models.Quote(a.Component), inTime(a.network.Timed(), a.Time))
	switch mutate.Verdict(a.Verdict) {
	case mutate.Complete:
		p.line("Complete: %s.", kills)
	case mutate.CompleteToBound:
		p.line("Complete to the bound: %s.", kills)
	case mutate.Incomplete:
		p.line("Incomplete: %s.", kills)
	case mutate.Unknown:
		p.line("Unknown: %s. So far %s.", a.Stopped, kills)
	}
	meanings := map[mutate.Status]string{
		mutate.Missed: "another test kills each", mutate.Masked: "the context hides them from every test",
		mutate.Equivalent: "they do not change what the component does", mutate.Unsettled: "not settled",
	}
	if a.MaxInputs != nil {
		meanings[mutate.BeyondBound] = "no test of up to " + count(*a.MaxInputs, "input") + " kills them"
	}
	for _, status := range faultStatuses[1:] {
		if n := *a.of(status); n > 0 {
			p.line("  %d %s: %s", n, status, meanings[status])
		}
	}
}

// printTransitions leaves out of a long table the transitions whose faults are all killed.
func (a *faultsAnswer) printTransitions(p *printer) {
	columns := slices.DeleteFunc(slices.Clone(faultStatuses), func(s mutate.Status) bool { return *a.of(s) == 0 })
	heading, rows := "transition", []int{}
	long := !a.flags.all && len(a.Transitions) > mutationRows
	if long {
		heading = "transition with a fault that is not killed"
	}
	for i, t := range a.Transitions {
		if !long || t.faultCounts != (faultCounts{Killed: t.Killed}) {
			rows = append(rows, i)
		}
	}
	if len(rows) == 0 || len(columns) == 0 {
		return
	}
	p.line("\n  %s  %s", firstFew(columns, "  ", func(s mutate.Status) string { return string(s) }), heading)
	m := a.network.Machine(a.component)
	for _, i := range shownRows(rows, a.flags.all) {
		cell := func(s mutate.Status) string { return fmt.Sprintf("%*d", len(s), *a.Transitions[i].of(s)) }
		p.line("  %s  %s", firstFew(columns, "  ", cell), m.Describe(m.Rules()[i]))
	}
	p.moreRows(len(rows), a.flags.all)
}

// printFaults lists the faults that matter most first, and the killed ones only if all fit.
func (a *faultsAnswer) printFaults(p *printer, findings []mutate.Finding) {
	var rows []int
	for _, status := range slices.Concat(faultStatuses[1:], faultStatuses[:1]) {
		for i, f := range a.Faults {
			if f.Status == status && (status != mutate.Killed || a.flags.all || len(a.Faults) <= mutationRows) {
				rows = append(rows, i)
			}
		}
	}
	m, status := a.network.Machine(a.component), mutate.Status("")
	for _, i := range shownRows(rows, a.flags.all) {
		f, test := a.Faults[i], ""
		if f.Status != status {
			status = f.Status
			p.line("\n%s%s:", strings.ToUpper(string(status[:1])), status[1:])
		}
		if f.Test != nil {
			test = fmt.Sprintf(" (test %d)", *f.Test+1)
		}
		p.line("  %s, with %s%s", m.Describe(m.Rules()[findings[i].Rule]), faultChange(f.Kind, f.Becomes), test)
	}
	p.moreRows(len(rows), a.flags.all)
	if len(rows) < len(a.Faults) {
		p.line("\n--all shows each killed fault with its test.")
	}
}
