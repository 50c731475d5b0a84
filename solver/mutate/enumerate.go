package mutate

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/internal/race"
)

// MaxListed is the largest domain that the explicit engine takes. At worst it needs
// a search for each mutant, which makes this about a minute's work.
const MaxListed = 10_000_000

type sizeError struct{ size *big.Int }

func (e sizeError) Unwrap() error { return race.ErrGaveUp }

func (e sizeError) Error() string {
	size := e.size.String()
	if len(size) > 20 {
		size = fmt.Sprintf("about %.2g", new(big.Float).SetInt(e.size))
	}
	return fmt.Sprintf("the domain has %s mutants, and the explicit engine lists at most %d: use the SAT engine", size, MaxListed)
}

// enumerate counts through the mutants. What becomes of one depends only on the
// pieces that its test or its search used, so it skips all that agree up to the last of those.
func (c *campaign) enumerate(ctx context.Context) error {
	if size := c.domain.Size(); size.Cmp(big.NewInt(MaxListed)) > 0 {
		return sizeError{size}
	}
	pieces := c.domain.Pieces()
	mutant := make(models.Mutant, len(pieces))
	var open []int // the pieces with a choice
	for p, rules := range pieces {
		if len(rules) > 1 {
			open = append(open, p)
		}
	}
	for count := 0; ; count++ {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if count%1024 == 0 {
			c.Report("mutants tried", count, 0)
		}
		used, killed := c.context.Kills(c.tree, c.table)
		if !killed {
			found, over, err := c.confront(ctx, mutant)
			if over || err != nil {
				return err
			}
			if found == killable {
				continue
			}
			used = c.decisive()
		}
		last := -1
		for _, p := range used {
			if len(pieces[p]) > 1 {
				last = max(last, p)
			}
		}
		i := slices.Index(open, last)
		for i >= 0 && mutant[open[i]] == len(pieces[open[i]])-1 {
			i--
		}
		if i < 0 {
			return nil
		}
		mutant[open[i]]++
		for _, p := range open[i+1:] {
			mutant[p] = 0
		}
		for _, p := range open[i:] {
			c.table.Rules[p] = pieces[p][mutant[p]]
		}
	}
}
