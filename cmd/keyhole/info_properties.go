package main

import (
	"fmt"
	"strings"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
)

// infoProperties has nil for a property that does not apply to the kind of model.
type infoProperties struct {
	Deterministic    *infoProperty `json:"deterministic"`
	Complete         *infoProperty `json:"complete,omitempty"`
	FullySpecified   *infoProperty `json:"fully_specified,omitempty"`
	InputEnabled     *infoProperty `json:"input_enabled,omitempty"`
	InputProgressive *infoProperty `json:"input_progressive,omitempty"`
	Alternating      *infoProperty `json:"alternating,omitempty"`
}

// infoProperty says whether a property holds, and if not, what is responsible.
type infoProperty struct {
	Holds   bool       `json:"holds"`
	States  []string   `json:"states"`
	Cycle   models.Run `json:"cycle,omitempty"`
	Run     models.Run `json:"run,omitempty"`
	reasons []string
}

func (p *infoProperty) fail(format string, args ...any) {
	p.Holds, p.reasons = false, append(p.reasons, fmt.Sprintf(format, args...))
}

func (p *infoProperty) text() string {
	switch {
	case p == nil:
		return ""
	case p.Holds:
		return "yes"
	}
	return "no: " + strings.Join(p.reasons, "; ")
}

// unlessStates is a property that the given states break. The first is explained.
func unlessStates(m namedStates, states []models.State, explain func(models.State) string) *infoProperty {
	p := &infoProperty{Holds: true, States: namesOfStates(m, states)}
	if len(states) > 0 {
		p.fail("%s %s", models.Quote(p.States[0]), explain(states[0]))
	}
	if len(states) > 1 {
		p.fail("also %s", fewNames(p.States[1:]))
	}
	return p
}

func determinism(m namedStates, states []models.State, explain func(models.State) string) *infoProperty {
	p := unlessStates(m, states, explain)
	if n := len(m.Initial()); n > 1 {
		p.fail("%d states are initial", n)
	}
	return p
}

func systemProperties(m *models.LTS) (p infoProperties) {
	p.Deterministic = determinism(m, m.Nondeterministic(), func(s models.State) string {
		for _, t := range m.From(s) {
			if n := len(m.On(s, t.Label)); n > 1 {
				return fmt.Sprintf("has %d transitions on %s", n, models.Word{m.Action(t.Label)})
			}
		}
		return "has an internal step"
	})
	if m.CheckDirected() != nil {
		return p
	}
	lacks := func(s models.State) string {
		var missing []string
		for _, l := range m.Labels(models.Input) {
			if len(m.On(s, l)) == 0 {
				missing = append(missing, m.Action(l).String())
			}
		}
		return "lacks " + fewNames(missing)
	}
	p.FullySpecified = unlessStates(m, m.PartiallySpecified(), lacks)
	p.InputEnabled = unlessStates(m, m.LackingInputs(), lacks)
	p.InputProgressive = unlessStates(m, graph.Deadlocks(m), func(models.State) string { return "is a deadlock" })
	if cycle := graph.Cycle(m, models.Output, models.Internal); cycle != nil {
		p.InputProgressive.Cycle = cycle
		p.InputProgressive.fail("the cycle %s %s reads no input", models.Quote(cycle[0].From), firstFew(cycle, " ", func(move models.Move) string {
			return fmt.Sprintf("-%s-> %s", models.Word{move.Action}, models.Quote(move.To))
		}))
	}
	p.Alternating = alternation(m.OutOfTurn())
	return p
}

func alternation(run models.Run) *infoProperty {
	if run == nil {
		return &infoProperty{Holds: true, States: []string{}}
	}
	last := run[len(run)-1]
	p := &infoProperty{States: []string{last.From}, Run: run}
	if len(run) == 1 {
		p.fail("%v comes before any input", last)
	} else {
		p.fail("%v follows %v", last, run[len(run)-2])
	}
	return p
}

func machineProperties(m *models.Machine) (p infoProperties) {
	p.Deterministic = determinism(m, m.Nondeterministic(), func(s models.State) string {
		from, i := m.From(s), 1
		for from[i-1].Input != from[i].Input || !from[i-1].Guard.Overlaps(from[i].Guard) {
			i++
		}
		return fmt.Sprintf("has both %s and %s", m.Describe(from[i-1]), m.Describe(from[i]))
	})
	p.Complete = unlessStates(m, m.LackingInputs(), func(s models.State) string {
		var missing []string
		for i, name := range m.Inputs() {
			if input := models.Symbol(i); len(m.On(s, input)) == 0 {
				missing = append(missing, models.Quote(name))
			} else if !m.Total(s, input) {
				missing = append(missing, models.Quote(name)+" at some times")
			}
		}
		return "lacks " + firstFew(missing, ", ", strings.Clone)
	})
	return p
}
