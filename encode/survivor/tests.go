package survivor

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/internal/dialogue"
	"github.com/keyhole/keyhole/models"
)

// node is what is known of the mutant after a prefix of a test.
type node struct {
	points  []reached
	certain bool // every survivor is at the one point
	checked bool // the step's observation has its clauses
	carried bool // and so have the points after it, which a leaf does not need
}

type reached struct {
	dialogue.Config
	lit cnf.Lit
}

// point is a moment of the step that leads to a node.
type point struct {
	node dialogue.NodeID
	dialogue.Config
	input   models.Symbol // that the component is about to get, or over
	piece   int32         // for that input, or timetable.Gap
	elapsed models.Ticks
}

// over marks the point at the end of a step.
const over models.Symbol = -1

// move is a hop that leaves the step looking right so far. It is a point but for
// the component's state.
type move struct {
	node dialogue.NodeID
	dialogue.Hop
}

// follow adds the time already spent to a hop, and checks it against the test.
func (e *Encoding) follow(node dialogue.NodeID, hop dialogue.Hop, elapsed models.Ticks) (move, bool) {
	check := &e.tree.Nodes[node].Check
	hop.Delay += elapsed
	return move{node, hop}, hop.Kind == dialogue.Calls && hop.Delay <= check.Delay ||
		hop.Kind == dialogue.Outputs && hop.Delay == check.Delay && hop.Symbol == check.Output
}

func (e *Encoding) at(m move, state models.State) point {
	p := point{node: m.node, Config: dialogue.Config{Situation: m.Situation, State: state}, input: over}
	if m.Kind == dialogue.Calls {
		p.input, p.piece, p.elapsed = m.Symbol, int32(e.table.Find(state, m.Symbol, m.Clock)), m.Delay
	}
	return p
}

// enter gives the first point of the step to a node.
func (e *Encoding) enter(node dialogue.NodeID, from dialogue.Config) (point, bool) {
	m, right := e.follow(node, e.context.Apply(from.Situation, e.tree.Nodes[node].Stimulus), 0)
	if !right {
		return point{}, false
	}
	return e.at(m, from.State), true
}

func (e *Encoding) answer(p point, r *reply) (move, bool) {
	return e.follow(p.node, e.context.Reply(p.Situation, r.output, r.delay), p.elapsed)
}

// Pass requires the mutant to pass more tests. Their steps are the specification's,
// each with an output. Renamed copies of a mutant are best ruled out when the first
// call has tests that tell the component's states apart. If the context ends, its
// cause is the error, and the encoding must not be used again.
func (e *Encoding) Pass(ctx context.Context, tests ...models.SequenceTest) error {
	for _, test := range tests {
		e.tree.Add(e.context.Compile(test.Steps))
	}
	e.nodes = append(e.nodes, make([]node, len(e.tree.Nodes)-len(e.nodes))...)
	e.prune(ctx)
	e.orderUnnamed()
	for v := range e.nodes {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if n, inner := &e.nodes[v], len(e.tree.Nodes[v].Children) > 0; !n.carried && (inner || !n.checked) {
			n.checked, n.carried = true, inner
			e.encode(ctx, dialogue.NodeID(v))
		}
	}
	return nil
}

// step is the encoding of one node under way.
type step struct {
	*Encoding
	carry   bool
	lits    map[point]cnf.Lit
	pending []point
}

func (e *Encoding) encode(ctx context.Context, v dialogue.NodeID) {
	if e.nodes[v].certain {
		return
	}
	s := step{Encoding: e, carry: e.nodes[v].carried, lits: map[point]cnf.Lit{}}
	for _, from := range e.nodes[e.tree.Nodes[v].Parent].points {
		p, right := e.enter(v, from.Config)
		switch {
		case !right || !e.viable(p):
			e.formula.Add(from.lit.Not())
		case p.input == over:
			s.imply(p, from.lit.Not())
		default:
			s.call(p, from.lit)
		}
	}
	for i := 0; i < len(s.pending) && ctx.Err() == nil; i++ {
		s.call(s.pending[i], s.lits[s.pending[i]])
	}
	if points := e.nodes[v].points; len(points) > 1 {
		lits := make([]cnf.Lit, len(points))
		for i, p := range points {
			lits[i] = p.lit
		}
		e.formula.Add(lits...)
	}
}

// call writes the clauses for each way in which the component may answer.
func (s *step) call(p point, lit cnf.Lit) {
	piece := &s.pieces[p.piece]
	var replies []*reply
	var moves []move
	for i := range piece.replies {
		if m, right := s.answer(p, &piece.replies[i]); right {
			replies, moves = append(replies, &piece.replies[i]), append(moves, m)
		} else {
			s.formula.Add(lit.Not(), piece.replies[i].lit.Not())
		}
	}
	if len(moves) > 1 && !slices.ContainsFunc(moves, func(m move) bool { return m != moves[0] }) {
		for _, t := range piece.targets {
			s.imply(s.at(moves[0], t.state), lit.Not(), t.lit.Not())
		}
		return
	}
	for i, r := range replies {
		other := r.lit.Not()
		if len(replies) == 1 {
			other = cnf.False
		}
		for _, c := range r.choices {
			s.imply(s.at(moves[i], c.state), lit.Not(), other, c.lit.Not())
		}
	}
}

// imply puts the mutant at a point, unless one of the literals holds.
func (s *step) imply(p point, unless ...cnf.Lit) {
	switch {
	case p.input == over && !s.carry:
	case !s.viable(p):
		s.formula.Add(unless...)
	default:
		lit, known := s.lits[p]
		if !known {
			lit = s.formula.Fresh()
			if s.lits[p] = lit; p.input == over {
				s.nodes[p.node].points = append(s.nodes[p.node].points, reached{p.Config, lit})
			} else {
				s.pending = append(s.pending, p)
			}
		}
		s.formula.Add(append(unless, lit)...)
	}
}
