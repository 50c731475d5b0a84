package mutate

import (
	"slices"

	"github.com/keyhole/keyhole/encode/survivor"
	"github.com/keyhole/keyhole/internal/dialogue"
	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// mapper lists the moves that any remaining mutant of a domain can make from some
// visits. The visits are the first vertices, and the moments within steps follow.
type mapper struct {
	*arena
	domain   *models.Domain
	encoding *survivor.Encoding
	layout   *dialogue.Table // any mutant of the domain
	visits   *visits
	bound    int32

	survivor.Region
	depth  int32 // after the step in hand
	within map[withinKey]survivor.Vertex
	open   map[survivor.Vertex]bool
}

type withinKey struct {
	scene *scene
	state models.State
}

// region maps the visits below the bound. A mutant stays inside if each step leads
// to a visit no deeper than the step, or reaches the bound.
func (m mapper) region() survivor.Region {
	m.Reached = make([]bool, len(m.visits.list))
	m.Reached[0] = true
	m.within, m.open = map[withinKey]survivor.Vertex{}, map[survivor.Vertex]bool{}
	for i, at := range m.visits.list {
		if at.depth >= m.bound || m.ctx.Err() != nil {
			break
		}
		if m.depth = at.depth + 1; m.bound == unbounded {
			m.depth = unbounded - 1
		}
		for _, e := range m.moves(at.scene) {
			if to, matters := m.vertex(e.to, at.state); matters {
				m.Moves = append(m.Moves, survivor.Move{From: survivor.Vertex(i), To: to})
			}
		}
	}
	return m.Region
}

// vertex finds where an edge leads, unless that is past the bound. A dialogue that
// comes back to a moment counts as outside, since it may never end.
func (m *mapper) vertex(s *scene, state models.State) (v survivor.Vertex, matters bool) {
	if s == nil {
		return survivor.Outside, true
	}
	if s.place != nil {
		return survivor.Vertex(m.visits.covering(s, state, m.depth)), m.depth < m.bound
	}
	v, known := m.within[withinKey{s, state}]
	if known && m.open[v] || m.ctx.Err() != nil {
		return survivor.Outside, true
	}
	if !known {
		v, m.Reached = survivor.Vertex(len(m.Reached)), append(m.Reached, false)
		m.within[withinKey{s, state}], m.open[v] = v, true
		for piece, interval := range m.layout.Intervals(state, s.input) {
			if piece != timetable.Gap {
				m.addPiece(v, s, piece, interval)
			} else if len(m.answer(s, interval, nil)) > 0 {
				m.Moves = append(m.Moves, survivor.Move{From: v, To: survivor.Outside})
			}
		}
		delete(m.open, v)
	}
	return v, true
}

// addPiece adds one move for each vertex to which some picks of a piece lead.
func (m *mapper) addPiece(from survivor.Vertex, s *scene, piece int, interval timetable.Interval) {
	var moves []survivor.Move
	for _, pick := range m.encoding.Picks(piece) {
		rule := &m.domain.Pieces()[piece][pick]
		for _, e := range m.answer(s, interval, rule) {
			to, matters := m.vertex(e.to, rule.To)
			if !matters {
				continue
			}
			i := slices.IndexFunc(moves, func(move survivor.Move) bool { return move.To == to })
			if i < 0 {
				i, moves = len(moves), append(moves, survivor.Move{From: from, To: to, Piece: piece})
			}
			if !slices.Contains(moves[i].Picks, pick) {
				moves[i].Picks = append(moves[i].Picks, pick)
			}
		}
	}
	m.Moves = append(m.Moves, moves...)
}
