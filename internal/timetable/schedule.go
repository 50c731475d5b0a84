package timetable

import (
	"slices"
	"sort"

	"github.com/keyhole/keyhole/models"
)

// Move is an external input with the dialogues that it is to cause, in the
// specification and in the mutant.
type Move struct {
	Input models.Port
	Hops  [2][]Hop
}

// Schedule finds simple waits under which the moves happen, if any waits do: with
// the least common denominator, whole where they can be, and early.
func Schedule(n *models.Network, moves []Move) ([]models.Step, bool) {
	s := system{size: len(moves) + 1}
	for i := range moves {
		s.spans = append(s.spans, span{i, i + 1, Interval{0, Forever}})
	}
	for side := range 2 {
		s.addGuards(moves, side)
	}
	// In this order one sweep carries a bound along the whole sequence.
	slices.SortStableFunc(s.spans, func(a, b span) int { return a.to - b.to })
	grid, solvable := s.coarsestGrid()
	if !solvable {
		return nil, false
	}
	times := s.roundWaits(grid)
	steps := make([]models.Step, len(moves))
	for i, move := range moves {
		steps[i] = models.Step{Input: n.Message(move.Input), Wait: models.Fraction(times[i+1]-times[i], grid)}
	}
	return steps, true
}

// system is a set of difference constraints. Its variable i is the sum of the first i waits.
type system struct {
	size  int
	spans []span
}

// span says that variable to, less variable from, lies in the interval.
type span struct {
	from, to int
	Interval
}

func (s *system) addGuards(moves []Move, side int) {
	type reset struct {
		step   int
		delays models.Ticks
	}
	resets := map[models.Component]reset{}
	var delays models.Ticks
	for i, move := range moves {
		for _, hop := range move.Hops[side] {
			if last := resets[hop.Component]; hop.Interval != (Interval{0, Forever}) {
				s.spans = append(s.spans, span{last.step, i + 1, hop.Shift(last.delays - delays)})
			}
			delays += hop.Delay
			resets[hop.Component] = reset{i + 1, delays}
		}
	}
}

// coarsestGrid finds the least q such that multiples of 1/q solve the system. If
// anything does, the number of variables is such a q, and so is all that is larger.
func (s *system) coarsestGrid() (int64, bool) {
	enough := 1
	for s.solve(int64(enough)) == nil {
		if enough >= s.size {
			return 0, false
		}
		enough *= 2
	}
	tooFew := enough / 2
	return int64(tooFew + 1 + sort.Search(enough-tooFew-1, func(i int) bool { return s.solve(int64(tooFew+1+i)) != nil })), true
}

// maxRounded is the longest sequence whose waits are rounded, at one solution each.
const maxRounded = 200

// roundWaits solves the system, and makes each wait in turn whole if the rest allow it.
func (s *system) roundWaits(grid int64) []int64 {
	times := s.solve(grid)
	for i := 1; grid > 1 && i < s.size && s.size <= maxRounded; i++ {
		whole := models.Ticks((times[i] - times[i-1]) / grid)
		for _, wait := range []Position{At(whole), At(whole + 1)} {
			pinned := system{s.size, append(slices.Clip(s.spans), span{i - 1, i, Interval{wait, wait}})}
			if rounded := pinned.solve(grid); rounded != nil {
				*s, times = pinned, rounded
				break
			}
		}
	}
	return times
}

// solve gives the least solution in units of 1/grid, or nil (Bellman and Ford).
func (s *system) solve(grid int64) []int64 {
	times := make([]int64, s.size)
	for range s.size + 1 {
		settled := true
		raise := func(i int, least int64) {
			if times[i] < least {
				times[i], settled = least, false
			}
		}
		for _, c := range s.spans {
			raise(c.to, times[c.from]+grid*int64(c.Low.Floor())+int64(c.Low&1))
		}
		for _, c := range slices.Backward(s.spans) {
			if c.High != Forever {
				raise(c.from, times[c.to]-grid*int64(c.High.Ceiling())+int64(c.High&1))
			}
		}
		if settled {
			return times
		}
		if times[0] > 0 {
			break
		}
	}
	return nil
}
