package interop

import (
	"slices"

	"github.com/keyhole/keyhole/models"
)

// classes streams one test for each projection of an acyclic path to a sink, and
// an open one for each other projection that no longer one extends (Algorithm 3).
// A test to a sink must keep its projection; an open one may go on into cycles.
func (x *explorer) classes(dropPrefixes bool, yield func(walk []edge, open bool) error) error {
	x.pins[x.start]++
	defer func() { x.pins[x.start]-- }()
	return x.explore(x.start, course{home: noState, visit: func(at models.State, extended bool) error {
		if len(x.walk) == 0 || extended && dropPrefixes {
			return nil
		}
		if test, ok := x.finish(at); ok {
			return yield(test, false)
		}
		if extended {
			return nil
		}
		return yield(x.walk, true)
	}})
}

// finish continues the walk to a sink by white edges, if an acyclic path can.
func (x *explorer) finish(at models.State) (test []edge, ok bool) {
	test, end := x.walk, at
	for ; x.toSink[end] != noEdge; end = x.to[x.toSink[end]] {
		test = append(test, x.toSink[end])
	}
	if x.walk = test[:len(x.walk)]; !x.isSink(end) {
		return nil, false
	}
	defer x.lift()
	return test, x.lay(leg{from: at, to: noState, path: test[len(x.walk):]}, false)
}

// plan is how the paths and the cycles of a graph combine into tests (Algorithm 4).
type plan struct {
	cycles *targets
	seen   []bool // the cycles that some path's test has in it already
	open   []int  // for each component, the open tests that end in it
}

// planMinimal finds the cycles that still need a place. It shows each path's test
// to admit first, which may refuse the suite before any cycle is held in memory.
func planMinimal(g *digraph, options Options, work *effort, admit func([]edge) error) (*plan, error) {
	x := newExplorer(g, g.colours, work)
	p := &plan{cycles: newTargets(g), open: make([]int, len(g.parts.Members))}
	err := x.classes(options.DropPrefixes, func(walk []edge, open bool) error {
		if open {
			p.open[g.parts.Of[g.end(walk)]]++
		}
		return admit(walk)
	})
	if err != nil {
		return nil, err
	}
	roots := slices.DeleteFunc(slices.Clone(g.out.edges), func(e edge) bool { return !g.onCycle(e) || g.isWhite(e) })
	err = x.cycles(roots, func(walk []edge) error {
		// Tests may share much of their cycles, so a low limit is left to the tests themselves.
		if p.cycles.add(walk); uint64(len(p.cycles.edges)) > max(options.MaxSymbols, DefaultMaxSymbols)/cycleCost {
			return errTooManyCycles
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	w := newWatch(p.cycles, nil)
	if w.pending > 0 {
		err = x.classes(options.DropPrefixes, func(walk []edge, _ bool) error {
			w.follow(walk)
			return nil
		})
	}
	p.seen = w.seen
	return p, err
}

// cycleCost is the share of the limit on steps that cycles may hold, which at the
// default keeps their tables under 1 GB.
const cycleCost = 4

// listMinimal spreads the cycles of each component evenly over the open tests that
// end in it, and adds tests only for components that no open test can reach.
func listMinimal(g *digraph, p *plan, dropPrefixes bool, work *effort, yield func([]edge) error) error {
	x := newExplorer(g, g.colours, work)
	if p == nil {
		return x.classes(dropPrefixes, func(walk []edge, _ bool) error { return yield(walk) })
	}
	t, open := newTour(x, newWatch(p.cycles, p.seen), p.open), slices.Clone(p.open)
	err := x.classes(dropPrefixes, func(walk []edge, isOpen bool) error {
		if !isOpen || t.pending == 0 {
			return yield(walk)
		}
		part := g.parts.Of[g.end(walk)]
		t.follow(walk)
		err := t.within(part, (t.inside[part]+open[part]-1)/open[part])
		if open[part]--; err == nil {
			err = t.roam()
		}
		if err != nil {
			return err
		}
		return yield(t.test)
	})
	if err != nil {
		return err
	}
	return t.rest(yield)
}

// listTransitions passes each black edge at least once.
func listTransitions(g *digraph, work *effort, yield func([]edge) error) error {
	blacks := newTargets(g)
	for i, e := range g.out.edges {
		if g.isBlack(e) {
			blacks.add(g.out.edges[i : i+1])
		}
	}
	x := &explorer{digraph: g, work: work, flood: newFlood(g.size, work)}
	return newTour(x, newWatch(blacks, nil), make([]int, len(g.parts.Members))).rest(yield)
}
