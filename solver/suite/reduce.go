package suite

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
)

// A reducer drops a test if the others detect every faulty internal trace that it
// detects.
//
// A deterministic component gives the same replies to the same calls, whichever
// test makes them. So a mutant that fails a test has a trace that follows the
// specified one up to some call, leaves it there, and goes on until the test
// fails. The reducer tries every such trace. Beside the test it plays the test's
// companions: the other tests that have made the same calls so far. The test may
// go if on each trace a companion fails no later than it does. A trace that never
// ends is a livelock, which fails every companion that stays on it.
//
// Nothing here depends on the mutant's number of states. Looking at fewer
// companions, or giving up, only keeps a test that might have gone.
type reducer struct {
	*players
	calls  []specifiedCall // a tree of the specified traces
	follow map[callEdge]int32
	seats  map[seat]*sitters

	budget int
	seen   map[string]bool
}

// The effort spent on one test.
const (
	maxCompanions = 256
	maxHops       = 1000
	replyBudget   = 50_000
)

// specifiedCall is the last call of a trace that the correct component has.
type specifiedCall struct {
	rule    models.Rule
	sitters []*sitters
}

type callEdge struct {
	parent int32
	call   call
}

// seat is a player at a specified call.
type seat struct {
	call   int32
	moment momentID
}

// sitters counts the tests, not yet dropped, that take a seat.
type sitters struct {
	seat
	count int
}

// maxBatchSymbols keeps a reducer within about 600 MB.
const maxBatchSymbols = 1_000_000

// reduce takes the suite in batches of about batchSymbols. The tests that are
// left meet other companions in the next pass, so it goes on while that pays.
func (r *Result) reduce(ctx context.Context, n *models.Network, options Options, batchSymbols int64) error {
	c, _ := n.Component(options.Component)
	for {
		var kept, batch []word
		var read Size
		before, end := r.Size, batchSymbols
		for test := range r.tests {
			batch = append(batch, slices.Clone(test))
			if read.add(test); read.Symbols < end && read != before {
				continue
			}
			needed, err := newReducer(n, c).reduce(ctx, r.subject, batch, func(done int) {
				options.Report("reducing", read.Tests-len(batch)+done, before.Tests)
			})
			if err != nil {
				return err
			}
			kept, batch, end = append(kept, needed...), nil, read.Symbols+batchSymbols
		}
		if r.store(kept); before.Symbols <= batchSymbols || r.Size.Symbols > before.Symbols*9/10 {
			return nil
		}
	}
}

func newReducer(n *models.Network, c models.Component) *reducer {
	return &reducer{players: newPlayers(n, c), follow: map[callEdge]int32{}, seats: map[seat]*sitters{}, seen: map[string]bool{}}
}

// reduce drops what tests it can, longest first. One that makes no call always goes.
func (d *reducer) reduce(ctx context.Context, u *subject, tests []word, report func(done int)) ([]word, error) {
	traces, order := make([][]*sitters, len(tests)), make([]int, len(tests))
	var steps []models.Step
	for i, test := range tests {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		steps = u.appendSteps(steps[:0], test)
		trace, passes := d.enrol(steps)
		if !passes {
			return nil, fmt.Errorf("%w: the network fails its own test %s", solver.ErrInternal, models.FormatInputs(steps))
		}
		traces[i], order[i] = trace, i
	}
	d.patience = maxHops // only a faulty reply can start a livelock
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(tests[b]), len(tests[a])) })
	for done, i := range order {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if report(done); d.drop(traces[i]) {
			tests[i] = nil
		}
	}
	return slices.DeleteFunc(tests, func(test word) bool { return test == nil }), nil
}

// enrol plays a test against the correct component, and seats it at each call.
func (d *reducer) enrol(steps []models.Step) (trace []*sitters, passes bool) {
	m := d.network.Machine(d.component)
	now, s, parent := d.start(steps), m.Initial()[0], int32(-1)
	for now >= 0 {
		edge := callEdge{parent, d.moments[now].call}
		node, known := d.follow[edge]
		if !known {
			rule, defined := ruleAt(m, s, edge.call)
			if !defined {
				return nil, false
			}
			node = int32(len(d.calls))
			d.calls, d.follow[edge] = append(d.calls, specifiedCall{rule: rule}), node
		}
		at, here := &d.calls[node], seat{node, now}
		if d.seats[here] == nil {
			d.seats[here] = &sitters{seat: here}
			at.sitters = append(at.sitters, d.seats[here])
		}
		d.seats[here].count++
		trace = append(trace, d.seats[here])
		now, s, parent = d.answer(now, reply{at.rule.Output, at.rule.Delay}), at.rule.To, node
	}
	return trace, now == passed
}

// drop takes a test from its seats, if it is needless.
func (d *reducer) drop(trace []*sitters) bool {
	d.budget = replyBudget
	clear(d.seen)
	for _, own := range slices.Backward(trace) {
		if own.count > 1 {
			continue // another test is in the very same situation
		}
		at := &d.calls[own.call]
		if !d.matched(own.moment, at.companions(own), &reply{at.rule.Output, at.rule.Delay}) {
			return false
		}
	}
	for _, own := range trace {
		own.count--
	}
	return true
}

// companions lists the first of the other players at a call, and forgets empty seats on the way.
func (c *specifiedCall) companions(own *sitters) (others []momentID) {
	for i := 0; i < len(c.sitters) && len(others) < maxCompanions; i++ {
		if s := c.sitters[i]; s.count == 0 {
			c.sitters[i] = c.sitters[0]
			c.sitters, i = c.sitters[1:], i-1
		} else if s != own {
			others = append(others, s.moment)
		}
	}
	return others
}

// matched reports whether, whatever the component does from this call on, a
// companion fails if the player does. One reply may be left out.
func (d *reducer) matched(player momentID, companions []momentID, except *reply) bool {
	if len(companions) == 0 {
		return false // the component might not reply at all
	}
	// A reply that is too late for a companion fails it, so only earlier ones matter.
	latest := models.Infinity
	for _, c := range companions {
		latest = min(latest, d.moments[c].left)
	}
	for delay := range latest + 1 {
		for output := range symbol(len(d.network.Machine(d.component).Outputs())) {
			if r := (reply{output, delay}); (except == nil || r != *except) && !d.matchedAfter(player, companions, r) {
				return false
			}
		}
	}
	return true
}

func (d *reducer) matchedAfter(player momentID, companions []momentID, r reply) bool {
	if d.budget--; d.budget < 0 {
		return false
	}
	if player = d.answer(player, r); player == passed {
		return true
	}
	var staying []momentID
	for _, c := range companions {
		d.budget--
		switch c = d.answer(c, r); {
		case c == failed || c == player && c >= 0:
			return true
		case c >= 0 && player >= 0 && d.moments[c].call == d.moments[player].call:
			staying = append(staying, c)
		}
	}
	slices.Sort(staying)
	staying = slices.Compact(staying)
	key := binary.AppendVarint(nil, int64(player))
	for _, c := range staying {
		key = binary.AppendVarint(key, int64(c))
	}
	if d.seen[string(key)] {
		return true // shown already, or being shown and so a livelock
	}
	d.seen[string(key)] = true
	return d.matched(player, staying, nil)
}
