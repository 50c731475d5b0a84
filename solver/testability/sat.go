package testability

import (
	"context"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
	encode "github.com/keyhole/keyhole/encode/testability"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/deepen"
)

// bySAT enumerates both borders on one incremental solver: find a set that no
// known one accounts for, push it to the border, and rule it out. The hitting
// sets of the limits then confirm that nothing is missing.
func bySAT(ctx context.Context, p *problem, settings solver.Settings, stats *solver.Stats) (border, error) {
	b, err := enumerate(ctx, p, settings, stats)
	if err != nil {
		return border{}, err
	}
	dual, err := p.blindSpotsUnder(ctx, b.limits, &solver.Stats{})
	if err == nil && !slices.EqualFunc(dual, b.blindSpots, slices.Equal) {
		err = fmt.Errorf("%w: SAT finds %d blind spots where hitting sets find %d", solver.ErrInternal, len(b.blindSpots), len(dual))
	}
	return b, err
}

func enumerate(ctx context.Context, p *problem, settings solver.Settings, stats *solver.Stats) (b border, err error) {
	session := deepen.Open(settings, stats)
	defer session.Close()
	probes := make([]encode.Probe, len(p.probes))
	for i, probe := range p.probes {
		probes[i].Gates = slices.Collect(probe.gates.all)
		for _, rival := range probe.rivals {
			probes[i].Rivals = append(probes[i].Rivals, slices.Collect(rival.all))
		}
	}
	encoding := encode.New(session.Formula, p.width, probes)
	for _, accepted := range p.acceptances {
		encoding.RefuseOneOf(slices.Collect(accepted.all)) // what the specification may refuse is no fault
	}
	each := func(goal cnf.Lit, settle func(set) set) (family []set, err error) {
		for {
			answer, err := session.Solve(ctx, goal)
			if err != nil || !answer.Satisfiable {
				return sorted(family), err
			}
			family = append(family, settle(setOf(p.width, encoding.Refusal(answer))))
		}
	}
	b.limits, err = each(encoding.Detected, func(refused set) set {
		encoding.AcceptOneOf(slices.Collect(p.shrink(refused).all))
		return refused
	})
	if err != nil {
		return b, err
	}
	b.blindSpots, err = each(encoding.Detected.Not(), func(refused set) set {
		encoding.RefuseOneOf(slices.Collect(p.grow(refused).complement(p.width).all))
		return refused
	})
	return b, err
}
