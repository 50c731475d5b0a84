package graph

import (
	"slices"

	"github.com/keyhole/keyhole/models"
)

// tarjan is Tarjan's search with its stack in slices. It is for graphs past gonumLimit.
type tarjan struct {
	order   []int32            // when each state was entered, from 1
	closed  []int32            // each finished state's component, from 1, sinks first
	open    []models.State     // entered, and in no component yet
	pending []models.State     // the successors that the frames have yet to try
	push    func(models.State) // adds to pending
	frames  []frame
	cyclic  []bool
	entered int32
}

type frame struct {
	state   models.State
	low     int32 // the earliest open state that it is known to reach
	pending int32 // where its successors begin
	cyclic  bool
}

func (g Directed) deepComponents() Components {
	t := tarjan{order: make([]int32, g.Size), closed: make([]int32, g.Size)}
	t.push = func(s models.State) { t.pending = append(t.pending, s) }
	// Starting from the last state leaves unrelated components in rising order.
	for s := models.State(g.Size) - 1; s >= 0; s-- {
		if t.order[s] == 0 {
			t.search(g, s)
		}
	}
	slices.Reverse(t.cyclic)
	c := Components{Of: t.closed, Members: make([][]models.State, len(t.cyclic)), Cyclic: t.cyclic}
	sizes := t.order[:len(t.cyclic)]
	clear(sizes)
	for s, closed := range t.closed {
		c.Of[s] = int32(len(t.cyclic)) - closed
		sizes[c.Of[s]]++
	}
	room := make([]models.State, g.Size)
	for i, size := range sizes {
		c.Members[i], room = room[:0:size], room[size:]
	}
	for s, i := range c.Of {
		c.Members[i] = append(c.Members[i], models.State(s))
	}
	return c
}

func (t *tarjan) search(g Directed, root models.State) {
	for t.enter(g, root); len(t.frames) > 0; {
		top := &t.frames[len(t.frames)-1]
		if len(t.pending) == int(top.pending) {
			t.leave()
			continue
		}
		next := pop(&t.pending)
		if t.order[next] == 0 {
			t.enter(g, next)
		} else if t.closed[next] == 0 {
			top.low, top.cyclic = min(top.low, t.order[next]), true
		}
	}
}

func (t *tarjan) enter(g Directed, s models.State) {
	t.entered++
	t.order[s], t.open = t.entered, append(t.open, s)
	t.frames = append(t.frames, frame{state: s, low: t.entered, pending: int32(len(t.pending))})
	g.Successors(s, t.push)
}

func (t *tarjan) leave() {
	done := pop(&t.frames)
	if done.low < t.order[done.state] {
		parent := &t.frames[len(t.frames)-1]
		parent.low, parent.cyclic = min(parent.low, done.low), true
		return
	}
	t.cyclic = append(t.cyclic, done.cyclic)
	for t.closed[done.state] == 0 {
		t.closed[pop(&t.open)] = int32(len(t.cyclic))
	}
}

func pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}
