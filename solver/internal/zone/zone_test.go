package zone

import (
	"math/rand/v2"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// randomZone narrows and resets two clocks a few times.
func randomZone(r *rand.Rand) Zone {
	var z, narrowed Zone
	origin := Origin()
	z.Advance(&origin, []Source{{}, {}})
	for range r.IntN(4) {
		x, low := Clock(1+r.IntN(2)), timetable.Position(r.IntN(5))
		part := timetable.Interval{Low: low, High: low + timetable.Position(r.IntN(4))}
		if r.IntN(3) == 0 {
			part.High = timetable.Forever
		}
		if part = part.Meet(z.Range(x)); !part.Empty() {
			narrowed.Narrow(&z, x, part)
			sources := []Source{{Clock: 1}, {Clock: 2}}
			sources[r.IntN(2)] = Source{Offset: models.Ticks(r.IntN(2))}
			z.Advance(&narrowed, sources)
		}
	}
	return z
}

// behaviours lists what guards can see of a zone: each clock in thirds, or -1 past its
// largest constant. Ninths are searched, to leave room for the clocks that are past it.
func behaviours(z Zone, largest []models.Ticks) map[[2]int]bool {
	const grid, limit = 9, 12
	seen := map[[2]int]bool{}
	for point := range grid * limit * grid * limit {
		values := [3]int{0, point / (grid * limit), point % (grid * limit)}
		inside := true
		for i, b := range z.bounds {
			inside = inside && (b == none || values[i/3]-values[i%3] <= grid*int(b.Ceiling())-int(b&1))
		}
		for x := 1; x < 3; x++ {
			if values[x] > grid*int(largest[x]) {
				values[x] = -3
			}
		}
		if inside && values[1]%3 == 0 && values[2]%3 == 0 {
			seen[[2]int{values[1] / 3, values[2] / 3}] = true
		}
	}
	return seen
}

func TestCoversAgainstItsDefinition(t *testing.T) {
	answers := map[bool]int{}
	for seed := range 1000 {
		r := testmodel.Rand(seed)
		z, other, largest := randomZone(r), randomZone(r), []models.Ticks{0, models.Ticks(r.IntN(3)), models.Ticks(r.IntN(3))}
		ours, want := behaviours(z, largest), true
		for behaviour := range behaviours(other, largest) {
			want = want && ours[behaviour]
		}
		if z.Covers(&other, largest) != want {
			t.Fatalf("seed %d: whether %v covers %v up to %v should be %v", seed, z.bounds, other.bounds, largest, want)
		}
		answers[want]++
	}
	if min(answers[true], answers[false]) < 200 {
		t.Errorf("the sample is lopsided: %v", answers)
	}
}
