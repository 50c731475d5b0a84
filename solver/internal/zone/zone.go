// Package zone holds convex sets of clock values as difference bound matrices.
//
// Zones stay exact. Searches end because of the aLU inclusion test, which takes
// quadratic time and needs no extrapolation, so that no operation here is cubic.
package zone

import (
	"slices"

	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// Clock numbers the clocks of a zone from 1.
type Clock int32

// Zero is the reference clock, whose value is always 0.
const Zero Clock = 0

// bound is the last position that a difference may take: 2n says "at most n", and
// 2n-1 "less than n".
type bound = timetable.Position

const none = timetable.Forever

func add(a, b bound) bound {
	if a == none || b == none {
		return none
	}
	return a + b + a&b&1
}

// Zone is a set of clock values that is not empty. Entry (x, y) is the tightest bound on x - y.
type Zone struct {
	size   int
	bounds []bound
}

// Origin is the zone without clocks.
func Origin() Zone { return Zone{1, []bound{0}} }

func (z *Zone) row(x Clock) []bound { return z.bounds[int(x)*z.size : int(x+1)*z.size] }

// Bytes is the memory that the zone takes.
func (z *Zone) Bytes() int { return 8 * len(z.bounds) }

// Clone returns a copy.
func (z *Zone) Clone() Zone { return Zone{z.size, slices.Clone(z.bounds)} }

// Range gives the values that a clock takes.
func (z *Zone) Range(x Clock) timetable.Interval {
	return timetable.Interval{Low: -z.bounds[x], High: z.row(x)[Zero]}
}

// Narrow sets z to the part of another zone in which a clock lies in a part of its range.
func (z *Zone) Narrow(from *Zone, x Clock, part timetable.Interval) {
	z.size, z.bounds = from.size, append(z.bounds[:0], from.bounds...)
	z.tighten(x, Zero, part.High)
	z.tighten(Zero, x, -part.Low)
}

// tighten bounds x - y, and with it every difference that has a path through that one.
func (z *Zone) tighten(x, y Clock, limit bound) {
	if limit >= z.row(x)[y] {
		return
	}
	onward := z.row(y)
	for i := range Clock(z.size) {
		row := z.row(i)
		if toY := add(row[x], limit); toY < row[y] {
			for j, rest := range onward {
				row[j] = min(row[j], add(toY, rest))
			}
		}
	}
}

// Source gives a new clock its value: that of an old one, which may be [Zero], plus an offset.
type Source struct {
	Clock  Clock
	Offset models.Ticks
}

// Advance sets z to the values that new clocks, numbered from 1, take from another
// zone, and all that they reach as time passes.
func (z *Zone) Advance(from *Zone, sources []Source) {
	z.size = len(sources) + 1
	z.bounds = append(z.bounds[:0], 0)
	appendRow := func(x Source) {
		old := from.row(x.Clock)
		for _, y := range sources {
			z.bounds = append(z.bounds, add(old[y.Clock], timetable.At(x.Offset-y.Offset)))
		}
	}
	appendRow(Source{})
	for _, x := range sources {
		z.bounds = append(z.bounds, none)
		appendRow(x)
	}
}

// Covers reports whether each value of other is matched by one of z that can do all
// the same, given the largest constant that each clock, from Zero on, is compared with.
func (z *Zone) Covers(other *Zone, largest []models.Ticks) bool {
	least := other.row(Zero)
	for y := range Clock(z.size) {
		theirs, past := other.row(y), -timetable.At(largest[y])-1
		for x, ours := range z.row(y) {
			if ours < theirs[x] && least[x] >= -timetable.At(largest[x]) && add(ours, past) < least[x] {
				return false
			}
		}
	}
	return true
}
