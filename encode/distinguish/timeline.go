package distinguish

import (
	"math/bits"
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// timeline holds the waits, which both networks share.
type timeline struct {
	f      *cnf.Formula
	domain models.TimeDomain
	unit   models.Ticks // divides every bound and delay
	widths []int        // of each component's clock; 0 if it has no guard
	// below[i][j] says that the fraction at step i is less than that at step j. The
	// start is step 0. It stays empty if there are no fractions to tell apart.
	below [][]cnf.Lit
}

func newTimeline(f *cnf.Formula, spec, mutant *models.Network, domain models.TimeDomain, maxInputs int) *timeline {
	t := &timeline{f: f, domain: domain, widths: make([]int, len(spec.Machines())), unit: commonUnit(spec, mutant)}
	// For k inputs, multiples of 1/(k+1) units do all that dense time can.
	if domain != models.TickTime || t.unit > models.Ticks(maxInputs) {
		t.domain = models.DenseTime
	} else {
		t.unit = 1
	}
	for c := range t.widths {
		for _, r := range slices.Concat(spec.Machines()[c].Rules(), mutant.Machines()[c].Rules()) {
			if r.Guard != models.Always {
				t.widths[c] = max(t.widths[c], bits.Len64(uint64(r.Guard.Bound()/t.unit+1)))
			}
		}
	}
	if t.domain == models.DenseTime && slices.Max(t.widths) > 0 {
		t.below = [][]cnf.Lit{{cnf.False}}
	}
	return t
}

func commonUnit(networks ...*models.Network) (unit models.Ticks) {
	for _, n := range networks {
		for _, m := range n.Machines() {
			for _, r := range m.Rules() {
				for _, rest := range [...]models.Ticks{r.Delay, r.Guard.Low, r.Guard.Bound()} {
					for rest != 0 {
						unit, rest = rest, unit%rest
					}
				}
			}
		}
	}
	return max(unit, 1)
}

// tick adds the wait of one more step, and returns its W.
func (t *timeline) tick() cnf.Number {
	whole := t.f.FreshNumber(slices.Max(t.widths))
	if t.below == nil {
		return whole
	}
	now := len(t.below)
	row := append(append([]cnf.Lit{cnf.False}, t.f.FreshNumber(now-1)...), cnf.False)
	t.below = append(t.below, row)
	for i := range now {
		t.below[i] = append(t.below[i], t.f.Fresh())
		t.f.Add(t.below[i][now].Not(), row[i].Not())
	}
	for i := range now {
		for j := range now {
			if i != j {
				t.between(i, j, now)
				t.between(i, now, j)
				t.between(now, i, j)
			}
		}
	}
	t.f.Implies(row[now-1], whole...)
	return whole
}

// between says that if a is below c, then a is below b or b is below c.
func (t *timeline) between(a, b, c int) {
	t.f.Implies(t.below[a][c], t.below[a][b], t.below[b][c])
}

// clock is a component's clock, within a step.
type clock struct {
	whole        cnf.Number
	under, above cnf.Lit   // whether it is a fraction less, or more, than whole
	spoke        cnf.Lit   // whether it was reset in this step
	resetAt      []cnf.Lit // by earlier step: whether it was last reset then
}

// wait starts the next step on a clock.
func (t *timeline) wait(c *clock, width int, whole cnf.Number) {
	c.whole = t.f.Saturate(t.f.Sum(c.whole, t.f.Saturate(whole, width)), width)
	c.resetAt = append(t.f.Masked(c.spoke.Not(), c.resetAt), slices.Repeat([]cnf.Lit{cnf.False}, len(t.below))...)
	c.under, c.above = cnf.False, cnf.False
	if now := len(t.below) - 1; now > 0 {
		c.resetAt = append(c.resetAt[:now-1], c.spoke)
		var under, above []cnf.Lit
		for then, reset := range c.resetAt {
			under, above = append(under, t.f.And(reset, t.below[now][then])), append(above, t.f.And(reset, t.below[then][now]))
		}
		c.under, c.above = t.f.Or(under...), t.f.Or(above...)
	}
	c.spoke = cnf.False
}

// reset sets a clock to 0 if the condition holds.
func (t *timeline) reset(c *clock, condition cnf.Lit) {
	c.whole, c.spoke = t.f.Masked(condition.Not(), c.whole), t.f.Or(c.spoke, condition)
	c.under, c.above = t.f.And(c.under, condition.Not()), t.f.And(c.above, condition.Not())
}

// within returns a literal that is true exactly when the clock is in the interval.
func (t *timeline) within(c *clock, i timetable.Interval) cnf.Lit {
	if i.High == timetable.Forever {
		return t.reaches(c, i.Low)
	}
	if t.domain == models.TickTime {
		i.High++ // the next piece starts at a whole number, and shares the gates
	}
	return t.f.And(t.reaches(c, i.Low), t.reaches(c, i.High+1).Not())
}

func (t *timeline) reaches(c *clock, p timetable.Position) cnf.Lit {
	if p == 0 {
		return cnf.True
	}
	whole, farEnough := uint64(p.Floor()/t.unit), c.above
	if p.Whole() {
		farEnough = c.under.Not()
	}
	return t.f.Or(t.f.AtLeast(c.whole, whole+1), t.f.And(t.f.AtLeast(c.whole, whole), farEnough))
}
