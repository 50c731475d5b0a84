package interop

import (
	"slices"

	"github.com/keyhole/keyhole/models"
)

// cycleSearch streams the projections of simple cycles, one rotation of each. As
// in Johnson's algorithm it takes the cycles through one edge, and removes that edge.
type cycleSearch struct {
	*explorer
	removed []bool
	part    []int32 // each state's component, in the graph of some earlier moment
	wasted  int     // the effort spent since then on edges that lie on no cycle
}

// cycles yields a closed walk for each projection that has one of the roots in it.
func (x *explorer) cycles(roots []edge, yield func(walk []edge) error) error {
	c := cycleSearch{explorer: x, removed: make([]bool, len(x.to)), part: x.parts.Of}
	for _, root := range roots {
		err := x.work.check()
		if err != nil {
			return err
		}
		c.removed[root] = true
		if from, to := x.from[root], x.to[root]; from == to {
			err = yield([]edge{root})
		} else if c.closes(root) {
			err = c.through(root, yield)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// closes reports whether a cycle is left through the edge. Components are found
// anew only when that has paid for itself, which keeps a long ring linear.
func (c *cycleSearch) closes(root edge) bool {
	from, to, before := c.from[root], c.to[root], c.work.spent
	if c.part[from] != c.part[to] {
		return false
	}
	if c.connected(to, from) {
		return true
	}
	if c.wasted += c.work.spent - before; c.wasted > 16*len(c.to) {
		c.part, c.wasted = c.components(c.removed).Of, 0
	}
	return false
}

// connected searches from each end in turn, ever further, so that a dead end on
// either side settles it cheaply.
func (c *cycleSearch) connected(from, to models.State) bool {
	source, goal, direction, opposite := from, to, &c.out, &c.in
	for reach := 16; ; reach *= 2 {
		end := c.flood.run(direction, c.leadsHome, func(s models.State) bool { return s == goal || len(c.flood.queue) > reach }, source)
		if end == goal || end == noState {
			return end == goal
		}
		source, goal, direction, opposite = goal, source, opposite, direction
	}
}

// leadsHome says whether the rest of a cycle may take an edge.
func (c *cycleSearch) leadsHome(e edge) bool {
	return !c.removed[e] && c.part[c.from[e]] == c.part[c.to[e]] && c.pins[c.from[e]] == 0
}

func (c *cycleSearch) through(root edge, yield func(walk []edge) error) error {
	home := c.from[root]
	c.advance(home, hop{root, -1, 1})
	defer c.retreat(0)
	return c.explore(c.to[root], course{
		home: home,
		narrow: func(_ models.State, exits []hop) []hop {
			exits = slices.DeleteFunc(exits, func(h hop) bool { return c.removed[h.edge] || c.part[c.to[h.edge]] != c.part[home] })
			if len(exits) < 2 {
				return exits // a dead end without a choice costs only its length
			}
			open := exits
			c.flood.run(&c.in, c.leadsHome, func(models.State) bool {
				for len(open) > 0 && c.flood.reached(c.to[open[0].edge]) {
					open = open[1:]
				}
				return len(open) == 0
			}, home)
			return slices.DeleteFunc(exits, func(h hop) bool { return !c.flood.reached(c.to[h.edge]) })
		},
		visit: func(at models.State, _ bool) error {
			fan := c.fans.of(at)
			back, ok := fan.exit(root)
			if !ok {
				return nil
			}
			closed := fan.appendPath(c.walk, back)
			closed = closed[:len(closed)-1]
			ok = c.lay(leg{from: at, to: home, path: closed[len(c.walk):]}, false)
			if c.lift(); !ok {
				return nil
			}
			return yield(closed)
		},
	})
}
