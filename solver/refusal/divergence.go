package refusal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
)

// DivergenceError says that hiding makes a cycle of internal steps, where
// refusals no longer tell what a tester sees.
type DivergenceError struct {
	Trace models.Word // leads to the cycle; it has the hidden actions too
	Cycle models.Run
}

// shownMoves is as much of a cycle as a message can hold.
const shownMoves = 20

func (e *DivergenceError) Error() string {
	var text strings.Builder
	text.WriteString("hiding creates divergence: ")
	if len(e.Trace) > shownMoves {
		fmt.Fprintf(&text, "after %d actions, ", len(e.Trace))
	} else if len(e.Trace) > 0 {
		fmt.Fprintf(&text, "after %v, ", e.Trace)
	}
	text.WriteString("this cycle can repeat for ever unseen: " + e.Cycle[0].From)
	for _, move := range e.Cycle[:min(len(e.Cycle), shownMoves)] {
		fmt.Fprintf(&text, " -%s-> %s", models.Quote(move.Action.String()), move.To)
	}
	if len(e.Cycle) > shownMoves {
		fmt.Fprintf(&text, " and on, %d steps in all", len(e.Cycle))
	}
	return text.String()
}

// checkConvergent looks for a cycle of hidden and internal steps with a hidden one
// in it. A cycle that was internal already is no fault of the hiding. Every state
// of m must be reachable.
func checkConvergent(m *models.LTS, hidden []models.Action) error {
	unseen := make([]bool, len(m.Actions()))
	for l, a := range m.Actions() {
		unseen[l] = a == models.Tau || slices.Contains(hidden, a)
	}
	components := graph.Directed{Size: m.StateCount(), Successors: func(s models.State, visit func(models.State)) {
		for _, t := range m.From(s) {
			if unseen[t.Label] {
				visit(t.To)
			}
		}
	}}.Components()
	for _, t := range m.Transitions() {
		if unseen[t.Label] && m.Kind(t.Label) != models.Internal && components.Of[t.From] == components.Of[t.To] {
			back := graph.ShortestRun(m, []models.State{t.To}, t.From, func(l models.Label) bool { return unseen[l] })
			return &DivergenceError{
				Trace: graph.ShortestRun(m, m.Initial(), t.From, func(models.Label) bool { return true }).Word(),
				Cycle: append(models.Run{m.Move(t)}, back...),
			}
		}
	}
	return nil
}
