package suite

import "slices"

// transfers finds short ways to a state along verified transitions. It searches
// backwards, and keeps its search for as long as the goal stays the same.
type transfers struct {
	machine *table
	into    [][]link // at most one verified transition from each other state
	linked  map[[2]state]bool

	goal     state
	reached  []reach // in order of distance
	expanded int
	way      []int   // for each state reached, its transition towards the goal
	visit    []int32 // the search that last reached each state
	search   int32
}

type link struct {
	from  state
	input symbol
}

type reach struct {
	state    state
	distance int32
}

// maxReached keeps the cost of a search independent of the size of the machine.
const maxReached = 1024

func newTransfers(m *table) transfers {
	n := m.size()
	return transfers{machine: m, into: make([][]link, n), linked: map[[2]state]bool{}, goal: nowhere, way: make([]int, n), visit: make([]int32, n)}
}

func (t *transfers) allow(transition int) {
	from, x := t.machine.transition(transition)
	if to := t.machine.next[transition]; from != to && !t.linked[[2]state{from, to}] {
		t.linked[[2]state{from, to}] = true
		t.into[to] = append(t.into[to], link{from, x})
		if from != t.goal { // a transition out of the goal shortens no way to it
			t.goal = nowhere
		}
	}
}

// nearest finds the wanted state that is closest to the goal, and its distance. If
// the initial state is closer, it returns nowhere and the goal's depth.
func (t *transfers) nearest(goal state, wanted func(state) bool) (state, int) {
	if t.goal != goal {
		t.search++
		t.goal, t.reached, t.expanded, t.visit[goal] = goal, append(t.reached[:0], reach{goal, 0}), 0, t.search
	}
	depth := t.machine.depth[goal]
	for i := 0; i < len(t.reached); i++ {
		if r := t.reached[i]; wanted(r.state) {
			return r.state, int(r.distance)
		}
		for i+1 == len(t.reached) && t.expanded <= i && i < maxReached && t.reached[t.expanded].distance < depth {
			t.expand(t.reached[t.expanded])
			t.expanded++
		}
	}
	return nowhere, int(depth)
}

func (t *transfers) expand(r reach) {
	t.reached = slices.Grow(t.reached, len(t.into[r.state]))
	for _, l := range t.into[r.state] {
		if t.visit[l.from] != t.search {
			t.visit[l.from], t.way[l.from] = t.search, t.machine.at(l.from, l.input)
			t.reached = append(t.reached, reach{l.from, r.distance + 1})
		}
	}
}

// appendWay appends the way from the state that nearest has just found.
func (t *transfers) appendWay(w word, from state) word {
	for ; from != t.goal; from = t.machine.next[t.way[from]] {
		_, x := t.machine.transition(t.way[from])
		w = append(w, x)
	}
	return w
}
