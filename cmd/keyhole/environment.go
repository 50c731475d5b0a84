package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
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

// listFlag adds a flag that takes actions separated by commas, and may be repeated.
func listFlag(cmd *cobra.Command, list *[]string, name, usage string) {
	cmd.Flags().Func(name, usage, func(text string) error {
		*list = append(*list, splitOutsideBrackets(text)...)
		return nil
	})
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

// shownActions is as much of a word as fits in a line or two.
const shownActions = 24

func abridged(word models.Word) string {
	if len(word) <= shownActions {
		return word.String()
	}
	return fmt.Sprintf("%v (%d more) %v", word[:shownActions/2], len(word)-shownActions, word[len(word)-shownActions/2:])
}

// actionSets writes the first few sets of a family as alternatives, or all if most is 0.
func actionSets(family [][]models.Action, most int) string {
	var sets []string
	for i, set := range family {
		if i == most && most > 0 {
			sets = append(sets, fmt.Sprintf("%d more", len(family)-most))
			break
		}
		sets = append(sets, format.ActionSet(set))
	}
	return strings.Join(sets, " or ")
}

// originNames names the states of m that a state of its refusal graph stands for.
func originNames(m *models.LTS, g *models.RefusalGraph, s models.State) []string {
	names := []string{}
	for _, member := range g.Node(s).Origin {
		names = append(names, m.StateName(member))
	}
	return names
}
