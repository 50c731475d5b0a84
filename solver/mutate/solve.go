package mutate

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/encode/survivor"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/internal/deepen"
)

// batchSize is the most tests to take from one survivor.
const batchSize = 64

// solve asks one solver for a survivor until there is none. One that can be killed
// adds tests. One that cannot is ruled out, with all that stay where it went.
func (c *campaign) solve(ctx context.Context) error {
	session := deepen.Open(c.Settings, c.stats)
	defer session.Close()
	encoding := survivor.New(session.Formula, c.domain)
	c.search.batch = batchSize
	if c.Suite == nil {
		if err := c.seed(ctx, encoding); err != nil {
			return err
		}
	}
	for encoded := -1; ; {
		c.Report("tests", len(c.Tests), 0)
		if encoded < len(c.Tests) {
			if err := encoding.Pass(ctx, c.Tests[max(encoded, 0):]...); err != nil {
				return err
			}
			encoded = len(c.Tests)
		}
		answer, err := session.Solve(ctx)
		if err != nil || !answer.Satisfiable {
			return err
		}
		if mutant, survives := encoding.Mutant(answer); survives {
			if over, err := c.defeat(ctx, encoding, mutant); over || err != nil {
				return err
			}
		}
	}
}

// seed adds the tests that need no solver: those that tell states apart, if the domain
// has renamed copies, and those for the neighbours of the original and of its copies.
func (c *campaign) seed(ctx context.Context, encoding *survivor.Encoding) error {
	if encoding.Symmetric() {
		c.separateStates(ctx)
	}
	if _, _, err := c.confront(ctx, make(models.Mutant, len(c.table.Rules))); err != nil {
		return err
	}
	uses := slices.Clone(c.search.uses)
	if err := c.sweep(ctx, encoding, uses); err != nil || c.decider != c.search {
		return err
	}
	return c.detour(ctx, encoding, uses, nil)
}

// defeat makes sure that the solver does not give a survivor again.
func (c *campaign) defeat(ctx context.Context, encoding *survivor.Encoding, mutant models.Mutant) (over bool, err error) {
	c.hold(mutant)
	found, over, err := c.confront(ctx, mutant)
	if over || err != nil {
		return over, err
	}
	if found != killable {
		encoding.Forbid(mutant, c.decisive())
		if c.decider != nil {
			c.exclude(encoding, found)
		}
	}
	if c.Suite != nil && c.Survivor == nil {
		return false, nil // the suite is still being scored as it is
	}
	return false, c.sweep(ctx, encoding, c.search.uses)
}

// exclude rules out every mutant that stays among the visits of one that no test kills.
// The union of all such visits so far makes a second region: there, mutants that reach
// different subsets of some spare states are ruled out together.
func (c *campaign) exclude(encoding *survivor.Encoding, found fate) {
	s := c.decider
	m := mapper{arena: s.arena, domain: c.domain, encoding: encoding, layout: c.table, visits: &s.visits, bound: unbounded}
	if found == beyondBound {
		m.bound = s.bound
	}
	region := m.region()
	for v := range s.list {
		region.Reached[v] = true
	}
	encoding.Escape(region)
	if found == beyondBound || s != c.search {
		return
	}
	known := len(c.harmless.list)
	for _, v := range s.list {
		if c.harmless.covering(v.scene, v.state, unbounded) < 0 {
			c.harmless.add(v)
		}
	}
	if known > 0 && len(c.harmless.list) > known {
		m.visits = &c.harmless
		encoding.Escape(m.region())
	}
}
