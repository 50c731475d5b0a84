package testability

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/solver"
)

// byHittingSets is the explicit engine. A probe shows exactly the sets that hold
// its gates and hit its rivals, so the limits are among those hitting sets.
func byHittingSets(ctx context.Context, p *problem, _ solver.Settings, stats *solver.Stats) (b border, err error) {
	for _, probe := range p.probes {
		h := hitting{family: probe.rivals, chosen: slices.Clone(probe.gates), stats: stats}
		// Once any probe shows the set, nothing above it is minimal.
		h.enough = p.detected
		h.found = func(refused set) {
			if limit := p.shrink(slices.Clone(refused)); slices.Equal(limit, refused) {
				b.limits = append(b.limits, limit)
			}
		}
		if err := h.run(ctx, p.width); err != nil {
			return border{}, err
		}
	}
	b.limits = sorted(b.limits)
	b.blindSpots, err = p.blindSpotsUnder(ctx, b.limits, stats)
	return b, err
}

// blindSpotsUnder uses the duality of the two borders: a set holds no limit
// exactly when what it leaves out hits them all.
func (p *problem) blindSpotsUnder(ctx context.Context, limits []set, stats *solver.Stats) ([]set, error) {
	var spots []set
	h := hitting{family: limits, chosen: setOf(p.width, nil), stats: stats, found: func(accepted set) {
		if refused := accepted.complement(p.width); p.erroneous(refused) {
			spots = append(spots, refused)
		}
	}}
	if err := h.run(ctx, p.width); err != nil {
		return nil, err
	}
	return sorted(spots), nil
}

// hitting lists the minimal sets that meet every member of a family, each once
// and in memory that does not grow with their number. It branches on a member
// that is not hit yet, and backs off as soon as a chosen action is redundant.
type hitting struct {
	family []set
	chosen set            // may start with actions that occur in no member
	enough func(set) bool // if set, ends a branch before all members are hit
	found  func(set)      // must not keep its argument
	stats  *solver.Stats

	containing [][]int // for each action, the members that hold it
	hits       []int   // for each member, how many chosen actions it holds
	owner      []int   // for each member, the sum of those actions
	sole       []int   // for each chosen action, the members that only it hits
	redundant  int     // chosen actions with no such member
	candidates set
}

func (h *hitting) run(ctx context.Context, width int) error {
	h.containing, h.sole = make([][]int, width), make([]int, width)
	h.hits, h.owner = make([]int, len(h.family)), make([]int, len(h.family))
	h.candidates = h.chosen.complement(width)
	for i, member := range h.family {
		for a := range member.all {
			h.containing[a] = append(h.containing[a], i)
		}
	}
	h.branch(ctx)
	return context.Cause(ctx)
}

func (h *hitting) branch(ctx context.Context) {
	h.stats.Nodes++
	var narrowest set
	fewest := 0
	for i, member := range h.family {
		if h.hits[i] == 0 {
			if n := member.common(h.candidates); narrowest == nil || n < fewest {
				narrowest, fewest = member, n
			}
		}
	}
	if narrowest == nil || h.enough != nil && h.enough(h.chosen) {
		h.found(h.chosen)
		return
	}
	choices := slices.DeleteFunc(slices.Collect(narrowest.all), func(a int) bool { return !h.candidates.has(a) })
	for _, a := range choices {
		h.candidates.remove(a)
	}
	for _, a := range choices {
		if h.choose(a); h.redundant == 0 && ctx.Err() == nil {
			h.branch(ctx)
		}
		h.unchoose(a)
		h.candidates.add(a)
	}
}

func (h *hitting) choose(a int) {
	h.chosen.add(a)
	for _, i := range h.containing[a] {
		switch h.hits[i] {
		case 0:
			h.sole[a]++
		case 1:
			if h.sole[h.owner[i]]--; h.sole[h.owner[i]] == 0 {
				h.redundant++
			}
		}
		h.hits[i]++
		h.owner[i] += a
	}
}

func (h *hitting) unchoose(a int) {
	h.chosen.remove(a)
	h.sole[a] = 0
	for _, i := range h.containing[a] {
		h.owner[i] -= a
		if h.hits[i]--; h.hits[i] == 1 {
			if h.sole[h.owner[i]]++; h.sole[h.owner[i]] == 1 {
				h.redundant--
			}
		}
	}
}
