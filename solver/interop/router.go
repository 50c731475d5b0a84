package interop

import (
	"slices"

	"github.com/keyhole/keyhole/models"
)

// router decides whether an acyclic path has a given projection: whether the
// white legs between its black edges can keep clear of those edges and of each
// other. Superedges alone would admit projections that no acyclic path has, and
// so make needless tests.
type router struct {
	graph  *digraph
	search *flood
	pins   []uint8 // how often each state is the start, or an end of a black edge
	uses   []int32 // how many legs pass through each state
	legs   []leg
}

// leg is a white path between two pinned states, or to any sink if to is noState.
type leg struct {
	from, to models.State
	path     []edge
	banned   []models.State
}

// inner lists the edges that lead to the states between the leg's ends.
func (l *leg) inner() []edge { return l.path[:max(0, len(l.path)-1)] }

func newRouter(g *digraph, f *flood) router {
	return router{graph: g, search: f, pins: make([]uint8, g.size), uses: make([]int32, g.size)}
}

// maxDetours bounds one decision, which is NP-hard. Past it the projection is
// taken to be possible: that may add a test, and never loses one.
const maxDetours = 200

// lay adds a leg, which lift must take away again, and reports whether all legs
// can be made disjoint. Tangled says that a new pin lies on an older leg.
func (r *router) lay(l leg, tangled bool) bool {
	for _, e := range l.inner() {
		s := r.graph.to[e]
		tangled = tangled || r.pins[s] > 0 || r.uses[s] > 0
		r.uses[s]++
	}
	r.legs = append(r.legs, l)
	detours := maxDetours
	return !tangled || r.untangle(&detours)
}

func (r *router) lift() {
	r.reroute(len(r.legs)-1, nil)
	r.legs = r.legs[:len(r.legs)-1]
}

func (r *router) reroute(i int, path []edge) {
	for _, e := range r.legs[i].inner() {
		r.uses[r.graph.to[e]]--
	}
	r.legs[i].path = path
	for _, e := range r.legs[i].inner() {
		r.uses[r.graph.to[e]]++
	}
}

// untangle branches on a clash: one leg or the other must go round that state.
func (r *router) untangle(detours *int) bool {
	state, culprits := r.clash()
	if state == noState {
		return true
	}
	for _, i := range culprits {
		if *detours--; *detours < 0 {
			return true
		}
		before, solved := r.legs[i], false
		r.legs[i].banned = append(before.banned, state)
		if path := r.detour(&r.legs[i]); path != nil {
			r.reroute(i, path)
			if solved = r.untangle(detours); !solved {
				r.reroute(i, before.path)
			}
		}
		if r.legs[i].banned = before.banned; solved {
			return true
		}
	}
	return false
}

// clash finds a pinned state on a leg, or else a state on two, and says on which.
func (r *router) clash() (shared models.State, culprits []int) {
	shared = noState
	for i := range slices.Backward(r.legs) {
		r.search.work.spent += len(r.legs[i].path) + 1
		for _, e := range r.legs[i].inner() {
			switch s := r.graph.to[e]; {
			case r.pins[s] > 0:
				return s, []int{i}
			case shared == noState && r.uses[s] > 1, s == shared && len(culprits) == 1:
				shared, culprits = s, append(culprits, i)
			}
		}
	}
	return shared, culprits
}

// detour is a shortest white path for a leg that avoids pinned and banned states, or nil.
func (r *router) detour(l *leg) []edge {
	g := r.graph
	end := r.search.run(&g.out,
		func(e edge) bool {
			return g.isWhite(e) && (g.to[e] == l.to || r.pins[g.to[e]] == 0 && !slices.Contains(l.banned, g.to[e]))
		},
		func(s models.State) bool { return s == l.to || l.to == noState && g.isSink(s) }, l.from)
	if end == noState {
		return nil
	}
	return g.appendPath(nil, r.search.via, end)
}
