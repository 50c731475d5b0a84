package intersect

import (
	"context"
	"math"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/delayed"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// limits say where a search stops: at a length of the witness, or after some work.
type limits struct {
	length int
	work   delayed.Work
}

const (
	// endless is a length that no search reaches, and whose double is still a cost.
	endless   = math.MaxInt32 / 4
	unreached = math.MaxInt32
	// nodeCost is the work of one configuration, beside its lead.
	nodeCost = 4
	// maxEnds is the most pairs of final states that a search starts back from.
	maxEnds = 100_000
)

// visit is the cheapest way known to a configuration. Each action of each side costs
// 1, so a whole witness costs twice its length.
type visit struct {
	cost   int32
	parent subsets.ID   // -1 at the start
	label  models.Label // what the step adds to the witness, or tau
}

// front is Dijkstra's search from one end of the witness.
type front struct {
	pair
	pruner
	backward bool
	reads    [2][]bool
	visits   []visit
	cost     int32           // every cheaper configuration has been expanded
	open     [3][]subsets.ID // by cost, modulo 3
	expanded int
}

// meeting is the search from both ends.
type meeting struct {
	*store
	fronts   []*front
	best     int32 // the cost of the cheapest witness so far, which passes through middle
	middle   subsets.ID
	work     delayed.Work
	from, to configuration
}

// search looks for a shortest witness, always going on at the end that has done less.
func (p pair) search(ctx context.Context, limit limits, settings solver.Settings, stats *solver.Stats) (delayed.Finding, error) {
	m := &meeting{store: newStore(p.automata[modelSide]), best: unreached}
	defer func() { stats.Nodes += m.table.Count() }()
	m.start(p, false)
	// Without leads there are few configurations, and one end is enough.
	if p.leads != [2]bool{} && len(p.automata[0].Final())*len(p.automata[1].Final()) <= maxEnds {
		m.start(p.reversed(), true)
	}
	for steps := 0; ; steps++ {
		covered, turn := 0, m.fronts[0] // every witness that costs less than covered has been met
		for _, f := range m.fronts {
			if !f.advance() {
				return m.conclude(delayed.Finding{Proof: delayed.Exhausted, Clear: limit.length}), nil
			}
			if covered += int(f.cost); f.expanded < turn.expanded {
				turn = f
			}
		}
		if covered > int(m.best)-2 {
			return m.conclude(delayed.Finding{}), nil
		}
		if covered > 2*limit.length || m.work > limit.work || ctx.Err() != nil {
			return delayed.Finding{Clear: min((covered+1)/2-1, limit.length)}, context.Cause(ctx)
		}
		if steps%4096 == 0 {
			settings.Report("search, length", covered/2, 0)
		}
		m.expand(turn)
	}
}

func (m *meeting) start(p pair, backward bool) {
	f := &front{pair: p, pruner: newPruner(p), backward: backward}
	f.reads = [2][]bool{readsNext(p.automata[0]), readsNext(p.automata[1])}
	m.fronts = append(m.fronts, f)
	for _, model := range p.automata[modelSide].Initial() {
		for _, property := range p.automata[propertySide].Initial() {
			m.reach(f, &configuration{states: [2]models.State{model, property}}, visit{parent: -1})
		}
	}
}

// advance moves on to the least cost that has an open configuration, if there is one.
func (f *front) advance() bool {
	for range f.open {
		if len(f.open[f.cost%3]) > 0 {
			return true
		}
		f.cost++
	}
	return false
}

func (f *front) costOf(id subsets.ID) int32 {
	if int(id) >= len(f.visits) {
		return unreached
	}
	return f.visits[id].cost
}

// expand takes the steps of one configuration. The sides read each input together.
// A side takes the lead only when the other is about to read, since any other
// output can wait until both emit it.
func (m *meeting) expand(f *front) {
	open := &f.open[f.cost%3]
	id := (*open)[len(*open)-1]
	if *open = (*open)[:len(*open)-1]; f.costOf(id) < f.cost {
		return
	}
	f.expanded++
	from, to := &m.from, &m.to
	m.load(id, f.backward, from)
	for mover := range side(2) {
		automaton, behind := f.automata[mover], len(from.lead) > 0 && from.leader != mover
		for _, t := range automaton.From(from.states[mover]) {
			*to = *from
			to.states[mover] = t.To
			kind := automaton.Kind(t.Label)
			switch {
			case kind == models.Internal:
				m.reach(f, to, visit{f.cost, id, delayed.Tau})
			case kind == models.Output && behind && t.Label == from.lead[0]:
				to.lead = from.lead[1:]
				m.reach(f, to, visit{f.cost + 1, id, shownIf(!f.backward, t.Label)})
			case kind == models.Output && !behind && f.leads[mover] && f.reads[mover.other()][from.states[mover.other()]]:
				from.lead = slices.Grow(from.lead, 1)
				to.leader, to.lead = mover, append(from.lead, t.Label)
				m.reach(f, to, visit{f.cost + 1, id, shownIf(f.backward, t.Label)})
			}
			if mover == modelSide && (kind == models.Input || kind == models.Output && len(from.lead) == 0) {
				to.lead = from.lead
				for _, u := range f.automata[propertySide].On(from.states[propertySide], t.Label) {
					to.states[propertySide] = u.To
					m.reach(f, to, visit{f.cost + 2, id, t.Label})
				}
			}
		}
	}
}

// shownIf serves to put each output in the witness where the later side emits it.
func shownIf(shown bool, output models.Label) models.Label {
	if shown {
		return output
	}
	return delayed.Tau
}

func (m *meeting) reach(f *front, c *configuration, by visit) {
	if m.work += nodeCost + delayed.Work(len(c.lead)/4); !f.admits(c) {
		return
	}
	id := m.number(c, f.backward)
	if f.costOf(id) <= by.cost {
		return
	}
	for len(f.visits) <= int(id) {
		f.visits = append(f.visits, visit{cost: unreached})
	}
	f.visits[id], f.open[by.cost%3] = by, append(f.open[by.cost%3], id)
	rest := int32(unreached)
	switch {
	case len(c.lead) == 0 && f.automata[0].IsFinal(c.states[0]) && f.automata[1].IsFinal(c.states[1]) && !f.backward:
		rest = 0
	case f.backward:
		rest = m.fronts[0].costOf(id)
	case len(m.fronts) > 1:
		rest = m.fronts[1].costOf(id)
	}
	if rest < m.best-by.cost {
		m.best, m.middle = by.cost+rest, id
	}
}

// conclude gives the cheapest witness, or the other finding if none was met.
func (m *meeting) conclude(otherwise delayed.Finding) delayed.Finding {
	if m.best == unreached {
		return otherwise
	}
	word := m.fronts[0].wordFrom(m.middle)
	slices.Reverse(word)
	if 2*len(word) < int(m.best) {
		word = append(word, m.fronts[1].wordFrom(m.middle)...)
	}
	return delayed.Finding{Word: word}
}

// wordFrom lists the witness from a configuration to where this front started.
func (f *front) wordFrom(id subsets.ID) models.Word {
	word := models.Word{}
	for ; f.visits[id].parent >= 0; id = f.visits[id].parent {
		if l := f.visits[id].label; l != delayed.Tau {
			word = append(word, f.automata[modelSide].Action(l))
		}
	}
	return word
}
