package mutate

import (
	"context"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/internal/dialogue"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/race"
)

// DomainResult is the answer for a fault domain.
type DomainResult struct {
	Result
	// Survivor passes an incomplete suite. Steps kill it: they are the specification's,
	// and MutantSteps the survivor's.
	Survivor           models.Mutant
	Steps, MutantSteps []models.Step
	// Extended says that Tests has all that the given suite lacked.
	Extended bool
}

// Domain builds a suite that kills every mutant of a fault domain that can be killed,
// or scores the suite in the options. The SAT engine asks for a survivor until there is
// none. The explicit engine lists the mutants, and refuses more than [MaxListed].
func Domain(ctx context.Context, domain *models.Domain, options Options) (DomainResult, error) {
	q, start, err := begin(domain.Spec(), domain.Component(), options)
	if err != nil {
		return DomainResult{}, err
	}
	engine := func(hunt func(*campaign, context.Context, *solver.Stats) error) race.Engine[DomainResult] {
		return func(ctx context.Context, stats *solver.Stats) (DomainResult, error) {
			c := newCampaign(ctx, q, domain, start)
			err := hunt(c, ctx, stats)
			stats.Nodes += c.search.nodes
			return c.result(err == nil), err
		}
	}
	result, stats, err := race.Run(ctx, q.Settings, engine((*campaign).enumerate), engine((*campaign).solve))
	if result.Stats = stats; err != nil && !race.Stopped(ctx, err) {
		return DomainResult{}, err
	}
	if result.Survivor != nil {
		return result, q.explain(ctx, domain, &result)
	}
	return result, nil
}

// campaign is one engine's work on a domain: the suite so far, and a mutant in hand.
type campaign struct {
	question
	DomainResult
	domain  *models.Domain
	search  *search
	context *dialogue.Context
	tree    *dialogue.Tree
	ends    []dialogue.NodeID // by test
	table   *dialogue.Table
	bounded bool // whether some survivor was only cleared up to the bound
}

func newCampaign(ctx context.Context, q question, domain *models.Domain, start Result) *campaign {
	c := &campaign{
		question: q, DomainResult: DomainResult{Result: start}, domain: domain, bounded: q.BoundedOnly,
		search:  q.newSearch(newArena(ctx, q.spec, domain.Network(), q.component, q.Time)),
		context: dialogue.NewContext(domain.Network(), q.component), tree: dialogue.NewTree(),
		table: dialogue.NewTable(domain.Machine(make(models.Mutant, len(domain.Pieces())))),
	}
	c.Tests = nil
	for _, test := range start.Tests {
		c.add(test.Steps)
	}
	return c
}

func (c *campaign) add(steps []models.Step) {
	c.Tests, c.ends = append(c.Tests, models.SequenceTest{Steps: steps}), append(c.ends, c.tree.Add(c.context.Compile(steps)))
}

// hold makes a mutant the one in the table.
func (c *campaign) hold(mutant models.Mutant) {
	for p, pick := range mutant {
		c.table.Rules[p] = c.domain.Pieces()[p][pick]
	}
}

// confront searches for tests that kill the mutant in the table, which has passed
// all so far, and adds them. It reports whether the campaign is over with that.
func (c *campaign) confront(mutant models.Mutant) (found fate, over bool, err error) {
	if found, err = c.search.run(c.table); err != nil || found != killable {
		c.bounded = c.bounded || found == beyondBound
		return found, false, err
	}
	network, err := c.domain.Network().WithMutant(c.component, c.domain.Machine(mutant))
	if err != nil {
		return found, false, err
	}
	for _, kill := range c.search.kills {
		steps, err := c.search.test(kill)
		if err == nil {
			err = c.replay(network, steps)
		}
		if err != nil {
			return found, false, err
		}
		if c.Suite != nil && c.Survivor == nil {
			if c.Survivor, c.Steps = slices.Clone(mutant), steps; !c.Extend {
				return found, true, nil
			}
		}
		c.add(steps)
	}
	return found, false, nil
}

// result drops the new tests that others begin with, and gives the verdict.
func (c *campaign) result(finished bool) DomainResult {
	result, seen := c.DomainResult, map[dialogue.NodeID]bool{}
	result.Tests = nil
	for i, end := range c.ends {
		if i < len(c.Suite) || len(c.tree.Nodes[end].Children) == 0 && !seen[end] {
			result.Tests, seen[end] = append(result.Tests, c.Tests[i]), true
		}
	}
	if c.bounded {
		result.Bound = c.MaxInputs
	}
	switch {
	case c.Survivor != nil:
		result.Verdict, result.Extended = Incomplete, finished && c.Extend
	case finished && c.bounded:
		result.Verdict = CompleteToBound
	case finished:
		result.Verdict = Complete
	}
	return result
}

// explain takes back each change of a survivor that it can do without, and replays
// the rest: it must pass the given suite, and fail its own test.
func (q question) explain(ctx context.Context, domain *models.Domain, result *DomainResult) error {
	given := result.Tests[:len(q.Suite)]
	c, own := newCampaign(ctx, q, domain, Result{Tests: given}), dialogue.NewTree()
	own.Add(c.context.Compile(result.Steps))
	c.hold(result.Survivor)
	for changed := true; changed; {
		changed = false
		for p, pick := range result.Survivor {
			if pick == 0 || ctx.Err() != nil {
				continue
			}
			c.table.Rules[p] = domain.Pieces()[p][0]
			if _, shown := c.context.Kills(own, c.table); shown {
				if _, caught := c.context.Kills(c.tree, c.table); !caught {
					result.Survivor[p], changed = 0, true
				}
			}
			c.table.Rules[p] = domain.Pieces()[p][result.Survivor[p]]
		}
	}
	network, err := domain.Network().WithMutant(q.component, domain.Machine(result.Survivor))
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(given, func(t models.SequenceTest) bool { return q.spec.FirstDifference(network, t.Steps) >= 0 }); i >= 0 {
		return fmt.Errorf("%w: test %d kills the mutant that was to survive it", solver.ErrInternal, i+1)
	}
	if err := q.replay(network, result.Steps); err != nil {
		return err
	}
	result.Steps = result.Steps[:q.spec.FirstDifference(network, result.Steps)+1]
	result.MutantSteps = network.Run(result.Steps)
	return nil
}
