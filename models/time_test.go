package models_test

import (
	"math"
	"testing"

	"github.com/keyhole/keyhole/models"
)

func TestTimesCompareAsRationals(t *testing.T) {
	sizes := []int64{0, 1, 2, 3, 7, math.MaxInt32, math.MaxInt32 + 1, 1e12, math.MaxInt64 - 1}
	var times []models.Time
	for _, numerator := range sizes {
		for _, denominator := range sizes[1:] {
			times = append(times, models.Fraction(numerator, denominator), models.Fraction(-numerator, denominator))
		}
	}
	for _, a := range times {
		for _, b := range times {
			if got, want := a.Cmp(b), a.Rat().Cmp(b.Rat()); got != want {
				t.Errorf("%v against %v gives %d, want %d", a, b, got, want)
			}
		}
		for _, size := range sizes {
			end := models.Ticks(size)
			order := a.Rat().Cmp(end.Time().Rat())
			point, above := models.Guard{Low: end, High: end, HighClosed: true}, models.Guard{Low: end, LowOpen: true, High: models.Infinity}
			if point.Contains(a) != (order == 0) || above.Contains(a) != (order > 0) {
				t.Errorf("%v or %v is wrong about %v", point, above, a)
			}
		}
	}
}

func TestSmallTimesCompareWithoutAllocation(t *testing.T) {
	guard, clock, whole := models.Guard{Low: 1, High: 1e12}, models.Fraction(3, 2), models.Fraction(2, 1)
	if n := testing.AllocsPerRun(10, func() { _, _ = guard.Contains(clock), clock.Cmp(whole) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
