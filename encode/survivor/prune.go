package survivor

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/internal/dialogue"
	"github.com/keyhole/keyhole/internal/timetable"
)

// pruning is propagation through the tree before any clause is written. Where every
// survivor is at one point, a transition there is refuted if no way on from it
// passes the tests below. That makes the next node certain, and so on. A certain
// node needs no clauses, and a refuted transition none at any other node.
type pruning struct {
	dead    map[point]struct{} // no survivor is ever there
	hopeful map[point]struct{} // not found dead in this sweep
	// landmarks has a certain node for some configurations.
	landmarks map[dialogue.Config]dialogue.NodeID
	changed   bool
	stopped   func() error
}

func (e *Encoding) prune(ctx context.Context) {
	e.stopped = ctx.Err
	if e.landmarks == nil {
		e.hopeful, e.landmarks = map[point]struct{}{}, map[dialogue.Config]dialogue.NodeID{e.context.Start(): 0}
	}
	for e.changed = true; e.changed && ctx.Err() == nil; {
		e.changed = false
		clear(e.hopeful)
		// Breadth first, since short tests have the most behind them.
		for queue := []dialogue.NodeID{0}; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
			for _, child := range e.tree.Nodes[queue[0]].Children {
				if e.nodes[child].certain || e.settle(child, e.nodes[queue[0]].points[0].Config) {
					queue = append(queue, child)
				}
			}
		}
	}
}

// settle follows a step from a certain node for as long as it stays certain.
func (e *Encoding) settle(v dialogue.NodeID, from dialogue.Config) (certain bool) {
	// The specification, or a renamed copy, always survives. So the step looks right,
	// some choice is always left, and a dialogue that has no choice comes to an end.
	p, _ := e.enter(v, from)
	for p.input != over {
		piece := &e.pieces[p.piece]
		if piece.count > 1 {
			e.refute(p, piece)
			e.pin(p.State, piece)
		}
		m, _ := e.answer(p, &piece.replies[0])
		if len(piece.targets) > 1 || slices.ContainsFunc(piece.replies[1:], func(r reply) bool {
			other, _ := e.answer(p, &r)
			return other != m
		}) {
			return false
		}
		p = e.at(m, piece.targets[0].state)
	}
	for _, old := range e.nodes[v].points {
		if old.Config == p.Config {
			e.formula.Add(old.lit)
		} else {
			e.formula.Add(old.lit.Not())
		}
	}
	e.nodes[v] = node{points: []reached{{p.Config, cnf.True}}, certain: true, checked: true, carried: true}
	if _, known := e.landmarks[p.Config]; !known {
		e.landmarks[p.Config], e.changed = v, true
	}
	return true
}

// refute drops the choices that lead nowhere from a point that is certain.
func (e *Encoding) refute(p point, piece *piece) {
	var refuted []int
	for i := range piece.replies {
		m, right := e.answer(p, &piece.replies[i])
		for _, c := range piece.replies[i].choices {
			if !right || !e.viable(e.at(m, c.state)) {
				refuted = append(refuted, c.pick)
			}
		}
	}
	if len(refuted) > 0 {
		piece.restrict(e.formula, func(_ *reply, c choice) bool { return !slices.Contains(refuted, c.pick) })
		e.changed = true
	}
}

// viable reports whether a mutant at a point might pass the tests from there on,
// if it could pick afresh at each step. It errs only towards yes.
func (e *Encoding) viable(p point) bool {
	if p.input == over && len(e.tree.Nodes[p.node].Children) == 0 {
		return true
	}
	if _, hopeful := e.hopeful[p]; hopeful {
		return true
	}
	if _, dead := e.dead[p]; dead {
		return false
	}
	e.hopeful[p] = struct{}{} // at once, since a dialogue may come back to it
	if e.goesOn(p) {
		return true
	}
	delete(e.hopeful, p)
	e.dead[p] = struct{}{}
	return false
}

func (e *Encoding) goesOn(p point) bool {
	if p.input == over {
		if landmark, known := e.landmarks[p.Config]; known && e.tree.Apart(p.node, landmark) {
			return false
		}
		for _, child := range e.tree.Nodes[p.node].Children {
			if next, right := e.enter(child, p.Config); !right || !e.goesOn(next) {
				return false
			}
		}
		return true
	}
	if p.piece == timetable.Gap {
		return false
	}
	if len(e.hopeful)%1024 == 0 && e.stopped() != nil {
		return true
	}
	replies := e.pieces[p.piece].replies
	for i := range replies {
		if m, right := e.answer(p, &replies[i]); right {
			for _, c := range replies[i].choices {
				if e.viable(e.at(m, c.state)) {
					return true
				}
			}
		}
	}
	return false
}
