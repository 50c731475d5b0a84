package main

import (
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
