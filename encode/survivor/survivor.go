// Package survivor asks for a mutant of a fault domain that passes a growing suite.
//
// Variables, for each piece p of the domain and each node v of the suite's tree:
//
//	Reply[p,r]   the pick for p has the output and delay r
//	Target[p,s]  the pick for p leads to state s
//	At[v,x]      the mutant is at the point x of step v: a configuration after
//	             the step, or a moment within it when the component gets a message
//
// Clauses:
//
//  1. Each piece has one reply and one target, which together make a transition.
//  2. At[root, initial configuration].
//  3. At[v,x] forbids each reply that makes the step look wrong. With any other
//     reply and a target, it implies the next point (tests.go).
//  4. Transitions that plain propagation through the tree refutes are forbidden,
//     and get no clauses under 3 (prune.go).
//  5. Of mutants that only differ in the names of their states, one is kept
//     (symmetry.go).
//  6. A mutant must be able to leave each set of configurations within which no
//     test can kill it (escape.go).
//
// Clocks are no variables: a test fixes its waits, so they are part of the point.
package survivor

import (
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/internal/dialogue"
	"github.com/keyhole/keyhole/models"
)

// Encoding is the formula for one domain.
type Encoding struct {
	formula *cnf.Formula
	domain  *models.Domain
	context *dialogue.Context
	table   *dialogue.Table // any mutant; it finds the piece for a message
	pieces  []piece

	tree  *dialogue.Tree
	nodes []node
	pruning
	symmetry
}

// piece holds the transitions that a survivor may still pick there.
type piece struct {
	replies []reply
	targets []target
	count   int // of choices
}

type reply struct {
	output  models.Symbol
	delay   models.Ticks
	lit     cnf.Lit
	choices []choice
}

type target struct {
	state models.State
	lit   cnf.Lit
}

// choice is a transition with a given reply; pick indexes the domain's piece.
type choice struct {
	target
	pick int
}

// New writes the clauses that make an assignment a mutant.
func New(f *cnf.Formula, domain *models.Domain) *Encoding {
	e := &Encoding{
		formula: f, domain: domain, context: dialogue.NewContext(domain.Network(), domain.Component()),
		table: dialogue.NewTable(domain.Machine(make(models.Mutant, len(domain.Pieces())))), tree: dialogue.NewTree(),
	}
	e.nodes = []node{{certain: true, carried: true, points: []reached{{e.context.Start(), cnf.True}}}}
	e.dead = map[point]struct{}{}
	e.unnamed = interchangeable(domain)
	for _, rules := range domain.Pieces() {
		e.pieces = append(e.pieces, newPiece(f, rules))
	}
	return e
}

func newPiece(f *cnf.Formula, rules []models.Rule) piece {
	p := piece{count: len(rules)}
	for pick, rule := range rules {
		r := slices.IndexFunc(p.replies, func(r reply) bool { return r.output == rule.Output && r.delay == rule.Delay })
		if r < 0 {
			r, p.replies = len(p.replies), append(p.replies, reply{output: rule.Output, delay: rule.Delay, lit: f.Fresh()})
		}
		t := slices.IndexFunc(p.targets, func(t target) bool { return t.state == rule.To })
		if t < 0 {
			t, p.targets = len(p.targets), append(p.targets, target{rule.To, f.Fresh()})
		}
		p.replies[r].choices = append(p.replies[r].choices, choice{p.targets[t], pick})
	}
	var replies, targets []cnf.Lit
	for _, r := range p.replies {
		replies = append(replies, r.lit)
	}
	for _, t := range p.targets {
		targets = append(targets, t.lit)
	}
	f.ExactlyOne(replies...)
	f.ExactlyOne(targets...)
	p.restrict(f, func(*reply, choice) bool { return true })
	return p
}

// restrict keeps only some choices, and writes the clauses that forbid the rest.
// A literal that is then sure to hold becomes the constant.
func (p *piece) restrict(f *cnf.Formula, keep func(*reply, choice) bool) {
	var replies []reply
	offered := map[models.State]bool{}
	p.count = 0
	for _, r := range p.replies {
		r.choices = slices.DeleteFunc(r.choices, func(c choice) bool { return !keep(&r, c) })
		if p.count += len(r.choices); len(r.choices) == 0 {
			f.Add(r.lit.Not())
			continue
		}
		replies = append(replies, r)
		for _, c := range r.choices {
			offered[c.state] = true
		}
	}
	p.replies = replies
	p.targets = slices.DeleteFunc(p.targets, func(t target) bool {
		if !offered[t.state] {
			f.Add(t.lit.Not())
		}
		return !offered[t.state]
	})
	for i := range p.replies {
		r := &p.replies[i]
		if len(p.replies) == 1 {
			r.lit = cnf.True
		}
		if len(p.targets) == 1 {
			p.targets[0].lit, r.choices[0].lit = cnf.True, cnf.True
		}
		if len(r.choices) < len(p.targets) {
			f.Implies(r.lit, r.targetLits()...)
		}
	}
}

func (r *reply) targetLits() []cnf.Lit {
	lits := make([]cnf.Lit, len(r.choices))
	for i, c := range r.choices {
		lits[i] = c.lit
	}
	return lits
}

// Mutant decodes a solution. The clauses cannot see a livelock that takes no time,
// so the mutant may yet fail a test. Then it is forbidden, along with all that fail
// in the same way, and survives is false: solve again.
func (e *Encoding) Mutant(solution cnf.Assignment) (mutant models.Mutant, survives bool) {
	mutant = make(models.Mutant, len(e.pieces))
	for i, p := range e.pieces {
		r := p.replies[slices.IndexFunc(p.replies, func(r reply) bool { return solution.Value(r.lit) })]
		mutant[i] = r.choices[slices.IndexFunc(r.choices, func(c choice) bool { return solution.Value(c.lit) })].pick
		e.table.Rules[i] = e.domain.Pieces()[i][mutant[i]]
	}
	used, killed := e.context.Kills(e.tree, e.table)
	if killed {
		e.Forbid(mutant, used)
	}
	return mutant, !killed
}

// Forbid rules out every mutant that agrees with this one on some pieces.
func (e *Encoding) Forbid(mutant models.Mutant, pieces []int) {
	var clause []cnf.Lit
	for _, p := range slices.Compact(slices.Sorted(slices.Values(pieces))) {
		for _, r := range e.pieces[p].replies {
			if i := slices.IndexFunc(r.choices, func(c choice) bool { return c.pick == mutant[p] }); i >= 0 {
				clause = append(clause, r.lit.Not(), r.choices[i].lit.Not())
			}
		}
	}
	e.formula.Add(clause...)
}

// Picks lists the transitions of a piece that are not yet known to be impossible.
func (e *Encoding) Picks(piece int) (picks []int) {
	for _, r := range e.pieces[piece].replies {
		for _, c := range r.choices {
			picks = append(picks, c.pick)
		}
	}
	return picks
}
