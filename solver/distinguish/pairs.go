package distinguish

import (
	"slices"

	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/internal/tuple"
)

// pairs is the product of two networks without guards. A node is the packed states
// of the specification followed by those of the mutant, and dialogues run on it in place.
type pairs struct {
	tables  [2]*timetable.Table
	goal    goal
	fields  []tuple.Field
	changed []bool
	seen    *tuple.Set
	links   []link // how each node was reached
	last    link   // the goal

	next, saved []uint64
}

// link is a step from a node, on the external input with this index.
type link struct{ parent, input int32 }

func newPairs(tables [2]*timetable.Table, goal goal) *pairs {
	p := &pairs{tables: tables, goal: goal, links: []link{{}}}
	var layout tuple.Layout
	for c, m := range tables[0].Machines() {
		other := tables[1].Machines()[c]
		p.fields = append(p.fields, layout.Field(int64(max(m.StateCount(), other.StateCount()))))
		p.changed = append(p.changed, m != other)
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
	from, half := p.seen.At(node), len(p.next)/2
	spec, mutant := p.next[:half], p.next[half:]
	inStep := slices.Equal(from[:half], from[half:])
	for i, input := range p.tables[0].Inputs() {
		p.last = link{int32(node), int32(i)}
		copy(p.next, from)
		expected, metChange := p.converse(p.tables[0], spec, input)
		switch {
		case expected.Outcome == models.Livelock && p.goal == livelock:
			return true
		case expected.Outcome != "":
			continue
		case inStep && !metChange:
			copy(mutant, spec)
		default:
			if observed, _ := p.converse(p.tables[1], mutant, input); observed != expected {
				return true
			}
		}
		if keep && !slices.Equal(p.next, from) {
			if _, added := p.seen.Add(p.next); added {
				p.links = append(p.links, p.last)
			}
		}
	}
	return false
}

// converse runs one dialogue, and reports whether a changed component took part.
func (p *pairs) converse(table *timetable.Table, states []uint64, at models.Port) (end timetable.Ending, metChange bool) {
	savedAt := models.Port{Component: models.Tester}
	for hops := 1; ; hops++ {
		field := p.fields[at.Component]
		piece := &table.Row(at.Component, models.State(field.Get(states))).Pieces[at.Symbol]
		if piece.Rule == timetable.Gap {
			return timetable.Ending{Outcome: models.Undefined}, metChange
		}
		field.Put(states, uint64(piece.To))
		metChange = metChange || p.changed[at.Component]
		end.Delay += piece.Delay
		switch at = piece.Next; {
		case at.Component == models.Tester:
			end.Output = at.Symbol
			return end, metChange
		case at == savedAt && slices.Equal(states, p.saved):
			return timetable.Ending{Outcome: models.Livelock}, metChange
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
