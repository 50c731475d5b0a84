package word

import (
	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
)

// Gauge measures both queues over a set of views. For the output queue it has one
// more family of variables for each count n: a run is in this state with at least
// n outputs unseen. An output transition leads from count n to count n+1.
type Gauge struct {
	*Encoding
	backlogs [][]cnf.Lit // the runs with so many inputs unread
	cells    []*lookahead
	counted  map[*lookahead]*cell // at the latest count
}

// NewGauge starts an encoding that measures queues.
func NewGauge(formula *cnf.Formula, spec *models.LTS) *Gauge {
	return &Gauge{Encoding: New(formula, spec)}
}

// Measure includes a view. All views come before the first question.
func (g *Gauge) Measure(v View) {
	for len(g.backlogs) < len(v.levels) {
		g.backlogs = append(g.backlogs, nil)
	}
	for i, l := range v.levels {
		unread := len(v.levels) - 1 - i
		g.backlogs[unread] = append(g.backlogs[unread], l.runs.where(nil)...)
	}
	_, made := g.lookAhead(v)
	g.cells = append(g.cells, made...)
}

// InputsExceed is the fact that the input queue can hold more than n messages.
func (g *Gauge) InputsExceed(n int) cnf.Lit {
	// A queue grows by one at a time, so a longer one was of this length before.
	if n+1 >= len(g.backlogs) {
		return cnf.False
	}
	return g.anyOf(g.backlogs[n+1])
}

// OutputsUnbounded is the fact that a run reaches a cycle with an output in it.
func (g *Gauge) OutputsUnbounded() cnf.Lit {
	pumping := graph.Pumping(g.spec)
	var causes []cnf.Lit
	for _, ahead := range g.cells {
		causes = append(causes, ahead.runs.where(func(s models.State) bool { return pumping[s] })...)
	}
	return g.anyOf(causes)
}

// OutputsExceedNext is, on its first call, the fact that the output queue can hold
// more than 0 messages; on its second, more than 1; and so on.
func (g *Gauge) OutputsExceedNext() cnf.Lit {
	next := make(map[*lookahead]*cell, len(g.cells))
	var causes []cnf.Lit
	for _, ahead := range g.cells {
		fewer, runs := ahead.runs, newCell()
		if g.counted != nil {
			fewer = g.counted[ahead]
		}
		g.spread(fewer, runs, models.Output)
		if ahead.below != nil {
			g.step(next[ahead.below], ahead.input, runs)
		}
		g.spread(runs, runs, models.Internal)
		next[ahead], causes = runs, append(causes, runs.where(nil)...)
	}
	g.counted = next
	return g.anyOf(causes)
}
