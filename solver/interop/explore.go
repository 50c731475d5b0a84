package interop

import (
	"context"
	"errors"

	"github.com/keyhole/keyhole/models"
)

// effort meters a search in edges looked at, and says when it must stop.
type effort struct {
	ctx          context.Context
	spent, limit int // a limit of 0 is none
}

// errEffort ends a count that is wanted only if it comes cheaply.
var errEffort = errors.New("the count takes too long")

func (w *effort) check() error {
	if w.spent++; w.limit > 0 && w.spent > w.limit {
		return errEffort
	}
	if w.ctx.Err() != nil {
		return context.Cause(w.ctx)
	}
	return nil
}

// explorer streams the projections of acyclic paths, depth first and in a fixed
// order. It moves by superedges, so it meets each projection once, however many
// local paths have it.
type explorer struct {
	*digraph
	work  *effort
	flood *flood
	fans  *superedges
	router
	// walk is a shortest walk with the current projection. It need not be acyclic.
	walk []edge
}

func newExplorer(g *digraph, colours []colour, work *effort) *explorer {
	f := newFlood(g.size, work)
	return &explorer{digraph: g, work: work, flood: f, fans: newSuperedges(g, colours, f), router: newRouter(g, f)}
}

// course steers one exploration.
type course struct {
	// home, for cycles, is the one state that a path may come back to, and ends at.
	home models.State
	// narrow, if set, drops exits that are of no use, in place.
	narrow func(at models.State, exits []hop) []hop
	// visit is called for each projection after all its extensions, with the state
	// that it ends in.
	visit func(at models.State, extended bool) error
}

// frame is one black edge deep. The stack is explicit, since a path may have millions.
type frame struct {
	at              models.State
	next, end, base int32 // its part of the stack of exits
	walked          int32 // the length of the walk that leads here
	extended        bool
}

// explore visits every projection that continues the walk. It leaves the explorer
// as it found it, unless there is an error.
func (x *explorer) explore(at models.State, c course) error {
	var exits []hop
	var stack []frame
	enter := func(at models.State) {
		base := len(exits)
		if at != c.home {
			all := x.fans.of(at).exits()
			x.work.spent += len(all)
			for _, exit := range all {
				if from, to := x.from[exit.edge], x.to[exit.edge]; from != to && (from == at || x.pins[from] == 0) && (to == c.home || x.pins[to] == 0) {
					exits = append(exits, exit)
				}
			}
		}
		if c.narrow != nil {
			exits = exits[:base+len(c.narrow(at, exits[base:]))]
		}
		stack = append(stack, frame{at: at, next: int32(base), end: int32(len(exits)), base: int32(base), walked: int32(len(x.walk))})
	}
	for enter(at); ; {
		if err := x.work.check(); err != nil {
			return err
		}
		top := &stack[len(stack)-1]
		if top.next < top.end {
			exit := exits[top.next]
			if top.next++; x.advance(top.at, exit) {
				top.extended = true
				enter(x.to[exit.edge])
			}
			continue
		}
		if err := c.visit(top.at, top.extended); err != nil || len(stack) == 1 {
			return err
		}
		exits, stack = exits[:top.base], stack[:len(stack)-1]
		x.retreat(int(stack[len(stack)-1].walked))
	}
}

// advance takes a superedge and its black edge, if an acyclic path can have the
// longer projection.
func (x *explorer) advance(at models.State, exit hop) bool {
	walked := len(x.walk)
	x.walk = x.fans.of(at).appendPath(x.walk, exit)
	x.work.spent += int(exit.length)
	from, to := x.from[exit.edge], x.to[exit.edge]
	x.pins[from]++
	x.pins[to]++
	if x.lay(leg{from: at, to: from, path: x.walk[walked : len(x.walk)-1]}, x.uses[from] > 0 || x.uses[to] > 0) {
		return true
	}
	x.retreat(walked)
	return false
}

// retreat undoes the last advance, which began at the given length of the walk.
func (x *explorer) retreat(walked int) {
	last := x.walk[len(x.walk)-1]
	x.pins[x.from[last]]--
	x.pins[x.to[last]]--
	x.lift()
	x.walk = x.walk[:walked]
}
