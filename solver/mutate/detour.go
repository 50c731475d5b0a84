package mutate

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/encode/survivor"
	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// detour lets each of some transitions lead to a spare state that copies its target,
// and sweeps that state. The table then still behaves as the original does, and this
// is its only way into the copy: a complete suite needs tests for every such path, and
// the solver would take a call or more for each. Where the sweep adds none, it turns back.
func (c *campaign) detour(ctx context.Context, encoding *survivor.Encoding, uses []use, path []models.State) error {
	spare, done := models.State(c.spec.Machine(c.component).StateCount()), map[int]bool{}
	for _, u := range uses {
		own := c.table.Rules[u.rule]
		if done[u.rule] {
			continue
		}
		done[u.rule] = true
		for _, rule := range c.domain.Pieces()[u.rule] {
			if rule.To < spare || rule.Output != own.Output || rule.Delay != own.Delay || slices.Contains(path, rule.To) || !c.imitate(rule.To, own.To) {
				continue
			}
			c.table.Rules[u.rule] = rule
			err := c.enter(ctx, encoding, append(path, rule.To))
			if c.table.Rules[u.rule] = own; err != nil {
				return err
			}
		}
	}
	return nil
}

// enter sweeps the last spare state of a path, and goes on from there.
func (c *campaign) enter(ctx context.Context, encoding *survivor.Encoding, path []models.State) error {
	if _, err := c.search.run(c.table); err != nil {
		return err
	}
	uses := slices.DeleteFunc(slices.Clone(c.search.uses), func(u use) bool { return c.table.Rules[u.rule].From != path[len(path)-1] })
	before := len(c.Tests)
	if err := c.sweep(ctx, encoding, uses); err != nil || len(c.Tests) == before {
		return err
	}
	return c.detour(ctx, encoding, uses, path)
}

// imitate gives a spare state in the table the transitions of one of the component's
// states, and reports whether the domain allows all of them.
func (c *campaign) imitate(spare, model models.State) bool {
	original := c.spec.Machine(c.component)
	if int(model) >= original.StateCount() {
		return false
	}
	for _, wanted := range original.From(model) {
		for p, interval := range c.table.Intervals(spare, wanted.Input) {
			if interval.Meet(timetable.IntervalOf(wanted.Guard)).Empty() {
				continue
			}
			if p == timetable.Gap {
				return false
			}
			rules := c.domain.Pieces()[p]
			pick := slices.IndexFunc(rules, func(r models.Rule) bool {
				return r.Output == wanted.Output && r.Delay == wanted.Delay && r.To == wanted.To
			})
			if pick < 0 {
				return false
			}
			c.table.Rules[p] = rules[pick]
		}
	}
	return true
}
