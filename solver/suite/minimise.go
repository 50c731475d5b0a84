package suite

import (
	"context"
	"errors"
	"fmt"

	"github.com/keyhole/keyhole/models"
)

// Minimise drops the unreachable states of a plain deterministic machine, and
// merges those that define the same words and answer them alike. Each state of the
// result is named after the nearest of the states that it stands for.
func Minimise(ctx context.Context, m *models.Machine) (*models.Machine, error) {
	if m.Timed() {
		return nil, errors.New("a timed machine is minimised through its FSM abstraction")
	}
	if err := m.CheckDeterministic(); err != nil {
		return nil, err
	}
	reachable, err := tabulate(m)
	if err != nil {
		return nil, err
	}
	tree, err := newSplittingTree(ctx, reachable)
	if err != nil {
		return nil, err
	}
	minimal, b := tree.quotient(), models.MachineBuilder{Name: m.Name()}
	for _, s := range minimal.origin {
		b.State(m.StateName(s))
	}
	for _, name := range m.Inputs() {
		b.Input(name)
	}
	for i, to := range minimal.next {
		if from, x := minimal.transition(i); to != nowhere {
			b.Add(models.Rule{From: from, To: to, Input: x, Output: b.Output(m.Outputs()[minimal.output[i]]), Guard: models.Always})
		}
	}
	return b.Build()
}

// specification is a minimal machine, and how to tell its states apart.
type specification struct {
	*table
	separators
	tree  *splittingTree // if the machine is complete
	pairs *pairTable     // if it is partial
	// compatible is two states that no defined word separates, if there are any.
	compatible []state
}

func newSpecification(ctx context.Context, m *table) (*specification, error) {
	tree, err := newSplittingTree(ctx, m)
	if err == nil && len(tree.blocks) < m.size() {
		m = tree.quotient()
		tree, err = newSplittingTree(ctx, m)
	}
	if err != nil {
		return nil, err
	}
	if !m.partial {
		tree.index()
		return &specification{table: m, separators: tree, tree: tree}, nil
	}
	if m.size() > maxPartialStates {
		return nil, fmt.Errorf("the machine is partial and has %d states when minimised; the limit for a partial machine is %d", m.size(), maxPartialStates)
	}
	pairs, err := newPairTable(ctx, m, bothDefined)
	if err != nil {
		return nil, err
	}
	return &specification{table: m, separators: pairs, pairs: pairs, compatible: pairs.compatible()}, nil
}

// harmonised builds harmonised identifiers, for words that start about this many
// inputs past the state cover.
func (s *specification) harmonised(ctx context.Context, past int) (identifiers, error) {
	if s.partial {
		return s.pairs.identifiers(ctx)
	}
	return adaptiveIdentifiers(ctx, s.tree, s.restartPrice(past))
}

// restartPrice is the usual length of a new test before its identifier starts.
func (t *table) restartPrice(past int) float64 {
	total := 0
	for _, depth := range t.depth {
		total += int(depth)
	}
	return float64(total)/float64(t.size()) + float64(past)
}
