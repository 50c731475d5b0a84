package interop

import (
	"slices"

	"github.com/keyhole/keyhole/models"
)

// everyPath lists the maximal acyclic paths and the simple cycles (Algorithms 1
// and 2), or only those with a black edge. A cycle is entered by a shortest path.
type everyPath struct {
	*explorer
	needBlack, dropPrefixes bool
	ahead                   []bool // whether an acyclic path that enters a component here can take a black edge
	firstBlack              int    // an index of the walk before which it has no black edge
}

func listEveryPath(g *digraph, criterion Criterion, dropPrefixes bool, work *effort, yield func([]edge) error) error {
	p := everyPath{
		explorer:  newExplorer(g, slices.Repeat([]colour{black}, len(g.to)), work),
		needBlack: criterion == Complete, dropPrefixes: dropPrefixes,
	}
	if err := p.paths(yield); err != nil {
		return err
	}
	roots := slices.DeleteFunc(slices.Clone(g.out.edges), func(e edge) bool { return !g.onCycle(e) || p.needBlack && g.isWhite(e) })
	var test []edge
	return p.cycles(roots, func(cycle []edge) error {
		entry := p.entry(cycle)
		test = append(append(g.appendPath(test[:0], g.arrival, g.from[cycle[entry]]), cycle[entry:]...), cycle[:entry]...)
		return yield(test)
	})
}

// entry is the index of the edge of a cycle that is nearest to the start.
func (p *everyPath) entry(cycle []edge) (nearest int) {
	for i, e := range cycle {
		if p.place[p.from[e]] < p.place[p.from[cycle[nearest]]] {
			nearest = i
		}
	}
	return nearest
}

func (p *everyPath) paths(yield func([]edge) error) error {
	c := course{home: noState, visit: func(_ models.State, extended bool) error {
		if extended || len(p.walk) == 0 || p.needBlack && !slices.ContainsFunc(p.walk, p.isBlack) || p.dropPrefixes && p.beginsCycleTest() {
			return nil
		}
		return yield(p.walk)
	}}
	if p.needBlack {
		if err := p.lookAhead(); err != nil {
			return err
		}
		c.narrow = p.towardsBlack
	}
	p.pins[p.start]++
	defer func() { p.pins[p.start]-- }()
	return p.explore(p.start, c)
}

// towardsBlack keeps a white path from going where it would stay white. The one
// last edge is all that is new since the call for the shorter path.
func (p *everyPath) towardsBlack(_ models.State, exits []hop) []hop {
	if last := len(p.walk) - 1; last <= p.firstBlack {
		if p.firstBlack = last; last < 0 || p.isWhite(p.walk[last]) {
			p.firstBlack++
		}
	}
	if p.firstBlack < len(p.walk) {
		return exits
	}
	choice := len(exits) > 1
	return slices.DeleteFunc(exits, func(h hop) bool {
		if p.isBlack(h.edge) {
			return false
		}
		if !p.onCycle(h.edge) {
			return !p.ahead[p.to[h.edge]]
		}
		return choice && !p.blackAhead(p.to[h.edge])
	})
}

func (p *everyPath) lookAhead() error {
	p.ahead = make([]bool, p.size)
	for _, members := range slices.Backward(p.parts.Members) {
		for _, s := range members {
			if err := p.work.check(); err != nil {
				return err
			}
			if slices.ContainsFunc(p.in.at(s), func(e edge) bool { return !p.onCycle(e) }) {
				p.ahead[s] = p.blackAhead(s)
			}
		}
	}
	return nil
}

// blackAhead reports whether an acyclic path from s, clear of the pinned states,
// can take a black edge.
func (p *everyPath) blackAhead(s models.State) bool {
	shunned := noState
	pass := func(e edge) bool { return p.isWhite(e) && p.onCycle(e) && p.pins[p.to[e]] == 0 && p.to[e] != shunned }
	var doubtful []edge // black edges back to a state that the way to them may need
	if p.flood.run(&p.out, pass, func(at models.State) bool {
		for _, e := range p.out.at(at) {
			switch to := p.to[e]; {
			case !p.onCycle(e):
				if p.isBlack(e) || p.ahead[to] {
					return true
				}
			case p.isWhite(e) || p.pins[to] > 0 || to == s || to == at:
			case p.flood.reached(to):
				doubtful = append(doubtful, e)
			default:
				return true
			}
		}
		return false
	}, s) != noState {
		return true
	}
	return slices.ContainsFunc(doubtful, func(e edge) bool {
		shunned = p.to[e]
		return p.flood.run(&p.out, pass, func(at models.State) bool { return at == p.from[e] }, s) != noState
	})
}

// beginsCycleTest reports whether one more edge makes the walk the test of a cycle.
func (p *everyPath) beginsCycleTest() bool {
	return slices.ContainsFunc(p.out.at(p.end(p.walk)), func(closing edge) bool {
		test := append(slices.Clip(p.walk), closing)
		entry := slices.IndexFunc(test, func(e edge) bool { return p.from[e] == p.to[closing] })
		return p.entry(test[entry:]) == 0 && (!p.needBlack || slices.ContainsFunc(test[entry:], p.isBlack)) &&
			!slices.ContainsFunc(test[:entry], func(e edge) bool { return p.arrival[p.to[e]] != e })
	})
}
