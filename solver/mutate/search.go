package mutate

import (
	"context"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/internal/dialogue"
	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
)

// visit is a scene between two steps, with the state of the mutant.
type visit struct {
	scene  *scene
	state  models.State
	depth  int32
	parent int32
	rival  int32   // the visit before with the same place and state, or -1
	path   []*edge // from the parent
	spent  bool    // not to be expanded
}

// visits is a set of visits in which none covers a later one.
type visits struct {
	list []visit
	last map[uint64]int32
}

func visitKey(s *scene, state models.State) uint64 { return uint64(s.place.id)<<32 | uint64(state) }

// covering finds a visit of at most some depth from which all can happen that can
// from a scene and state, or returns -1.
func (v *visits) covering(s *scene, state models.State, depth int32) int32 {
	i, known := v.last[visitKey(s, state)]
	for ; known && i >= 0; i = v.list[i].rival {
		if old := &v.list[i]; old.depth <= depth && (old.scene == s || old.scene.zone.Covers(&s.zone, s.place.largest)) {
			return i
		}
	}
	return -1
}

func (v *visits) add(next visit) {
	if v.last == nil {
		v.last = map[uint64]int32{}
	}
	key := visitKey(next.scene, next.state)
	next.rival = -1
	if rival, known := v.last[key]; known {
		next.rival = rival
	}
	v.last[key], v.list = int32(len(v.list)), append(v.list, next)
}

// truncate takes back all but the first visits.
func (v *visits) truncate(size int) {
	for _, old := range slices.Backward(v.list[size:]) {
		v.last[visitKey(old.scene, old.state)] = old.rival
	}
	v.list = v.list[:size]
}

// fate is what a search finds out about a mutant.
type fate uint8

const (
	killable    fate = iota // within the bound
	unkillable              // at any length
	beyondBound             // not killable within the bound, and nothing more is proved
	tooLarge                // the arena reached its limit first
)

// search is a breadth-first search of the arena for one mutant at a time.
type search struct {
	*arena
	bound    int32
	prove    bool // whether to go on past the bound
	batch    int  // how many tests to look for
	maxBytes int  // of the arena; 0 for no limit

	mutant *dialogue.Table
	visits
	uses  []use
	kills []visit // each has the path to a step that looks wrong
	nodes int

	from  int32
	move  int
	path  []*edge
	fired []models.Firing
}

// use says that the mutant takes a transition in a step that looks right.
type use struct {
	visit      int32
	move, rule int
}

const unbounded = 1<<31 - 2

func (q question) newSearch(a *arena) *search {
	return &search{arena: a, bound: int32(q.MaxInputs.Or(unbounded)), prove: !q.BoundedOnly, batch: 1}
}

// run searches for tests that kill a mutant, shortest first. Unless it finds one or
// gives up, it has then expanded every visit below the bound.
func (s *search) run(mutant *dialogue.Table) (fate, error) {
	s.mutant, s.list, s.kills, s.uses = mutant, s.list[:0], s.kills[:0], s.uses[:0]
	clear(s.last)
	s.add(visit{scene: s.start, state: s.mutants.Machine(s.component).Initial()[0]})
	defer func() { s.nodes += len(s.list) }()
	enough := int32(unbounded)
	for s.from = 0; int(s.from) < len(s.list) && s.from < enough && len(s.kills) < s.batch; s.from++ {
		beyond := s.list[s.from].depth >= s.bound
		switch {
		case len(s.kills) > 0 && beyond:
			return killable, nil
		case len(s.kills) > 0:
			enough = min(enough, 4*s.from+1000) // more tests are welcome only while they come cheaply
		case beyond && !s.prove:
			return beyondBound, nil
		case s.full():
			return tooLarge, nil
		}
		s.expand()
		if s.ctx.Err() != nil {
			return tooLarge, context.Cause(s.ctx)
		}
		if beyond && len(s.kills) > 0 {
			return beyondBound, nil
		}
	}
	switch {
	case len(s.kills) > 0:
		return killable, nil
	case s.prove:
		return unkillable, nil
	}
	return beyondBound, nil
}

// expand takes every step from the visit in hand. If one looks wrong, the search ends
// there with one test: more would mostly show the same fault again.
func (s *search) expand() {
	at, size, kills, uses := s.list[s.from], len(s.list), len(s.kills), len(s.uses)
	if at.spent {
		return
	}
	moves := s.moves(at.scene)
	for s.move = range moves {
		before, used := len(s.kills), len(s.uses)
		if s.follow(moves[s.move:s.move+1], at.state, timetable.Gap); len(s.kills) > before {
			s.uses = s.uses[:used]
		}
	}
	if len(s.kills) > kills+1 {
		s.kills, s.uses = s.kills[:kills+1], s.uses[:uses]
	}
	for i := size; i < len(s.list) && len(s.kills) > kills; i++ {
		s.list[i].spent = true
	}
}

