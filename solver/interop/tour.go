package interop

import (
	"slices"

	"github.com/keyhole/keyhole/models"
)

// tour lengthens a test greedily, always to the nearest target that is pending.
// It finishes a component before it leaves it, since there is no way back.
type tour struct {
	*watch
	x       *explorer
	hosts   []int     // for each component, the open tests that will see to its targets
	starts  [][]int32 // for each state, the targets that can begin there; those that leave its component first
	barren  []bool    // whether no target for roam is left beyond a state
	scratch []edge
}

func newTour(x *explorer, w *watch, hosts []int) *tour {
	t := &tour{watch: w, x: x, hosts: hosts, starts: make([][]int32, x.size), barren: make([]bool, x.size)}
	for _, inside := range []bool{false, true} {
		for id := int32(w.count()) - 1; id >= 0; id-- {
			for _, e := range w.get(id) {
				if !w.seen[id] && x.onCycle(e) == inside {
					t.starts[x.from[e]] = append(t.starts[x.from[e]], id)
				}
			}
		}
	}
	return t
}

// next is a pending target that can begin at s, if possible one within its component.
func (t *tour) next(s models.State) (id int32, ok bool) {
	for n := len(t.starts[s]); n > 0; n-- {
		if id = t.starts[s][n-1]; !t.seen[id] {
			return id, true
		}
		t.starts[s] = t.starts[s][:n-1]
	}
	return 0, false
}

// approach lengthens the test to the nearest goal, if there is one.
func (t *tour) approach(pass func(edge) bool, goal func(models.State) bool) bool {
	x := t.x
	s := x.flood.run(&x.out, pass, goal, x.end(t.test))
	if s != noState {
		t.scratch = x.appendPath(t.scratch[:0], x.flood.via, s)
		t.take(t.scratch)
	}
	return s != noState
}

// perform goes once through a target that is pending where the test ends.
func (t *tour) perform() {
	x, at := t.x, t.x.end(t.test)
	id, ok := t.next(at)
	if !ok {
		return // the way here has passed it
	}
	ring := t.get(id)
	turn := slices.IndexFunc(ring, func(e edge) bool { return x.from[e] == at })
	t.take(ring[turn : turn+1])
	for i := 1; i < len(ring); i++ {
		fan := x.fans.of(x.end(t.test))
		exit, _ := fan.exit(ring[(turn+i)%len(ring)]) // a cycle joins its black edges by white ones
		t.scratch = fan.appendPath(t.scratch[:0], exit)
		t.take(t.scratch)
	}
	t.note(id)
}

// within passes a number of targets inside the component where the test ends.
func (t *tour) within(part int32, quota int) error {
	inner := func(s models.State) bool {
		id, ok := t.next(s)
		return ok && t.x.onCycle(t.get(id)[0])
	}
	for left := t.inside[part] - quota; t.inside[part] > left; {
		if err := t.x.work.check(); err != nil {
			return err
		}
		if t.approach(t.x.onCycle, inner); inner(t.x.end(t.test)) {
			t.perform()
		}
	}
	return nil
}

// roam goes on for as long as it can reach a target that no open test will see to.
func (t *tour) roam() error {
	x := t.x
	wanted := func(s models.State) bool {
		_, ok := t.next(s)
		return ok && t.hosts[x.parts.Of[s]] == 0
	}
	for t.approach(func(e edge) bool { return !t.barren[x.to[e]] }, wanted) {
		err := x.work.check()
		if part := x.parts.Of[x.end(t.test)]; err == nil && t.inside[part] > 0 {
			err = t.within(part, t.inside[part])
		} else {
			t.perform()
		}
		if err != nil {
			return err
		}
	}
	for _, s := range x.flood.queue {
		t.barren[s] = true
	}
	return nil
}

// rest makes new tests for the targets that are left, in topological order.
func (t *tour) rest(yield func([]edge) error) error {
	x := t.x
	for _, members := range x.parts.Members {
		if len(members) > 1 {
			members = slices.SortedFunc(slices.Values(members), func(a, b models.State) int { return int(x.place[a] - x.place[b]) })
		}
		for _, s := range members {
			for _, ok := t.next(s); ok; _, ok = t.next(s) {
				t.scratch = x.appendPath(t.scratch[:0], x.arrival, s)
				t.follow(t.scratch)
				if err := t.roam(); err != nil {
					return err
				}
				if err := yield(t.test); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
