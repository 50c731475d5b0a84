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
	engine := func(hunt func(*campaign, context.Context) error) race.Engine[DomainResult] {
		return func(ctx context.Context, stats *solver.Stats) (DomainResult, error) {
			c := newCampaign(ctx, q, domain, start)
			c.stats = stats
			err := hunt(c, ctx)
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