// probe looks for a test that goes through some uses of the last run, whose transitions
// have been changed since. It goes only where that run did not, for at most so many
// visits, and reports whether it ran out of them first. The test may not kill the
// changed mutant, which need not reach those uses as before.
func (s *search) probe(from []use, limit int) (steps []models.Step, closed bool, err error) {
	size, uses := len(s.list), len(s.uses)
	s.kills = s.kills[:0]
	for _, u := range from {
		if at := s.list[u.visit]; at.depth < s.bound && len(s.kills) == 0 {
			s.from = u.visit
			s.follow(s.moves(at.scene)[u.move:u.move+1], at.state, timetable.Gap)
		}
	}
	for s.from = int32(size); len(s.kills) == 0 && int(s.from) < min(len(s.list), size+limit) && s.list[s.from].depth < s.bound && !s.full(); s.from++ {
		s.expand()
	}
	if closed = len(s.kills) == 0 && int(s.from) == len(s.list); len(s.kills) > 0 {
		steps, err = s.test(s.kills[0])
	}
	s.nodes += len(s.list) - size
	s.truncate(size)
	s.uses = s.uses[:uses]
	if s.ctx.Err() != nil {
		return nil, false, context.Cause(s.ctx)
	}
	return steps, closed, err
}

func (s *search) full() bool { return s.maxBytes > 0 && s.size > s.maxBytes }

// follow takes each of some edges with the mutant in a state; last is the
// transition that it took last in this step.
func (s *search) follow(edges []edge, state models.State, last int) {
	for i := range edges {
		e, mark := &edges[i], len(s.fired)
		s.path = append(s.path, e)
		switch depth := s.list[s.from].depth + 1; {
		case e.to == nil || e.to.place == nil && s.livelocks(e, last):
			s.kills = append(s.kills, visit{parent: s.from, path: slices.Clone(s.path)})
		case e.to.place == nil:
			for rule, within := range s.mutant.Intervals(state, e.to.input) {
				if rule == timetable.Gap {
					s.follow(s.answer(e.to, within, nil), state, last)
				} else if edges := s.answer(e.to, within, &s.mutant.Rules[rule]); len(edges) > 0 {
					s.uses = append(s.uses, use{s.from, s.move, rule})
					s.follow(edges, s.mutant.Rules[rule].To, rule)
				}
			}
		case s.covering(e.to, state, depth) < 0:
			s.add(visit{scene: e.to, state: state, depth: depth, parent: s.from, path: slices.Clone(s.path)})
		}
		s.path, s.fired = s.path[:len(s.path)-1], s.fired[:mark]
	}
}

// livelocks notes the transitions of an edge that comes back to the mutant, and
// reports whether the dialogue now goes round for ever.
func (s *search) livelocks(e *edge, last int) bool {
	if last == timetable.Gap {
		return false
	}
	for _, hop := range e.Hops[mutantSide] {
		firing := models.Firing{Component: hop.Component, Rule: int(hop.Rule)}
		if hop.Component == s.component {
			firing.Rule = last
		}
		if s.fired = append(s.fired, firing); dialogue.Repeats(s.fired) {
			return true
		}
	}
	return false
}

// test turns the path to a kill into the steps of the specification.
func (s *search) test(kill visit) ([]models.Step, error) {
	var moves []timetable.Move
	for at := kill; at.path != nil; at = s.list[at.parent] {
		move := at.path[0].Move
		for _, e := range at.path[1:] {
			move.Hops[mutantSide] = slices.Concat(move.Hops[mutantSide], e.Hops[mutantSide])
		}
		moves = append(moves, move)
	}
	slices.Reverse(moves)
	steps, feasible := timetable.Schedule(s.table.Network, moves)
	if !feasible {
		return nil, fmt.Errorf("%w: no waits fit the path that kills a mutant", solver.ErrInternal)
	}
	return s.table.Run(steps), nil
}

// usedRules lists the transitions that a mutant took in a run without kills.
func (s *search) usedRules() []int {
	rules := make([]int, len(s.uses))
	for i, u := range s.uses {
		rules[i] = u.rule
	}
	return rules
}
