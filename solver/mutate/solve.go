package mutate

import (
	"context"

	"github.com/keyhole/keyhole/encode/survivor"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/deepen"
)

// batchSize is the most tests to take from one survivor.
const batchSize = 64

// solve asks one solver for a survivor until there is none. One that can be killed
// adds tests. One that cannot is ruled out, with all that stay where it went.
func (c *campaign) solve(ctx context.Context, stats *solver.Stats) error {
	session := deepen.Open(c.Settings, stats)
	defer session.Close()
	encoding := survivor.New(session.Formula, c.domain)
	if c.Suite == nil && encoding.Symmetric() {
		c.separateStates(ctx)
	}
	if c.Suite == nil {
		if _, _, err := c.confront(make(models.Mutant, len(c.table.Rules))); err != nil {
			return err
		}
		if err := c.sweep(ctx, encoding); err != nil {
			return err
		}
	}
	c.search.batch = batchSize
	var harmless visits
	for encoded := 0; ; {
		c.Report("tests", len(c.Tests), 0)
		if encoded < len(c.Tests) || encoded == 0 {
			if err := encoding.Pass(ctx, c.Tests[encoded:]...); err != nil {
				return err
			}
			encoded = len(c.Tests)
		}
		answer, err := session.Solve(ctx)
		if err != nil || !answer.Satisfiable {
			return err
		}
		mutant, survives := encoding.Mutant(answer)
		if !survives {
			continue
		}
		c.hold(mutant)
		found, over, err := c.confront(mutant)
		if over || err != nil {
			return err
		}
		if found != killable {
			c.exclude(encoding, mutant, found, &harmless)
		}
		if c.Suite == nil || c.Survivor != nil {
			if err := c.sweep(ctx, encoding); err != nil {
				return err
			}
		}
	}
}

// exclude rules out a mutant that no test kills, along with every one that stays
// among its visits. The union of all such visits so far makes a second region: there,
// mutants that reach different subsets of some spare states are ruled out together.
func (c *campaign) exclude(encoding *survivor.Encoding, mutant models.Mutant, found fate, harmless *visits) {
	m := mapper{arena: c.search.arena, domain: c.domain, encoding: encoding, layout: c.table, visits: &c.search.visits, bound: unbounded}
	if found == beyondBound {
		m.bound = c.search.bound
	}
	region := m.region()
	for v := range c.search.list {
		region.Reached[v] = true
	}
	encoding.Forbid(mutant, c.search.usedRules())
	encoding.Escape(region)
	if found == beyondBound {
		return
	}
	known := len(harmless.list)
	for _, v := range c.search.list {
		if harmless.covering(v.scene, v.state, unbounded) < 0 {
			harmless.add(v)
		}
	}
	if known > 0 && len(harmless.list) > known {
		m.visits = harmless
		encoding.Escape(m.region())
	}
}
