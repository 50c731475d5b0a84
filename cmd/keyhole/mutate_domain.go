package main

import (
	"fmt"
	"math/big"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/mutate"
)

type domainAnswer struct {
	*mutation
	// Survivor holds the transitions in which a mutant that the suite misses departs from the component.
	Survivor    []ruleJSON    `json:"survivor"`
	Steps       []models.Step `json:"steps"`
	MutantSteps []models.Step `json:"mutant_steps"`
}

func (s *session) mutateDomain(m *mutation) error {
	var domain *models.Domain
	_, err := s.loadInPlace(m.network, m.component, m.flags.domain, func(c models.Component, machine *models.Machine) (_ *models.Network, err error) {
		if domain, err = models.NewDomain(m.network.Network, c, machine); err != nil {
			return nil, err
		}
		return domain.Network(), nil
	})
	if err != nil {
		return err
	}
	result, err := mutate.Domain(s.ctx, domain, m.options)
	if err != nil {
		return err
	}
	whole := result.Extended || result.Verdict == mutate.Complete || result.Verdict == mutate.CompleteToBound
	if err := s.settleMutation(m, result.Result, whole, "mutant in the fault domain"); err != nil {
		return err
	}
	if result.Survivor != nil && m.flags.survivor != "" {
		if err := s.saveMachine(m.flags.survivor, domain.Machine(result.Survivor)); err != nil {
			return err
		}
	}
	m.MutantCount = domain.Size().String()
	body := domainAnswer{m, []ruleJSON{}, append([]models.Step{}, result.Steps...), append([]models.Step{}, result.MutantSteps...)}
	changes := domain.Changes(result.Survivor)
	for _, rule := range changes {
		body.Survivor = append(body.Survivor, ruleJSONOf(domain.Network().Machine(m.component), rule))
	}
	return s.answer(&body, func(p *printer) {
		body.print(p, domain, changes)
		m.printEnd(p, whole)
	})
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
