package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/cover"
)

// How much of a long answer is shown without --all.
const (
	shownTransitions = 30
	shownObstacles   = 10
	shownRaces       = 2
)

func (p *printer) coverHeadline(result *cover.Result, body *coverAnswer, stopped string) {
	total, deepest := len(result.Transitions), 0
	statuses := map[cover.Status]int{}
	for _, t := range result.Transitions {
		statuses[t.Status]++
		deepest = max(deepest, t.K)
	}
	bound := "at most " + count(result.MaxInputs, "input")
	if result.MaxOutputs > 0 {
		bound += " and " + count(result.MaxOutputs, "output") + " in a row"
	}
	switch {
	case result.Verdict == cover.Complete:
		p.line("Complete: all %s can be tested safely, with at most %s.", count(total, "transition"), count(deepest, "input"))
	case result.Verdict == cover.Unknown:
		p.line("Unknown: %s. %d of %d transitions are covered, and %d are not settled.", stopped, body.CoveredCount, total, statuses[cover.Unsettled])
	case statuses[cover.BeyondBound] == 0:
		p.line("Partial: %d of %d transitions can be tested safely; the rest never can.", body.CoveredCount, total)
	default:
		p.line("Partial: %d of %d transitions can be tested safely with %s.", body.CoveredCount, total, bound)
	}
}

func (p *printer) coverage(result *cover.Result, body *coverAnswer, flags *coverFlags) {
	p.covered(result, flags.all || body.CoveredCount <= shownTransitions)
	p.obstacles(result, flags.all)
	p.line("")
	if beyond := slices.DeleteFunc(result.Uncovered(), func(t cover.Transition) bool { return t.Status != cover.BeyondBound }); len(beyond) > 0 {
		p.line("A larger -k may cover %s more.", count(len(beyond), "transition"))
	}
	switch {
	case body.TestCount != nil:
		p.line("Wrote %s to %s. 'keyhole capacity --suite' sizes their queues, and 'keyhole run' runs them.", count(*body.TestCount, "test"), flags.suite)
	case flags.suite != "":
		p.line("%s was not written.", flags.suite)
	default:
		p.line("Add -o suite.json to write the tests.")
	}
}

func (p *printer) covered(result *cover.Result, listed bool) {
	covered := slices.DeleteFunc(slices.Clone(result.Transitions), func(t cover.Transition) bool { return t.Status != cover.Covered })
	if len(covered) == 0 {
		return
	}
	slices.SortStableFunc(covered, func(a, b cover.Transition) int { return cmp.Or(a.K-b.K, len(a.Trace)-len(b.Trace)) })
	p.line("")
	if !listed {
		middle, last := covered[len(covered)/2], covered[len(covered)-1]
		p.line("Half of them need at most %s, and the hardest needs %d. --all lists each with its trace.", count(middle.K, "input"), last.K)
		return
	}
	rows := []string{"  k\ttransition\tsafe trace"}
	for _, t := range covered {
		rows = append(rows, fmt.Sprintf("  %d\t%v\t%s", t.K, t.Move, cmp.Or(t.Trace.String(), "(empty)")))
	}
	p.table(rows)
}

func (p *printer) obstacles(result *cover.Result, all bool) {
	blocked := slices.DeleteFunc(result.Uncovered(), func(t cover.Transition) bool { return t.Status == cover.Unsettled })
	shown := blocked
	if !all {
		shown = blocked[:min(len(blocked), shownObstacles)]
	}
	// Transitions behind the same obstacle are listed together.
	var reasons []string
	obstacles, behind := map[string]cover.Obstacle{}, map[string][]cover.Transition{}
	for _, t := range shown {
		obstacle := result.Why(t)
		reason := obstacleText(obstacle)
		if behind[reason] == nil {
			reasons = append(reasons, reason)
		}
		obstacles[reason], behind[reason] = obstacle, append(behind[reason], t)
	}
	races := 0
	for _, reason := range reasons {
		p.line("")
		for _, t := range behind[reason] {
			p.line("%-13s %v", t.Status, t.Move)
		}
		p.line("  %s", reason)
		if obstacle := obstacles[reason]; obstacle.Cause == cover.Race && (all || races < shownRaces) {
			races++
			p.witness(obstacleWitness(obstacle))
		}
	}
	if len(shown) < len(blocked) {
		p.line("\n%d more are not covered; --all lists them.", len(blocked)-len(shown))
	}
}

func obstacleText(o cover.Obstacle) string {
	switch o.Cause {
	case cover.Unreachable:
		return "No path leads there."
	case cover.Overflow:
		return fmt.Sprintf("The direct way overflows: %s needs queues of %v in and %v out.", cmp.Or(o.Word.String(), "the start"), o.Need.Input, o.Need.Output)
	case cover.Race:
		last := o.Run[len(o.Run)-1]
		return fmt.Sprintf("The direct way races: after %v, state %s may get %v, which it does not specify.", o.Word, models.Quote(last.From), models.Word{last.Action})
	}
	return fmt.Sprintf("The direct way, with %s, is longer than the bound allows.", count(o.Inputs, "input"))
}
