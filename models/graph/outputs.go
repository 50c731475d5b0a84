package graph

import "github.com/keyhole/keyhole/models"

// Pumping marks the states that lie on a cycle of outputs and internal steps with
// an output in it. From such a state a model can fill any output queue.
func Pumping(m *models.LTS) []bool {
	components := Of(m, models.Output, models.Internal).Components()
	pumping := make([]bool, m.StateCount())
	for _, t := range m.Transitions() {
		if c := components.Of[t.From]; m.Kind(t.Label) == models.Output && c == components.Of[t.To] && !pumping[t.From] {
			for _, s := range components.Members[c] {
				pumping[s] = true
			}
		}
	}
	return pumping
}
