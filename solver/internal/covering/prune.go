package covering

import (
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/internal/belief"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// visits remembers which witness states each belief has been met with.
type visits struct {
	// with holds, by belief, 1 more than the number of that set of states, or 0
	// if there is none yet, or spilt if the states are in rows.
	with   []subsets.ID
	rows   map[visit]int32 // the fewest outputs in a row of each visit
	united belief.Set
}

type visit struct {
	belief belief.Belief
	state  models.State
}

const (
	spilt subsets.ID = -1
	// spillAt is the number of chunks past which merging sets costs more than a map.
	spillAt = 64
)

// firstVisits records the states with the node's belief, and numbers the set of
// those that are new there, or now come with more outputs to spare, if there are any.
func (s *search) firstVisits(n node, states belief.Set) (set subsets.ID, fresh bool) {
	if len(states) == 0 {
		return 0, false
	}
	for int(n.belief) >= len(s.with) {
		s.with = append(s.with, 0)
	}
	var known belief.Set
	if set := s.with[n.belief]; set > 0 {
		known = s.sets.Members(set - 1)
	}
	if s.Capped || s.with[n.belief] == spilt || len(known) > spillAt {
		states = s.spill(n, known, states)
	} else {
		states = states.Without(known)
	}
	if len(states) == 0 {
		return 0, false
	}
	set, _ = s.sets.Intern(states)
	if s.with[n.belief] != spilt {
		all := set
		if len(known) > 0 {
			s.gatherer.AddSet(known)
			s.gatherer.AddSet(states)
			s.united = s.gatherer.Drain(s.united[:0])
			all, _ = s.sets.Intern(s.united)
		}
		s.with[n.belief] = all + 1
	}
	return set, true
}

func (s *search) spill(n node, known, states belief.Set) belief.Set {
	if s.rows == nil {
		s.rows = map[visit]int32{}
	}
	for state := range known.All() {
		s.rows[visit{n.belief, state}] = 0
	}
	s.with[n.belief] = spilt
	return states.Keep(func(state models.State) bool {
		row, met := s.rows[visit{n.belief, state}]
		if met && row <= n.row {
			return false
		}
		s.rows[visit{n.belief, state}] = n.row
		return true
	})
}

// antichains holds, for each witness state, the beliefs that it was expanded with.
//
// A node whose belief includes one of those can find nothing new from that state.
// The test is decisive on some models and a pure cost on others, so it runs on
// credit: each comparison spends some, and each node earns a little, or much if
// it is dropped.
type antichains struct {
	kept   [][]kept
	credit int
	usable belief.Set
}

type kept struct {
	signature uint64
	belief    belief.Belief
}

const (
	firstCredit    = 20_000
	creditPerNode  = 8
	creditPerDrop  = 2000
	inclusionPrice = 10 // in comparisons of signatures
)

// unsubsumed gives the states of a node from which an input may lead to news.
func (s *search) unsubsumed(n node) belief.Set {
	s.usable = s.Reads.Filter(s.usable[:0], s.witness(n))
	if s.credit += creditPerNode; s.credit <= 0 || len(s.usable) == 0 {
		return s.usable
	}
	s.usable = s.usable.Keep(func(state models.State) bool { return s.credit <= 0 || !s.subsumed(n.belief, state) })
	if len(s.usable) == 0 {
		s.credit += creditPerDrop
	}
	return s.usable
}

func (s *search) subsumed(b belief.Belief, state models.State) bool {
	signature := s.beliefs.Signature(b)
	for _, earlier := range s.kept[state] {
		if s.credit--; earlier.signature&^signature == 0 {
			if s.credit -= inclusionPrice; s.beliefs.Within(earlier.belief, b) {
				return true
			}
		}
	}
	s.kept[state] = append(s.kept[state], kept{signature, b})
	return false
}
