package covering

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
	"github.com/keyhole/keyhole/solver"
)

// The budget of a search without bound, in states of beliefs. A brief one costs
// about as much as replaying the witnesses.
const (
	briefBudget         = 30_000
	budgetPerTransition = 64
	patientBudget       = 10_000_000
)

// Hopeless marks the input transitions, among those with no witness so far, that no
// bound would cover. It searches without a bound until it runs out of beliefs or of
// its budget, and then allows for all that the unexplored traces could still reach.
func (l *Ledger) Hopeless(ctx context.Context, patient bool, stats *solver.Stats) ([]bool, error) {
	budget := briefBudget + budgetPerTransition*len(l.Transitions())
	if patient {
		budget += patientBudget
	}
	l.mutex.Lock()
	hopeless := make([]bool, len(l.witnesses))
	for i, t := range l.Transitions() {
		hopeless[i] = l.IsInput(t) && l.witnesses[i] == nil && (l.Wanted == nil || l.Wanted(i))
	}
	l.mutex.Unlock()
	s := l.NewLedger(Task{Bound: Far, Limit: l.Limit, Any: true, Wanted: func(i int) bool { return hopeless[i] }}).newSearch(0)
	defer func() { stats.Nodes += s.nodeCount }()
	for !s.done() && s.work < budget {
		if err := s.step(ctx); err != nil {
			return nil, err
		}
	}
	var open []models.State
	for _, n := range s.frontier {
		open = slices.AppendSeq(open, s.witness(n).All())
	}
	unexplored := graph.Of(l.LTS).Reachable(append(open, s.escaped...))
	for i, t := range l.Transitions() {
		hopeless[i] = hopeless[i] && s.witnesses[i] == nil && !unexplored[t.From]
	}
	return hopeless, nil
}
