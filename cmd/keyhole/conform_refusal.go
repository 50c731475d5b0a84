package main

import (
	"errors"
	"fmt"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver/conform"
	"github.com/keyhole/keyhole/solver/refusal"
)

// embedBoth puts both models in the environment, if the flags name one.
func (s *session) embedBoth(impl, spec *models.LTS, flags conformFlags) (_, _ *models.LTS, err error) {
	if flags.env.operand == "" && flags.env.gates == nil {
		return impl, spec, nil
	}
	if flags.relation.Directed() {
		return nil, nil, fmt.Errorf("--env and --gates go with trace, conf and their family, not with %s", flags.relation)
	}
	env, err := s.loadEnvironment(flags.env, spec, impl)
	if err != nil {
		return nil, nil, err
	}
	embed := func(role string, m *models.LTS) (*models.LTS, error) {
		system, err := env.Embed(s.ctx, m)
		if _, diverges := errors.AsType[*refusal.DivergenceError](err); diverges && flags.relation == conform.Trace || err == nil {
			return system.LTS, nil
		}
		return nil, fmt.Errorf("with the %s in the environment, %w", role, err)
	}
	embeddedSpec, err := embed("specification", spec)
	if err != nil {
		return nil, nil, err
	}
	embeddedImpl, err := embed("implementation", impl)
	if err != nil {
		return nil, nil, err
	}
	for _, a := range models.Shared(impl, env.Model) {
		if !env.IsGate(a) {
			s.warn("the implementation and the environment share %v, which the specification lacks: it is no gate unless --gates names it", a)
		}
	}
	return embeddedImpl, embeddedSpec, s.warnOfExcess(env, spec)
}

// refusalVerdict prints an answer for trace, conf or one of their family.
func (p *printer) refusalVerdict(result conform.Result, flags conformFlags) {
	relation, culprit, judge := string(flags.relation), "implementation", "specification"
	if flags.env.operand != "" {
		relation += " through the environment"
	}
	if result.Reversed {
		culprit, judge = judge, culprit
	}
	refuses := func(word models.Word) string {
		return fmt.Sprintf("%s the %s may refuse %s, and the %s may not", afterWord(word), culprit, format.ActionSet(result.Refusal), judge)
	}
	switch {
	case result.Verdict != conform.Fails:
		flags.relation = conform.Relation(relation)
		p.assurance(result, flags)
		if result.Witness != nil {
			p.line("The fault that makes it so: %s.", refuses(result.Witness))
		}
		return
	case result.Counterexample == nil:
		p.line("Fails %s: the %s has no fault, since conf holds.", relation, culprit)
		return
	case result.Refusal == nil:
		p.line("Fails %s: the %s has a trace of %s that the %s lacks.", relation, culprit, count(len(result.Counterexample), "action"), judge)
	default:
		p.line("Fails %s: %s.", relation, refuses(result.Counterexample))
	}
	p.witness(witness{Observed: result.Counterexample, Run: result.Run, Forbidden: result.Refusal == nil, Refusal: result.Refusal})
	if result.Refusal != nil && len(result.Run) > 0 {
		p.line("The %s is then in state %s.", culprit, result.Run[len(result.Run)-1].To)
	}
	if result.Refusal != nil && flags.env.operand == "" {
		p.line("No counterexample is shorter. Add --env to see whether an environment hides the fault.")
	}
}
