package distinguish

import (
	"context"
	"fmt"
	"math"

	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
)

// space is the product of two networks, explored on the fly. Its nodes are numbered
// in the order of their discovery, from the initial node 0.
type space interface {
	// expand tries every step from a node, and stops at one that is a goal. It keeps
	// the new nodes if asked to; those from number fresh on are of the same depth.
	expand(node int, keep bool, fresh int) (goal bool)
	// path gives the moves up to and including the goal.
	path() []timetable.Move
	nodes() int
	bytes() int
}

// goal is the kind of step that a search looks for.
type goal uint8

const (
	difference goal = iota
	livelock        // of the specification
)

// search is a breadth-first search of a product.
type search struct {
	question
	goal     goal
	maxBytes int // 0 for no limit
}

// defaultMaxBytes is the size at which explicit search stops, unless it was asked
// by name to reach a bound.
const defaultMaxBytes = 512 << 20

func (q question) explicit(ctx context.Context, stats *solver.Stats) (Result, error) {
	masked := false
	if len(q.spec.Machines()) > 1 && !q.BoundedOnly {
		verdict, err := q.alone(ctx, stats)
		if err != nil || verdict == Equivalent {
			return Result{Verdict: verdict}, err
		}
		masked = verdict == Distinguishable
	}
	s := search{q, difference, defaultMaxBytes}
	if q.Engine == solver.Explicit && q.MaxInputs != solver.NoBound {
		s.maxBytes = 0
	}
	result, err := s.run(ctx, stats)
	if result.Verdict == Equivalent && q.BoundedOnly {
		return Result{Verdict: EquivalentToBound, Cleared: q.MaxInputs.Or(DefaultMaxInputs)}, err
	}
	result.Masked = masked && result.Verdict == Equivalent
	return result, err
}

// alone compares the changed components outside the network. If they are equivalent
// there, no context can tell them apart, however many states it has.
func (q question) alone(ctx context.Context, stats *solver.Stats) (Verdict, error) {
	for c, m := range q.spec.Machines() {
		changed := q.mutant.Machines()[c]
		if changed == m {
			continue
		}
		s := search{q, difference, defaultMaxBytes / 8}
		s.MaxInputs, s.Progress = solver.NoBound, nil
		var err error
		if s.spec, err = models.NewNetwork([]*models.Machine{m}); err != nil {
			return Unknown, err
		}
		if s.mutant, err = s.spec.WithMutant(0, changed); err != nil {
			return Unknown, err
		}
		if result, err := s.run(ctx, stats); result.Verdict != Equivalent {
			return result.Verdict, err
		}
	}
	return Equivalent, nil
}

// defaultMaxTimedInputs stops a search with zones that has no bound. Where short steps
// creep up on a distant guard, each depth adds a zone that must be compared with all before.
const defaultMaxTimedInputs = 10_000

// space returns the product, and the depth at which to stop.
func (s search) space(ctx context.Context) (space, int) {
	spec := timetable.New(s.spec, s.Time)
	tables := [2]*timetable.Table{spec, spec.Mutant(s.mutant)}
	if timetable.Guarded(s.spec.Machines()...) || timetable.Guarded(s.mutant.Machines()...) {
		return newZones(ctx, tables, s.goal), s.MaxInputs.Or(defaultMaxTimedInputs)
	}
	return newPairs(tables, s.goal), s.MaxInputs.Or(math.MaxInt)
}

// wideLevel is the number of steps from which a growing level is searched for a goal
// before its successors are stored. Storing costs the most, and the last level is the largest.
const wideLevel = 1 << 12

func (s search) run(ctx context.Context, stats *solver.Stats) (Result, error) {
	product, bound := s.space(ctx)
	defer func() { stats.Nodes += product.nodes() }()
	result := Result{Verdict: EquivalentToBound}
	for start, end := 0, 1; start < end; start, end = end, product.nodes() {
		if result.Cleared == bound {
			return result, nil
		}
		s.Report("explicit search, depth", result.Cleared+1, s.MaxInputs.Or(0))
		depth := result.Cleared + 1
		passes := []bool{true}
		if end-start > 2*start && (end-start)*len(s.spec.Inputs()) > wideLevel {
			passes = []bool{false, true}
		}
		for _, keep := range passes {
			for node := start; node < end; node++ {
				// At the bound, one new node is enough to show that there is no proof.
				enough := depth == bound && product.nodes() > end
				if enough && result.Cleared == depth {
					break
				}
				if product.expand(node, keep && !enough, end) {
					return s.found(product, depth)
				}
				if ctx.Err() != nil {
					return Result{Verdict: Unknown, Cleared: result.Cleared}, context.Cause(ctx)
				}
				if s.maxBytes > 0 && product.bytes() > s.maxBytes {
					return result, nil
				}
			}
			result.Cleared = depth
		}
	}
	result.Verdict = Equivalent
	return result, nil
}

func (s search) found(product space, depth int) (Result, error) {
	steps, feasible := timetable.Schedule(s.spec, product.path())
	if !feasible {
		return Result{}, fmt.Errorf("%w: no waits fit the path that explicit search found", solver.ErrInternal)
	}
	return Result{Verdict: Distinguishable, Steps: steps, Cleared: depth - 1}, nil
}
