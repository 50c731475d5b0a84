package refusal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// Environment is the context hide Gates in (X |[Gates]| Model).
type Environment struct {
	Model *models.LTS
	// Gates are actions of X; the environment takes part with their partners.
	Gates []models.Action
}

// NewEnvironment finds the gates between a specification and its environment:
// the actions that they share. It is an error if there are none.
func NewEnvironment(spec, env *models.LTS) (Environment, error) {
	e := Environment{env, models.Shared(spec, env)}
	if len(e.Gates) > 0 {
		return e, nil
	}
	const cause = "the environment shares no action with the specification"
	for _, ours := range spec.Actions() {
		for _, theirs := range env.Actions() {
			if ours != models.Tau && ours.Name == theirs.Name {
				return e, fmt.Errorf("%s: its %v does not synchronise with the specification's %v, but %v would", cause, theirs, ours, ours.Partner())
			}
		}
	}
	return e, errors.New(cause + ": equal unmarked names synchronise, and so does ?a with !a")
}

// AddGate makes a gate of an action that only one side has, which blocks it. An
// unmarked name stands for ?name and !name too. It is an error if neither the
// environment nor any of the given systems has the action.
func (e *Environment) AddGate(gate models.Action, systems ...*models.LTS) error {
	if gate == models.Tau {
		return errors.New("tau is internal, and cannot be a gate")
	}
	known := false
	consider := func(written, ours models.Action) {
		if written == gate || written != models.Tau && written.Unmarked() == gate {
			if known = true; !e.IsGate(ours) {
				e.Gates = append(slices.Clip(e.Gates), ours)
			}
		}
	}
	for _, m := range systems {
		for _, a := range m.Actions() {
			consider(a, a)
		}
	}
	for _, a := range e.Model.Actions() {
		consider(a, a.Partner())
	}
	if !known {
		return fmt.Errorf("neither side has the gate %q", gate.String())
	}
	return nil
}

// IsGate reports whether an action of the embedded system is a gate.
func (e Environment) IsGate(a models.Action) bool { return slices.Contains(e.Gates, a) }

// Hidden lists the joint steps, which a tester does not see.
func (e Environment) Hidden() []models.Action {
	hidden := make([]models.Action, len(e.Gates))
	for i, gate := range e.Gates {
		hidden[i] = gate.Unmarked()
	}
	return hidden
}

// Embed puts a system in the environment and hides the gates. If they can repeat
// for ever, the error is a [*DivergenceError]; the system is returned all the
// same, since its traces still mean what they say.
func (e Environment) Embed(ctx context.Context, m *models.LTS) (models.Product, error) {
	product, err := models.Parallel(ctx, m, e.Model, e.Gates)
	if err != nil {
		return product, err
	}
	err = checkConvergent(product.LTS, e.Hidden())
	product.LTS = product.Hide(e.Hidden()...)
	return product, err
}

// excessEffort is the number of steps that [Environment.Excess] may take, beyond
// a few for each state. It serves a warning, and must not hold up the answer.
const excessEffort = 100_000

// Excess looks for a shortest sequence of gates that the environment can offer
// and the specification lacks. Given one, a conforming extension may be rejected
// (section 2.3). It is nil if there is none, or none turns up quickly.
func (e Environment) Excess(ctx context.Context, spec *models.LTS) (models.Word, error) {
	gates := map[models.Action]bool{}
	for _, gate := range e.Gates {
		gates[gate] = true
	}
	onlyGates := func(a models.Action) models.Action {
		if gates[a] {
			return a
		}
		return models.Tau
	}
	limited, giveUp := context.WithCancel(ctx)
	defer giveUp()
	effort := excessEffort + 4*(spec.StateCount()+e.Model.StateCount())
	projected := subsets.New(spec.Relabel(onlyGates))
	outcome, _ := subsets.Search(limited, subsets.Query{ // its only error is the context's
		Left:  e.Model.Relabel(func(a models.Action) models.Action { return onlyGates(a.Partner()) }),
		Right: projected,
		Violates: func(_ models.State, set subsets.ID) bool {
			if effort -= len(projected.Members(set)); effort < 0 {
				giveUp()
			}
			return false
		},
	})
	return outcome.Word, context.Cause(ctx)
}
