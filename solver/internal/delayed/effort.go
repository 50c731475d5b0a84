package delayed

import (
	"math"

	"github.com/keyhole/keyhole/solver"
)

// Work counts steps of search. A limit on it ends a search at the same place on
// every run and every machine, as a limit on time would not.
type Work int

const (
	// Unlimited is a limit that is never reached.
	Unlimited = math.MaxInt
	// Glance takes some milliseconds, and Effort about a second.
	Glance Work = 200_000
	Effort Work = 20_000_000
)

// Allowance is the work that each attempt at a proof may take. Whoever names a
// bound wants that answer first.
func Allowance(bound solver.Bound) Work {
	if bound == solver.NoBound {
		return Effort
	}
	return Glance
}
