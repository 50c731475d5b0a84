package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/refusal"
)

// environmentFlags are --env and --gates.
type environmentFlags struct {
	operand string
	gates   []string
}

func (f *environmentFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.operand, "env", "", "the `model` of the environment; the actions that it shares are hidden gates")
	listFlag(cmd, &f.gates, "gates", "further gates: these `actions`, such as a,b, are blocked unless both sides take part")
}

// loadEnvironment finds the gates of the specification. One that --gates names
// may also belong to the implementation alone.
func (s *session) loadEnvironment(f environmentFlags, spec *models.LTS, impl ...*models.LTS) (refusal.Environment, error) {
	if f.operand == "" {
		return refusal.Environment{}, errors.New("name the environment's model with --env")
	}
	model, err := s.loadLTS(f.operand)
	if err != nil {
		return refusal.Environment{}, err
	}
	env, err := refusal.NewEnvironment(spec, model)
	if err != nil {
		return env, fmt.Errorf("%s: %w", f.operand, err)
	}
	for _, gate := range f.gates {
		if err := env.AddGate(models.ParseAction(gate), append(impl, spec)...); err != nil {
			return env, fmt.Errorf("--gates: %w", err)
		}
	}
	return env, nil
}

// warnOfExcess tells of an environment that does more than the specification allows.
func (s *session) warnOfExcess(env refusal.Environment, spec *models.LTS) error {
	excess, err := env.Excess(s.ctx, spec)
	if excess != nil {
		s.warn("the environment can offer the gates %s, which the specification lacks, so a conforming extension may be rejected", abridged(excess))
	}
	return err
}

// originNames names the states of m that a state of its refusal graph stands for.
func originNames(m *models.LTS, g *models.RefusalGraph, s models.State) []string {
	names := []string{}
	for _, member := range g.Node(s).Origin {
		names = append(names, m.StateName(member))
	}
	return names
}
