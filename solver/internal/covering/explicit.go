package covering

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
	"github.com/keyhole/keyhole/solver"
)

const (
	// firstProbe is the frontier at which a beam is first sent ahead.
	firstProbe = 256
	// probeGrowth is how much the search's work must grow before the next beam.
	probeGrowth = 3
)

// Explicit settles the task by breadth-first search. Whenever that has grown, a
// beam goes ahead of it. What the beam finds leaves the search only shorter
// witnesses to look for, and often none.
func (l *Ledger) Explicit(ctx context.Context, settings solver.Settings, stats *solver.Stats) error {
	s := l.newSearch(0)
	defer func() { stats.Nodes += s.nodeCount }()
	for probeAt := 0; !s.done(); {
		if len(s.frontier) >= firstProbe && s.work >= probeAt {
			probeAt = probeGrowth * s.work
			if err := l.probe(ctx, max(1, s.nodeCount/(2*min(l.Bound, 64))), stats); err != nil {
				return err
			}
			// With fewer outputs worth seeing, beliefs merge: it pays to start again.
			if s.view = l.outlook(); !slices.Equal(s.observable, l.observable(s.view)) {
				stats.Nodes += s.nodeCount
				s, probeAt = l.newSearch(0), probeAt/probeGrowth
			}
			continue
		}
		settings.Report("transitions settled", len(l.Transitions())-s.view.open, len(l.Transitions()))
		if err := s.step(ctx); err != nil {
			return err
		}
		l.refute(s.level)
	}
	l.refute(l.Bound)
	return nil
}

func (l *Ledger) probe(ctx context.Context, width int, stats *solver.Stats) (err error) {
	beam := l.newSearch(width)
	for !beam.done() && err == nil {
		err = beam.step(ctx)
	}
	stats.Nodes += beam.nodeCount
	return err
}

// Exhaust searches without a bound until it runs out of beliefs, or of a budget of
// work. It marks the states that the traces which it left unexplored could still
// reach: a wanted transition from any other state that has no witness never will.
func (l *Ledger) Exhaust(ctx context.Context, budget int, stats *solver.Stats) (unexplored []bool, err error) {
	s := l.newSearch(0)
	for !s.done() && s.work < budget && err == nil {
		err = s.step(ctx)
	}
	stats.Nodes += s.nodeCount
	if err != nil {
		return nil, err
	}
	var open []models.State
	for _, n := range s.frontier {
		open = append(open, s.sets.Members(n.witness)...)
	}
	return graph.Of(l.LTS).Reachable(append(open, s.escaped...)), nil
}
