package suite

import (
	"fmt"
	"strconv"
)

// SizeError refuses a suite that would be too large.
type SizeError struct {
	// Estimate and Limit are in input symbols.
	Estimate float64
	Limit    int64
}

func (e *SizeError) Error() string {
	estimate := strconv.FormatFloat(e.Estimate, 'f', 0, 64)
	if e.Estimate >= 1e12 {
		estimate = strconv.FormatFloat(e.Estimate, 'e', 1, 64)
	}
	return fmt.Sprintf("the suite would have an estimated %s input symbols, and the limit is %d", estimate, e.Limit)
}

// overrun extrapolates from a suite that passed the limit after part of its work.
func overrun(symbols, limit int64, done, total float64) *SizeError {
	return &SizeError{Estimate: float64(symbols) * max(1, total/max(1, done)), Limit: limit}
}

// forecast is the size of a suite, worked out without making it.
type forecast struct {
	checks  float64 // words that leave the cover and end in an identifier
	symbols float64
}

// admit refuses a suite that is forecast to pass the limit, even with the shortest
// identifiers that there could be.
func (s *specification) admit(count *counting, restarts bool, limit int64) (forecast, error) {
	expected := s.forecast(count.shortest(), restarts, s.farthest)
	if expected.symbols > float64(limit) {
		return expected, &SizeError{Estimate: expected.symbols, Limit: limit}
	}
	return expected, nil
}

// forecast counts the words that leave the cover and go on for length inputs. It
// allows each the cost of identifying its last state and, if restarts is set, the
// way from the initial state. It stops counting at absurd sizes.
func (t *table) forecast(length int, restarts bool, identifying func(state) int) forecast {
	ending := make([]forecast, t.size())
	var total forecast
	for i, to := range t.next {
		if from, _ := t.transition(i); to != nowhere && !t.inCover(i) {
			ending[to].checks++
			ending[to].symbols++
			if restarts {
				ending[to].symbols += float64(t.depth[from])
			}
		}
	}
	for most := 0.0; length > 1 && most < 1e30; length-- {
		longer := make([]forecast, t.size())
		for i, to := range t.next {
			if from, _ := t.transition(i); to != nowhere {
				longer[to].checks += ending[from].checks
				longer[to].symbols += ending[from].symbols + ending[from].checks
				most = max(most, longer[to].checks)
			}
		}
		ending = longer
	}
	for end, f := range ending {
		total.checks += f.checks
		total.symbols += f.symbols + (f.checks+1)*float64(identifying(state(end)))
	}
	return total
}
