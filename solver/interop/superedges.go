package interop

import (
	"slices"

	"github.com/keyhole/keyhole/models"
)

// superedges finds, for a state, the black edges that white ones lead to, each by
// a shortest white path (steps 1 and 2 of Algorithm 3). With every edge black,
// they are just the state's edges.
type superedges struct {
	g       *digraph
	colours []colour
	flood   *flood
	useful  []bool // whether white edges lead from a state to a black one
	node    []int32
	fans    []fan
	held    int
}

// fan is a tree of shortest white paths from one state, and then its exits: the
// black edges, as leaves.
type fan struct {
	hops      []hop
	firstExit int32
	built     bool
}

type hop struct {
	edge   edge
	parent int32 // -1 at the fan's own state
	length int32 // of the path, this edge included
}

func (f fan) exits() []hop { return f.hops[f.firstExit:] }

// appendPath adds the superedge to an exit, and the black edge itself.
func (f fan) appendPath(walk []edge, exit hop) []edge {
	start := len(walk)
	walk = slices.Grow(walk, int(exit.length))[:start+int(exit.length)]
	for h := exit; ; h = f.hops[h.parent] {
		if walk[start+int(h.length)-1] = h.edge; h.parent < 0 {
			return walk
		}
	}
}

// exit finds a black edge in the fan.
func (f fan) exit(e edge) (hop, bool) {
	i := slices.IndexFunc(f.exits(), func(h hop) bool { return h.edge == e })
	if i < 0 {
		return hop{}, false
	}
	return f.exits()[i], true
}

func newSuperedges(g *digraph, colours []colour, f *flood) *superedges {
	s := &superedges{g: g, colours: colours, flood: f, useful: make([]bool, g.size), node: make([]int32, g.size), fans: make([]fan, g.size)}
	var sources []models.State
	for _, e := range g.out.edges {
		if colours[e] == black && !s.useful[g.from[e]] {
			s.useful[g.from[e]], sources = true, append(sources, g.from[e])
		}
	}
	f.run(&g.in, func(e edge) bool { return colours[e] == white }, nil, sources...)
	for _, state := range f.queue {
		s.useful[state] = true
	}
	return s
}

// maxHops keeps the remembered fans to about 200 MB; all of them can take quadratic space.
const maxHops = 16 << 20

func (s *superedges) of(state models.State) fan {
	if !s.fans[state].built {
		if s.held > maxHops {
			clear(s.fans)
			s.held = 0
		}
		s.fans[state] = s.build(state)
		s.held += len(s.fans[state].hops)
	}
	return s.fans[state]
}

func (s *superedges) build(root models.State) fan {
	g, f := s.g, fan{built: true}
	s.flood.run(&g.out, func(e edge) bool { return s.colours[e] == white && s.useful[g.to[e]] }, nil, root)
	grow := func(e edge) {
		h := hop{e, s.node[g.from[e]], 1}
		if h.parent >= 0 {
			h.length += f.hops[h.parent].length
		}
		f.hops = append(f.hops, h)
	}
	s.node[root] = -1
	for _, state := range s.flood.queue[1:] {
		s.node[state] = int32(len(f.hops))
		grow(s.flood.via[state])
	}
	f.firstExit = int32(len(f.hops))
	for _, state := range s.flood.queue {
		for _, e := range g.out.at(state) {
			if s.colours[e] == black {
				grow(e)
			}
		}
	}
	return f
}
