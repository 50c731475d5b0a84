package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/mutate"
)

type faultsAnswer struct {
	*mutation
	faultCounts
	Optimal     bool              `json:"optimal"`
	Transitions []transitionTally `json:"transitions"`
	Faults      []faultJSON       `json:"faults"`
}

type faultCounts struct {
	Killed      int `json:"killed_count"`
	Missed      int `json:"missed_count"`
	Masked      int `json:"masked_count"`
	Equivalent  int `json:"equivalent_count"`
	BeyondBound int `json:"beyond_bound_count"`
	Unknown     int `json:"unknown_count"`
}

var faultStatuses = []mutate.Status{mutate.Killed, mutate.Missed, mutate.Masked, mutate.Equivalent, mutate.BeyondBound, mutate.Unsettled}

func (c *faultCounts) of(status mutate.Status) *int {
	return [...]*int{&c.Killed, &c.Missed, &c.Masked, &c.Equivalent, &c.BeyondBound, &c.Unknown}[slices.Index(faultStatuses, status)]
}

type ruleJSON struct {
	From   string       `json:"from"`
	Input  string       `json:"input"`
	Guard  string       `json:"guard,omitempty"`
	Output string       `json:"output"`
	Delay  models.Ticks `json:"delay,omitempty"`
	To     string       `json:"to"`
}

func ruleJSONOf(m *models.Machine, r models.Rule) ruleJSON {
	rule := ruleJSON{m.StateName(r.From), m.Inputs()[r.Input], "", m.Outputs()[r.Output], r.Delay, m.StateName(r.To)}
	if r.Guard != models.Always {
		rule.Guard = r.Guard.String()
	}
	return rule
}

type transitionTally struct {
	ruleJSON
	faultCounts
}

type faultJSON struct {
	Kind models.FaultKind `json:"kind"`
	*ruleJSON
	Becomes string        `json:"becomes"` // the new output, target, delay or guard
	Status  mutate.Status `json:"status"`
	Test    *int          `json:"test,omitempty"`
}

func faultKinds(names []string, timed bool) ([]models.FaultKind, error) {
	all := []models.FaultKind{models.OutputFault, models.TransferFault, models.DelayFault, models.GuardFault}
	switch {
	case names == nil && timed:
		return all, nil
	case names == nil:
		return all[:2], nil
	}
	kinds := make([]models.FaultKind, len(names))
	for i, name := range names {
		if kinds[i] = models.FaultKind(strings.TrimSpace(name)); !slices.Contains(all, kinds[i]) {
			return nil, fmt.Errorf("--faults: %q is no kind of fault: choose from output, transfer, delay, guard", name)
		}
	}
	return kinds, nil
}

func (s *session) mutateFaults(m *mutation) error {
	kinds, err := faultKinds(m.flags.faults, m.network.Timed())
	if err != nil {
		return err
	}
	result, err := mutate.Faults(s.ctx, m.network.Network, m.component, kinds, m.options)
	if err != nil {
		return err
	}
	if len(result.Findings) == 0 && s.ctx.Err() == nil {
		s.warn("the component has no fault of these kinds, so there is nothing to kill")
	}
	body := faultsAnswer{mutation: m, Optimal: result.Optimal}
	body.tally(m.network.Machine(m.component), result.Findings)
	if err := s.settleMutation(m, result.Result, body.Unknown == 0, "single fault ("+firstFew(kinds, ", ", func(k models.FaultKind) string { return string(k) })+")"); err != nil {
		return err
	}
	if m.flags.report != "" {
		if body.Verdict == verdictUnknown {
			body.Stopped = s.stopReason()
		}
		if err := s.saveReport(m.flags.report, body.report(result.Findings), body.printHeadline); err != nil {
			return err
		}
	}
	return s.answer(&body, func(p *printer) {
		if f, found := killable(result.Findings); found {
			p.offer(func() witness { return body.killing(f) })
		}
		body.printHeadline(p)
		body.printTransitions(p)
		body.printFaults(p, result.Findings)
		m.printEnd(p, body.Unknown == 0)
	})
}

func (a *faultsAnswer) tally(m *models.Machine, findings []mutate.Finding) {
	a.MutantCount, a.Transitions, a.Faults = strconv.Itoa(len(findings)), make([]transitionTally, len(m.Rules())), make([]faultJSON, len(findings))
	for i, rule := range m.Rules() {
		a.Transitions[i].ruleJSON = ruleJSONOf(m, rule)
	}
	for i := range findings {
		f := &findings[i]
		*a.of(f.Status)++
		*a.Transitions[f.Rule].of(f.Status)++
		a.Faults[i] = faultJSON{Kind: f.Kind, ruleJSON: &a.Transitions[f.Rule].ruleJSON, Becomes: becomes(m, f.Fault), Status: f.Status}
		if f.Status == mutate.Killed || f.Status == mutate.Missed {
			a.Faults[i].Test = &f.Test
		}
	}
}

func becomes(m *models.Machine, f models.Fault) string {
	switch f.Kind {
	case models.OutputFault:
		return m.Outputs()[f.Changed.Output]
	case models.TransferFault:
		return m.StateName(f.Changed.To)
	case models.DelayFault:
		return fmt.Sprint(f.Changed.Delay)
	}
	return f.Changed.Guard.String()
}

// faultChange says what a fault makes of its transition, such as "target idle".
func faultChange(kind models.FaultKind, value string) string {
	switch kind {
	case models.TransferFault:
		return "target " + models.Quote(value)
	case models.GuardFault:
		return "guard " + value
	}
	return string(kind) + " " + models.Quote(value)
}
