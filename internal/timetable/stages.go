package timetable

import (
	"cmp"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
)

// Stage is a turn of one component, in which it answers any of some inputs.
type Stage struct {
	Component models.Component
	Inputs    []models.Symbol
}

// Stages puts all inputs of all components in an order in which dialogues tend to
// run. If the wiring is not cyclic, every dialogue keeps to that order, and so ends.
// Further networks are mutants of the first, and the order is for them all.
func Stages(networks ...*models.Network) (stages []Stage, cyclic bool) {
	ports, replies := replyGraph(networks)
	groups := graph.Directed{Size: len(ports), Successors: func(p models.State, visit func(models.State)) {
		for _, next := range replies[p] {
			visit(next)
		}
	}}.Components()
	levels := make([]int, len(groups.Members))
	for group, members := range groups.Members {
		for _, p := range members {
			for _, next := range replies[p] {
				if later := groups.Of[next]; int(later) != group {
					levels[later] = max(levels[later], levels[group]+1)
				}
			}
		}
	}
	type turn struct {
		level int
		models.Port
	}
	turns := make([]turn, len(ports))
	for p, port := range ports {
		turns[p] = turn{levels[groups.Of[p]], port}
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(a.level, b.level) })
	for i, t := range turns {
		if i == 0 || t.level != turns[i-1].level || t.Component != turns[i-1].Component {
			stages = append(stages, Stage{Component: t.Component})
		}
		last := &stages[len(stages)-1]
		last.Inputs = append(last.Inputs, t.Symbol)
	}
	return stages, slices.Contains(groups.Cyclic, true)
}

// replyGraph lists the ports, by component, and the ports that an answer to each can reach.
func replyGraph(networks []*models.Network) (ports []models.Port, replies [][]models.State) {
	first := make([]int, len(networks[0].Machines()))
	for c, m := range networks[0].Machines() {
		first[c] = len(ports)
		for input := range m.Inputs() {
			ports = append(ports, models.Port{Component: models.Component(c), Symbol: models.Symbol(input)})
		}
	}
	replies = make([][]models.State, len(ports))
	for _, n := range networks {
		for c, m := range n.Machines() {
			for _, r := range m.Rules() {
				if next := n.Route(models.Component(c), r.Output); next.Component != models.Tester {
					p := first[c] + int(r.Input)
					replies[p] = append(replies[p], models.State(first[next.Component]+int(next.Symbol)))
				}
			}
		}
	}
	for p := range replies {
		slices.Sort(replies[p])
		replies[p] = slices.Compact(replies[p])
	}
	return ports, replies
}
