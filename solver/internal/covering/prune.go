package covering

import (
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/internal/belief"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// visits remembers which witness states each belief has been met with.
type visits struct {
	// with holds, by belief, 1 more than the number of that set of states, or 0
	// if there is none yet, or spilt if the states are in rows.
	with  []subsets.ID
	rows  map[visit]int32 // the fewest outputs in a row of each visit
	fresh []models.State
}

type visit struct {
	belief belief.Belief
	state  models.State
}

const (
	spilt subsets.ID = -1
	// spillAt is the size past which merging sets costs more than a map.
	spillAt = 256
)

// firstVisits records the states with the node's belief, and returns those that
// are new there, or now come with more outputs to spare.
func (s *search) firstVisits(n node, states []models.State) []models.State {
	if len(states) == 0 {
		return nil
	}
	for int(n.belief) >= len(s.with) {
		s.with = append(s.with, 0)
	}
	var known []models.State
	if set := s.with[n.belief]; set > 0 {
		known = s.sets.Members(set - 1)
	}
	if s.Capped || s.with[n.belief] == spilt || len(known) > spillAt {
		return s.spill(n, known, states)
	}
	all := states
	if len(known) > 0 {
		for _, state := range known {
			s.gatherer.Add(state)
		}
		states = slices.DeleteFunc(states, func(state models.State) bool { return !s.gatherer.Add(state) })
		if s.fresh = s.gatherer.Drain(s.fresh[:0]); len(states) == 0 {
			return nil
		}
		all = s.fresh
	}
	set, _ := s.sets.Intern(all)
	s.with[n.belief] = set + 1
	return states
}

func (s *search) spill(n node, known, states []models.State) []models.State {
	if s.rows == nil {
		s.rows = map[visit]int32{}
	}
	for _, state := range known {
		s.rows[visit{n.belief, state}] = 0
	}
	s.with[n.belief] = spilt
	return slices.DeleteFunc(states, func(state models.State) bool {
		row, met := s.rows[visit{n.belief, state}]
		if met && row <= n.row {
			return true
		}
		s.rows[visit{n.belief, state}] = n.row
		return false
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
	usable []models.State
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

// unsubsumed gives the states of a node that can read an input to some purpose.
func (s *search) unsubsumed(n node) []models.State {
	s.usable = s.usable[:0]
	s.credit += creditPerNode
	testing, dropped := s.credit > 0, false
	for _, state := range s.sets.Members(n.witness) {
		if !s.Reads[state] || int(s.view.latest[state]) < s.level {
			continue
		}
		if testing && s.subsumed(n.belief, state) {
			dropped = true
			continue
		}
		s.usable = append(s.usable, state)
	}
	if dropped && len(s.usable) == 0 {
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
