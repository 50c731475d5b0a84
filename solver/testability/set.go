package testability

import (
	"math/bits"
	"slices"
)

// set is a bit set over the actions that one state offers. The sets of one state
// all have the same length.
type set []uint64

func setOf(width int, members []int) set {
	s := make(set, (width+63)/64)
	for _, a := range members {
		s.add(a)
	}
	return s
}

func (s set) has(a int) bool { return s[a/64]>>(a%64)&1 != 0 }
func (s set) add(a int)      { s[a/64] |= 1 << (a % 64) }
func (s set) remove(a int)   { s[a/64] &^= 1 << (a % 64) }

func (s set) size() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// all yields the members in rising order.
func (s set) all(yield func(int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(64*i + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

func (s set) within(t set) bool {
	for i, word := range s {
		if word&^t[i] != 0 {
			return false
		}
	}
	return true
}

// common counts the members of both sets.
func (s set) common(t set) (n int) {
	for i, word := range s {
		n += bits.OnesCount64(word & t[i])
	}
	return n
}

func (s set) complement(width int) set {
	rest := setOf(width, nil)
	for a := range width {
		if !s.has(a) {
			rest.add(a)
		}
	}
	return rest
}

// compareSets orders by size, and then as a dictionary would.
func compareSets(s, t set) int {
	if difference := s.size() - t.size(); difference != 0 {
		return difference
	}
	for i, word := range s {
		if differing := word ^ t[i]; differing&-differing&word != 0 {
			return -1
		} else if differing != 0 {
			return 1
		}
	}
	return 0
}

// sorted orders a family in place, and drops repeats.
func sorted(family []set) []set {
	slices.SortFunc(family, compareSets)
	return slices.CompactFunc(family, slices.Equal)
}
