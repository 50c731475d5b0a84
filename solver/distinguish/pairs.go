package distinguish

import (
	"slices"

	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/internal/tuple"
)

// pairs is the product of two networks without guards. A node is the packed states
// of the specification followed by those of the mutant, and dialogues run on it in place.
//
// A node is found by the first of its shortest sequences in the order of the inputs.
// That sequence does not end in two steps that commute and are out of order, so in
// a large network such steps are not tried.
type pairs struct {
	tables  [2]*timetable.Table
	goal    goal
	fields  []tuple.Field
	changed components
	seen    *tuple.Set
	links   []link // how each node was reached
	last    link   // the goal

	footprint   // of the step in hand
	next, saved []uint64

	footprints []footprint // nil in a network too small to gain from them
	surveyed   int32
}

// components is a set of components. Beyond 64 they share bits, which only adds overlaps.
type components uint64

func only(c models.Component) components { return 1 << (c & 63) }

// footprint is the components that a step depends on in either network, and those that it changes.
type footprint struct{ visited, moved components }

// surveyFrom is the number of components, and of inputs, from which enough steps commute.
const surveyFrom = 6

// link is a step from a node, on the external input with this index.
type link struct{ parent, input int32 }

func newPairs(tables [2]*timetable.Table, goal goal) *pairs {
	p := &pairs{tables: tables, goal: goal, links: []link{{}}}
	var layout tuple.Layout
	for c, m := range tables[0].Machines() {
		other := tables[1].Machines()[c]
		p.fields = append(p.fields, layout.Field(int64(max(m.StateCount(), other.StateCount()))))
		if m != other {
			p.changed |= only(models.Component(c))
		}
	}
	if inputs := len(tables[0].Inputs()); min(inputs, len(p.fields)) >= surveyFrom {
		p.footprints, p.surveyed = make([]footprint, inputs), -1
	}
	p.seen, p.next = tuple.NewSet(2*layout.Words()), make([]uint64, 2*layout.Words())
	for side, table := range tables {
		for c, m := range table.Machines() {
			p.fields[c].Put(p.next[side*layout.Words():], uint64(m.Initial()[0]))
		}
	}
	p.seen.Add(p.next)
	return p
}

func (p *pairs) nodes() int { return p.seen.Len() }
func (p *pairs) bytes() int { return p.seen.Bytes() + 8*cap(p.links) }

func (p *pairs) expand(node int, keep bool, _ int) bool {
	from, arrival := p.seen.At(node), p.links[node]
	var siblings []footprint
	if p.footprints != nil && node > 0 {
		siblings = p.survey(arrival.parent)
	}
	inStep := p.inStep(from)
	for i, input := range p.tables[0].Inputs() {
		if siblings != nil {
			if before, this := siblings[arrival.input], siblings[i]; before.moved&this.visited == 0 {
				// The step goes as it did from the parent, where it was no goal.
				if !keep || this.moved == 0 || this.moved&before.visited == 0 && i < int(arrival.input) {
					continue
				}
			}
		}
		p.last = link{int32(node), int32(i)}
		expected, observed := p.step(from, inStep, input)
		if observed != expected || expected.Outcome == models.Livelock && p.goal == livelock {
			return true
		}
		if keep && expected.Outcome == "" && p.moved != 0 {
			if _, added := p.seen.Add(p.next); added {
				p.links = append(p.links, p.last)
			}
		}
	}
	return false
}

// survey gives the footprint of each step from a node. The children of one node are
// expanded in a row, so the last answer is kept.
func (p *pairs) survey(node int32) []footprint {
	if p.surveyed != node {
		from := p.seen.At(int(node))
		for i, input := range p.tables[0].Inputs() {
			expected, _ := p.step(from, p.inStep(from), input)
			if p.footprints[i] = p.footprint; expected.Outcome != "" {
				p.footprints[i].moved = 0
			}
		}
		p.surveyed = node
	}
	return p.footprints
}

func (p *pairs) inStep(node []uint64) bool {
	return slices.Equal(node[:len(node)/2], node[len(node)/2:])
}

// step sets p.next and p.footprint. Where the specification gives no output, the mutant is not run.
func (p *pairs) step(from []uint64, inStep bool, input models.Port) (expected, observed timetable.Ending) {
	copy(p.next, from)
	p.footprint = footprint{}
	spec, mutant := p.next[:len(from)/2], p.next[len(from)/2:]
	expected = p.converse(p.tables[0], spec, input)
	if expected.Outcome != "" || inStep && p.visited&p.changed == 0 {
		copy(mutant, spec)
		return expected, expected
	}
	return expected, p.converse(p.tables[1], mutant, input)
}

// converse runs one dialogue.
func (p *pairs) converse(table *timetable.Table, states []uint64, at models.Port) timetable.Ending {
	savedAt, delay := models.Port{Component: models.Tester}, models.Ticks(0)
	for hops := 1; ; hops++ {
		field := p.fields[at.Component]
		state := models.State(field.Get(states))
		piece := &table.Row(at.Component, state).Pieces[at.Symbol]
		if p.visited |= only(at.Component); piece.Rule == timetable.Gap {
			return timetable.Ending{Outcome: models.Undefined}
		}
		if piece.To != state {
			field.Put(states, uint64(piece.To))
			p.moved |= only(at.Component)
		}
		delay += piece.Delay
		switch at = piece.Next; {
		case at.Component == models.Tester:
			return timetable.Ending{Output: at.Symbol, Delay: delay}
		case at == savedAt && slices.Equal(states, p.saved):
			return timetable.Ending{Outcome: models.Livelock}
		case timetable.Checkpoint(hops):
			savedAt, p.saved = at, append(p.saved[:0], states...)
		}
	}
}

func (p *pairs) path() []timetable.Move {
	var moves []timetable.Move
	for l := p.last; ; l = p.links[l.parent] {
		moves = append(moves, timetable.Move{Input: p.tables[0].Inputs()[l.input]})
		if l.parent == 0 {
			slices.Reverse(moves)
			return moves
		}
	}
}
