package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/internal/render"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/mutate"
)

// shownFaults is how many faults of one status a transition's explanation names.
const shownFaults = 8

// worstFirst orders the statuses of faults. A transition has the first that any of its faults has.
var worstFirst = []struct {
	status  mutate.Status
	tone    render.Tone
	meaning string
}{
	{mutate.Missed, render.Bad, "Missed by the given suite"},
	{mutate.Unsettled, render.Doubtful, "Not settled"},
	{mutate.BeyondBound, render.Doubtful, "Not killed within the bound"},
	{mutate.Masked, render.Doubtful, "Masked by the context"},
	{mutate.Killed, render.Good, "Killed"},
	{mutate.Equivalent, render.Neutral, "Equivalent"},
}

func (a *faultsAnswer) report(findings []mutate.Finding) render.Report {
	m := a.network.Machine(a.component)
	byRule := make([][]mutate.Finding, len(m.Rules()))
	for _, f := range findings {
		byRule[f.Rule] = append(byRule[f.Rule], f)
	}
	report := render.Report{
		Title: "Single faults of " + models.Quote(a.Component), Model: render.OfMachine(m),
		Explain: func(rule int) render.Explanation { return a.explain(byRule[rule]) },
	}
	for _, tally := range a.Transitions {
		status := render.Status{Name: "no fault", Tone: render.Neutral}
		for _, kind := range slices.Backward(worstFirst) {
			if *tally.of(kind.status) > 0 {
				status = render.Status{Name: string(kind.status), Tone: kind.tone}
			}
		}
		if status.Name == string(mutate.Masked) && tally.Killed > 0 {
			status.Name = "partly masked"
		}
		report.Statuses = append(report.Statuses, status)
	}
	return report
}

// explain lists the faults of one transition, and charts a test that kills one.
func (a *faultsAnswer) explain(findings []mutate.Finding) (e render.Explanation) {
	var counts []string
	for _, kind := range worstFirst {
		var changes []string
		for _, f := range findings {
			if f.Status == kind.status {
				changes = append(changes, a.change(f))
			}
		}
		if n := len(changes); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, kind.status))
			e.Text = append(e.Text, fmt.Sprintf("%s: %s.", kind.meaning, phrase.Few(changes, shownFaults, ", ", strings.Clone)))
		}
	}
	e.Summary = strings.Join(counts, ", ")
	f, found := killable(findings)
	if !found {
		return e
	}
	e.Text = append(e.Text, fmt.Sprintf("Test %d kills the mutant with %s:", f.Test+1, a.change(f)))
	return illustrated(e, a.killing(f))
}

func (a *faultsAnswer) change(f mutate.Finding) string {
	return faultChange(f.Kind, becomes(a.network.Machine(a.component), f.Fault))
}

// killable picks a fault that the given suite misses, or else one that it kills.
func killable(findings []mutate.Finding) (mutate.Finding, bool) {
	for _, status := range []mutate.Status{mutate.Missed, mutate.Killed} {
		if i := slices.IndexFunc(findings, func(f mutate.Finding) bool { return f.Status == status }); i >= 0 {
			return findings[i], true
		}
	}
	return mutate.Finding{}, false
}

// killing is a fault's test, up to the step at which the fault shows.
func (a *faultsAnswer) killing(f mutate.Finding) witness {
	w, inputs := witness{Network: a.network.Network}, a.Tests[f.Test].Steps
	for _, mutant := range a.network.Mutants(a.component, []models.Fault{f.Fault}) {
		inputs = inputs[:a.network.FirstDifference(mutant, inputs)+1]
		w.Steps, w.MutantSteps = a.network.Run(inputs), mutant.Run(inputs)
	}
	return w
}
