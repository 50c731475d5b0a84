package mutate

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/internal/dialogue"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/distinguish"
)

// campaign is one engine's work on a domain: the suite so far, and a mutant in hand.
type campaign struct {
	question
	DomainResult
	domain  *models.Domain
	stats   *solver.Stats
	context *dialogue.Context
	tree    *dialogue.Tree
	ends    []dialogue.NodeID // by test
	table   *dialogue.Table

	search *search // of the whole network
	alone  *search // of the component by itself, once the whole has proved too large
	// decider is the one of those that decided the last mutant, or nil if neither did.
	decider  *search
	harmless visits // of all mutants that search proved unkillable
}

// pieceBytes is what the arena of a domain may take for each piece, beyond arenaBytes.
const pieceBytes = 32 << 10

func newCampaign(ctx context.Context, q question, domain *models.Domain, start Result) *campaign {
	c := &campaign{
		question: q, DomainResult: DomainResult{Result: start}, domain: domain,
		search:  q.newSearch(newArena(ctx, q.spec, domain.Network(), q.component, q.Time)),
		context: dialogue.NewContext(domain.Network(), q.component), tree: dialogue.NewTree(),
		table: dialogue.NewTable(domain.Machine(make(models.Mutant, len(domain.Pieces())))),
	}
	if len(q.spec.Machines()) > 1 {
		c.search.maxBytes = arenaBytes + pieceBytes*len(domain.Pieces())
	}
	if q.BoundedOnly {
		c.Bound = q.MaxInputs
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
func (c *campaign) confront(ctx context.Context, mutant models.Mutant) (found fate, over bool, err error) {
	network, err := c.domain.Network().WithMutant(c.component, c.domain.Machine(mutant))
	if err != nil {
		return found, false, err
	}
	var tests [][]models.Step
	if found, tests, err = c.explore(); found == tooLarge && err == nil {
		found, tests, err = c.exploreLarge(ctx, network)
	}
	if err != nil {
		return found, false, err
	}
	for _, steps := range tests {
		if err := c.replay(network, steps); err != nil {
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

// explore decides the mutant in the table by a search of the arena.
func (c *campaign) explore() (found fate, tests [][]models.Step, err error) {
	c.decider = c.search
	if found, err = c.search.run(c.table); found == beyondBound {
		c.limit(c.search.bound)
	}
	for i := 0; found == killable && err == nil && i < len(c.search.kills); i++ {
		tests = append(tests, nil)
		tests[i], err = c.search.test(c.search.kills[i])
	}
	return found, tests, err
}

// exploreLarge decides it behind a context that is too large for the arena. The component
// alone may prove it unkillable; otherwise the engines of distinguish take it.
func (c *campaign) exploreLarge(ctx context.Context, mutant *models.Network) (fate, [][]models.Step, error) {
	if !c.BoundedOnly {
		if found, err := c.exploreAlone(ctx); found == unkillable || err != nil {
			return found, nil, err
		}
	}
	options := distinguish.Options{Settings: c.Settings, MaxInputs: c.MaxInputs, Time: c.Time}
	options.Progress, c.decider = nil, nil
	answer, err := distinguish.Networks(ctx, c.spec, mutant, options)
	c.stats.Add(answer.Stats)
	switch {
	case err != nil:
		return tooLarge, nil, err
	case answer.Verdict == distinguish.Unknown:
		return tooLarge, nil, context.Cause(ctx)
	case answer.Verdict == distinguish.Distinguishable:
		return killable, [][]models.Step{answer.Steps}, nil
	case answer.Verdict == distinguish.EquivalentToBound:
		c.limit(int32(answer.Cleared))
		return beyondBound, nil, nil
	case c.MaxInputs == solver.NoBound:
		// The product has an end after all, and only the arena rules out masked mutants in bulk.
		c.search.maxBytes = 0
		return c.explore()
	}
	return unkillable, nil, nil
}

func (c *campaign) exploreAlone(ctx context.Context) (fate, error) {
	if c.alone == nil {
		lone, err := models.NewNetwork([]*models.Machine{c.spec.Machine(c.component)})
		if err != nil {
			return tooLarge, err
		}
		mutants, err := lone.WithDomain(0, c.domain.Network().Machine(c.component))
		if err != nil {
			return tooLarge, err
		}
		c.alone = &search{arena: newArena(ctx, lone, mutants, 0, c.Time), bound: unbounded, prove: true, batch: 1}
	}
	c.decider = c.alone
	return c.alone.run(c.table)
}

// limit notes that a mutant was only searched up to a number of inputs.
func (c *campaign) limit(inputs int32) {
	c.Bound = solver.AtMost(min(c.Bound.Or(int(inputs)), int(inputs)))
}

// decisive lists the pieces on which it depends that the last mutant was not killed.
func (c *campaign) decisive() (pieces []int) {
	if c.decider != nil {
		return c.decider.usedRules()
	}
	for p := range c.table.Rules {
		pieces = append(pieces, p)
	}
	return pieces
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
	switch {
	case c.Survivor != nil:
		result.Verdict, result.Extended = Incomplete, finished && c.Extend
	case finished && c.Bound != solver.NoBound:
		result.Verdict = CompleteToBound
	case finished:
		result.Verdict = Complete
	}
	return result
}
