// Package refusal builds the refusal graphs of Drira, Azema, Soulas and Chemali,
// composes and restricts them, and embeds a system in an environment.
//
// Each construction can blow up. If its context ends, the cause is the error.
package refusal

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/acceptance"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// Graph is the refusal graph of a transition system. Its states are those of the
// subset construction, in breadth-first order, and are not minimised.
func Graph(ctx context.Context, m *models.LTS, settings solver.Settings) (*models.RefusalGraph, error) {
	var sets acceptance.Table
	alphabet := visible(m)
	accepts := sets.Of(m, alphabet)
	return graphOf(determinise(ctx, m, alphabet, &sets, settings, func(s models.State) []acceptance.ID { return accepts[s : s+1] }))
}

// Restrict hides actions of a refusal graph (Definition 8). If they can repeat
// for ever, the error is a [*DivergenceError].
func Restrict(ctx context.Context, g *models.RefusalGraph, hidden []models.Action, settings solver.Settings) (*models.RefusalGraph, error) {
	if err := checkConvergent(g.LTS, hidden); err != nil {
		return nil, err
	}
	m := g.Hide(hidden...)
	alphabet := visible(m)
	labels := acceptance.Labels(g.LTS, alphabet)
	var sets acceptance.Table
	stable := make([][]acceptance.ID, g.StateCount())
	for s := range stable {
		for _, accepted := range g.Node(models.State(s)).Acceptances {
			// With a hidden action on offer the system moves on, and refuses nothing here.
			if outer := translate(nil, accepted, labels); !slices.Contains(outer, acceptance.Absent) {
				stable[s] = append(stable[s], sets.Add(outer))
			}
		}
	}
	return graphOf(determinise(ctx, m, alphabet, &sets, settings, func(s models.State) []acceptance.ID { return stable[s] }))
}

func graphOf(m *models.LTS, nodes []models.RefusalNode, err error) (*models.RefusalGraph, error) {
	if err != nil {
		return nil, err
	}
	return models.NewRefusalGraph(m, nodes), nil
}

// visible is a system with no transitions and the visible actions of m, sorted so
// that every set of actions prints in one order.
func visible(m *models.LTS) *models.LTS {
	b := models.Builder{Name: m.Name()}
	for _, a := range slices.SortedFunc(slices.Values(m.Actions()), func(a, b models.Action) int { return strings.Compare(a.String(), b.String()) }) {
		if a != models.Tau {
			b.Label(a)
		}
	}
	return b.Build()
}

func translate(onto, labels, table []models.Label) []models.Label {
	for _, l := range labels {
		onto = append(onto, table[l])
	}
	return onto
}

// determinise gives each subset of m the minimal acceptances of its members.
func determinise(ctx context.Context, m, alphabet *models.LTS, sets *acceptance.Table, settings solver.Settings,
	accepts func(models.State) []acceptance.ID,
) (*models.LTS, []models.RefusalNode, error) {
	automaton, labels := subsets.New(m), acceptance.Labels(m, alphabet)
	for set := subsets.Start; int(set) < automaton.Count(); set++ {
		if ctx.Err() != nil {
			return nil, nil, context.Cause(ctx)
		}
		if set%4096 == 0 {
			settings.Report("subsets", int(set), 0)
		}
		automaton.Edges(set)
	}
	// The tables have stopped growing, so the nodes can point into them.
	b, nodes := alphabet.Edit(), make([]models.RefusalNode, automaton.Count()-1)
	var ids []acceptance.ID
	for s := range models.State(len(nodes)) {
		if ctx.Err() != nil {
			return nil, nil, context.Cause(ctx)
		}
		if s > 0 {
			b.NewState(strconv.Itoa(int(s)))
		}
		set := subsets.Start + subsets.ID(s)
		for _, edge := range automaton.Edges(set) {
			b.Add(s, labels[edge.Label], models.State(edge.To-subsets.Start))
		}
		ids = ids[:0]
		for _, member := range automaton.Members(set) {
			ids = append(ids, accepts(member)...)
		}
		nodes[s] = models.RefusalNode{Acceptances: minimal(sets, ids), Origin: automaton.Members(set)}
	}
	return b.Build(), nodes, nil
}

func minimal(sets *acceptance.Table, ids []acceptance.ID) [][]models.Label {
	ids = sets.Minimal(ids)
	acceptances := make([][]models.Label, len(ids))
	for i, id := range ids {
		acceptances[i] = sets.Members(id)
	}
	slices.SortFunc(acceptances, func(a, b []models.Label) int { return slices.Compare(b, a) })
	return acceptances
}
