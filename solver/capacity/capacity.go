// Package capacity finds how small the queues between a tester and a system can
// be: for a given suite, or for covering all that can be covered with k inputs.
//
// The need of a word is the greatest length that each queue reaches, over its
// prefixes and the runs that are consistent with them.
package capacity

import (
	"github.com/keyhole/keyhole/solver"
)

// Verdict says whether the answer is settled.
type Verdict string

// The verdicts.
const (
	Minimal Verdict = "minimal"
	Unknown Verdict = "unknown"
)

// Options are the options of [OfSuite] and [Front].
type Options struct {
	solver.Settings
	// MaxInputs and MaxOutputs bound the traces of [Front], as they do in package cover.
	MaxInputs  solver.Bound
	MaxOutputs int
}
