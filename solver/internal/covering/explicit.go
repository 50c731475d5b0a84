package covering

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/solver"
)

// shortcutAfter is the number of nodes at which the search first tries its short
// cuts. It tries again each time it has grown by shortcutGrowth, so together they
// cost a fraction of it.
const (
	shortcutAfter  = 8000
	shortcutGrowth = 4
)

// Explicit settles the task by breadth-first search, with two short cuts. A beam
// goes ahead and finds witnesses, which leaves only shorter ones to look for; a
// relaxation then rules out what it can of those.
func (l *Ledger) Explicit(ctx context.Context, settings solver.Settings, stats *solver.Stats) error {
	s := l.newSearch(0)
	defer func() { stats.Nodes += s.nodeCount }()
	for next := shortcutAfter; !s.done(); {
		if s.nodeCount < next {
			settings.Report("transitions settled", len(l.Transitions())-s.view.open, len(l.Transitions()))
			if err := s.step(ctx); err != nil {
				return err
			}
			l.refute(s.level)
			continue
		}
		next = shortcutGrowth * s.nodeCount
		if err := l.probe(ctx, s.nodeCount, stats); err != nil {
			return err
		}
		l.relax(ctx, s.work/2)
		// With fewer outputs worth seeing, beliefs merge: it pays to start again.
		if s.view = l.outlook(); !slices.Equal(s.observable, l.observable(s.view)) {
			stats.Nodes += s.nodeCount
			s = l.newSearch(0)
		}
	}
	l.refute(l.Bound)
	return nil
}

// probe sends a beam from the start, as wide as about so many nodes allow.
func (l *Ledger) probe(ctx context.Context, nodes int, stats *solver.Stats) (err error) {
	const branching, overdraft = 3, 4
	depth := int(slices.Max(l.outlook().latest)) + 2
	beam := l.newSearch(1 + nodes/(branching*depth))
	for !beam.done() && beam.nodeCount < overdraft*nodes && err == nil {
		err = beam.step(ctx)
	}
	stats.Nodes += beam.nodeCount
	return err
}
