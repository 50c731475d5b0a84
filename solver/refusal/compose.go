package refusal

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/acceptance"
)

// Compose is left |[gates]| right on refusal graphs (Definition 7), with gates as
// [models.Parallel] takes them. The paper wants every action of both sides to be
// a gate. Here one need not be, and the product is then determinised again.
func Compose(ctx context.Context, left, right *models.RefusalGraph, gates []models.Action, settings solver.Settings) (*models.RefusalGraph, error) {
	product, err := models.Parallel(ctx, left.LTS, right.LTS, gates)
	if err != nil {
		return nil, err
	}
	alphabet := visible(product.LTS)
	j := joiner{gate: make([]bool, len(alphabet.Actions()))}
	j.left = j.place(left.LTS, alphabet, func(a models.Action) bool { return slices.Contains(gates, a) })
	j.right = j.place(right.LTS, alphabet, func(a models.Action) bool { return slices.Contains(gates, a.Partner()) })
	m, nodes, err := determinise(ctx, product.LTS, alphabet, &j.sets, settings, func(s models.State) (ids []acceptance.ID) {
		for _, ours := range left.Node(product.Pairs[s][0]).Acceptances {
			for _, theirs := range right.Node(product.Pairs[s][1]).Acceptances {
				ids = append(ids, j.join(ours, theirs))
			}
		}
		return ids
	})
	for s := range nodes {
		nodes[s].Origin = nil
	}
	return graphOf(m, nodes, err)
}

// joiner works out what two sides accept together.
type joiner struct {
	left, right []models.Label // each side's labels, in the product
	gate        []bool         // by the product's labels
	sets        acceptance.Table
}

func (j *joiner) place(side, product *models.LTS, isGate func(models.Action) bool) []models.Label {
	labels := make([]models.Label, len(side.Actions()))
	for i, a := range side.Actions() {
		gate := isGate(a)
		if gate {
			a = a.Unmarked()
		}
		labels[i], _ = product.Label(a) // the product has the actions of both sides
		j.gate[labels[i]] = gate
	}
	return labels
}

// join accepts a gate if both sides do, and any other action if one does.
func (j *joiner) join(ours, theirs []models.Label) acceptance.ID {
	all := translate(translate(nil, ours, j.left), theirs, j.right)
	slices.Sort(all)
	var accepted []models.Label
	for i, l := range all {
		if !j.gate[l] || i > 0 && all[i-1] == l {
			accepted = append(accepted, l)
		}
	}
	return j.sets.Add(accepted)
}
