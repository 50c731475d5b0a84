// Package word encodes the runs of a specification between two queues that are
// consistent with a given word.
//
// There is a variable for each observation, number of inputs read, and state that
// the last letter can lead to: some run has matched the word so far and is there.
// A second family says the same of runs that go on to emit outputs not yet seen.
// Each clause is an implication along one transition, so a fact holds of the word
// exactly if it is true in every solution: assume its negation, and there is none.
package word

import (
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/models"
)

// Encoding writes the clauses for words of one specification.
type Encoding struct {
	formula *cnf.Formula
	spec    *models.LTS
	byLabel map[models.Action][]models.Transition
}

// New starts an encoding.
func New(formula *cnf.Formula, spec *models.LTS) *Encoding {
	e := &Encoding{formula, spec, map[models.Action][]models.Transition{}}
	for _, t := range spec.Transitions() {
		e.byLabel[spec.Action(t.Label)] = append(e.byLabel[spec.Action(t.Label)], t)
	}
	return e
}

// View holds the variables for the runs after a word. Words may share a prefix's view.
type View struct {
	levels  []*level // by inputs read, from the slowest run on
	trapped cnf.Lit  // a run is in the trap, with no output unseen
}

type level struct {
	input models.Action // what leads here from the level below
	runs  *cell
	ahead *lookahead // made on demand
}

type lookahead struct {
	below   *lookahead
	input   models.Action
	runs    *cell
	trapped cnf.Lit
}

// cell has a variable for each of some states.
type cell struct {
	states []models.State
	lits   map[models.State]cnf.Lit
}

func newCell() *cell { return &cell{lits: map[models.State]cnf.Lit{}} }

// imply puts a run in the state if the cause holds.
func (e *Encoding) imply(cause cnf.Lit, c *cell, s models.State) {
	if c.lits[s] == 0 {
		c.lits[s], c.states = e.formula.Fresh(), append(c.states, s)
	}
	if cause != 0 {
		e.formula.Add(cause.Not(), c.lits[s])
	}
}

func (e *Encoding) step(from *cell, a models.Action, to *cell) {
	if len(from.states) > 0 {
		for _, t := range e.byLabel[a] {
			e.imply(from.lits[t.From], to, t.To)
		}
	}
}

// spread follows the transitions of some kinds; to may be from itself, for a closure.
func (e *Encoding) spread(from, to *cell, kinds ...models.Kind) {
	for i := 0; i < len(from.states); i++ {
		for _, t := range e.spec.From(from.states[i]) {
			if slices.Contains(kinds, e.spec.Kind(t.Label)) {
				e.imply(from.lits[t.From], to, t.To)
			}
		}
	}
}

// anyOf returns a literal that follows from each of the causes.
func (e *Encoding) anyOf(causes []cnf.Lit) cnf.Lit {
	effect := e.formula.Fresh()
	for _, cause := range causes {
		e.formula.Add(cause.Not(), effect)
	}
	return effect
}

func (c *cell) where(holds func(models.State) bool) []cnf.Lit {
	var lits []cnf.Lit
	for _, s := range c.states {
		if holds == nil || holds(s) {
			lits = append(lits, c.lits[s])
		}
	}
	return lits
}

func (c *cell) keep(holds func(models.State) bool) *cell {
	kept := newCell()
	for _, s := range c.states {
		if holds(s) {
			kept.lits[s], kept.states = c.lits[s], append(kept.states, s)
		}
	}
	return kept
}

// trapping lists the runs of a cell for which the input is unspecified.
func (e *Encoding) trapping(c *cell, input models.Action) []cnf.Lit {
	l, known := e.spec.Label(input)
	return c.where(func(s models.State) bool {
		return e.spec.Offers(s, models.Input) && (!known || len(e.spec.On(s, l)) == 0)
	})
}

// Start is the view with empty queues and the model in any of the states.
func (e *Encoding) Start(states []models.State) View {
	runs := newCell()
	for _, s := range states {
		e.imply(cnf.True, runs, s)
	}
	e.spread(runs, runs, models.Internal)
	return View{[]*level{{runs: runs}}, cnf.False}
}

// After is the view after one more action.
func (e *Encoding) After(v View, a models.Action) View {
	if len(v.levels) == 0 && a != models.Delta {
		return v
	}
	var levels []*level
	traps := []cnf.Lit{v.trapped}
	push := func(input models.Action, runs *cell) {
		if len(levels) > 0 {
			below := levels[len(levels)-1].runs
			e.step(below, input, runs)
			traps = append(traps, e.trapping(below, input)...)
		}
		e.spread(runs, runs, models.Internal)
		levels = append(levels, &level{input: input, runs: runs})
	}
	switch a.Kind {
	case models.Input:
		levels = slices.Clone(v.levels)
		push(a, newCell())
	case models.Quiet:
		traps = nil // the trap is never silent
		for i, l := range v.levels {
			levels = append(levels, &level{input: l.input, runs: l.runs.keep(func(s models.State) bool {
				return !slices.ContainsFunc(e.spec.From(s), func(t models.Transition) bool {
					return e.spec.Kind(t.Label) != models.Input || i < len(v.levels)-1
				})
			})})
		}
	default:
		for _, l := range v.levels {
			runs := newCell()
			e.step(l.runs, a, runs)
			push(l.input, runs)
		}
	}
	return View{trim(levels), e.anyOf(traps)}
}

func trim(levels []*level) []*level {
	for len(levels) > 0 && len(levels[0].runs.states) == 0 {
		levels = levels[1:]
	}
	return levels
}

// Prune forgets the runs that are false in a solution. What is false in one
// solution follows from nothing, so no later fact changes.
func (v View) Prune(solution cnf.Assignment) View {
	prune := func(c *cell) *cell { return c.keep(func(s models.State) bool { return solution.Value(c.lits[s]) }) }
	for _, l := range v.levels {
		if l.runs = prune(l.runs); l.ahead != nil {
			l.ahead.runs = prune(l.ahead.runs)
		}
	}
	v.levels = trim(v.levels)
	return v
}

// Possible is the fact that the system can show the word.
func (e *Encoding) Possible(v View) cnf.Lit {
	causes := []cnf.Lit{v.trapped}
	for _, l := range v.levels {
		causes = append(causes, l.runs.where(nil)...)
	}
	return e.anyOf(causes)
}

// Exception is the fact that the word is an exception trace.
func (e *Encoding) Exception(v View) cnf.Lit {
	if top, _ := e.lookAhead(v); top != nil {
		return e.anyOf([]cnf.Lit{v.trapped, top.trapped})
	}
	return v.trapped
}

// lookAhead returns the runs that have read every input and may be ahead, and
// the cells that it had to make for that.
func (e *Encoding) lookAhead(v View) (top *lookahead, made []*lookahead) {
	for _, l := range v.levels {
		if l.ahead == nil {
			l.ahead = &lookahead{below: top, input: l.input, runs: newCell(), trapped: cnf.False}
			for _, s := range l.runs.states {
				e.imply(l.runs.lits[s], l.ahead.runs, s)
			}
			if top != nil {
				e.step(top.runs, l.input, l.ahead.runs)
				l.ahead.trapped = e.anyOf(append(e.trapping(top.runs, l.input), top.trapped))
			}
			e.spread(l.ahead.runs, l.ahead.runs, models.Internal, models.Output)
			made = append(made, l.ahead)
		}
		top = l.ahead
	}
	return top, made
}
