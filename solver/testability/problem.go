package testability

import (
	"context"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/solver"
)

// problem is all that decides the limits and blind spots of one state. A family
// of refusals is detected exactly when one of its sets is, so single sets do in
// place of the paper's lattice of families.
type problem struct {
	width       int   // the number of actions on offer
	acceptances []set // the specification's own
	probes      []probe
}

// probe is an encode/testability.Probe, in bits.
type probe struct {
	gates  set
	rivals []set
}

// border is the answer to a problem, with both families sorted.
type border struct{ limits, blindSpots []set }

func (p *problem) detected(refused set) bool {
	for i := range p.probes {
		if probe := &p.probes[i]; probe.gates.within(refused) && meetsAll(refused, probe.rivals) {
			return true
		}
	}
	return false
}

// erroneous reports whether a test of the component alone detects the refusal.
func (p *problem) erroneous(refused set) bool { return meetsAll(refused, p.acceptances) }

func meetsAll(s set, family []set) bool {
	for _, t := range family {
		if s.common(t) == 0 {
			return false
		}
	}
	return true
}

// shrink takes actions from a detected set, in place, until it is a limit.
func (p *problem) shrink(refused set) set {
	for a := range refused.all {
		if refused.remove(a); !p.detected(refused) {
			refused.add(a)
		}
	}
	return refused
}

// grow adds actions to an undetected set, in place, until it is maximal.
func (p *problem) grow(refused set) set {
	for a := range p.width {
		if !refused.has(a) {
			if refused.add(a); p.detected(refused) {
				refused.remove(a)
			}
		}
	}
	return refused
}

// verify holds each set of an answer against the definitions.
func (p *problem) verify(ctx context.Context, b border) error {
	for i, s := range slices.Concat(b.limits, b.blindSpots) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		isLimit := i < len(b.limits)
		right := p.erroneous(s) && p.detected(s) == isLimit
		neighbour := slices.Clone(s)
		for a := 0; right && a < p.width; a++ {
			if s.has(a) == isLimit {
				neighbour[a/64] ^= 1 << (a % 64)
				right = p.detected(neighbour) != isLimit
				copy(neighbour, s)
			}
		}
		if !right {
			return fmt.Errorf("%w: the refusal %v fails its check as a limit or blind spot", solver.ErrInternal, slices.Collect(s.all))
		}
	}
	return context.Cause(ctx)
}
