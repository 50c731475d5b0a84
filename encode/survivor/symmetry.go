package survivor

import (
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/models"
)

// symmetry keeps one mutant of each family that only differs in the names of its
// states. Without it, a domain that allows every target has (n-1)! copies of the
// specification, and the proof that no other mutant survives is a pigeonhole one.
type symmetry struct {
	// unnamed lists classes of states that can be permuted without changing the
	// domain or any clause so far.
	unnamed [][]models.State
}

// Symmetric reports whether the domain has renamed copies of a mutant that no
// clause rules out yet.
func (e *Encoding) Symmetric() bool { return len(e.unnamed) > 0 }

// interchangeable finds the classes of two or more states of which any two can be
// swapped without changing the domain.
func interchangeable(domain *models.Domain) [][]models.State {
	m := domain.Network().Machine(domain.Component())
	rules, touching := map[models.Rule]bool{}, make([][]*models.Rule, m.StateCount())
	for _, piece := range domain.Pieces() {
		for i, r := range piece {
			rules[r] = true
			if touching[r.From] = append(touching[r.From], &piece[i]); r.To != r.From {
				touching[r.To] = append(touching[r.To], &piece[i])
			}
		}
	}
	swaps := func(a, b models.State) bool {
		swap := func(s models.State) models.State {
			if s == a || s == b {
				return a + b - s
			}
			return s
		}
		return len(touching[a]) == len(touching[b]) && !slices.ContainsFunc(touching[a], func(r *models.Rule) bool {
			image := *r
			image.From, image.To = swap(r.From), swap(r.To)
			return !rules[image]
		})
	}
	var classes [][]models.State
	for s := range models.State(m.StateCount()) {
		if i := slices.IndexFunc(classes, func(class []models.State) bool { return swaps(class[0], s) }); i >= 0 && s != m.Initial()[0] {
			classes[i] = append(classes[i], s)
		} else if s != m.Initial()[0] {
			classes = append(classes, []models.State{s})
		}
	}
	return slices.DeleteFunc(classes, func(class []models.State) bool { return len(class) < 2 })
}

// pin names a state. If a piece of a state that has its name can only lead into
// one class, it may as well lead to the first state of that class.
func (e *Encoding) pin(from models.State, piece *piece) {
	if slices.ContainsFunc(e.unnamed, func(class []models.State) bool { return slices.Contains(class, from) }) {
		return
	}
	for i, class := range e.unnamed {
		if !slices.ContainsFunc(piece.targets, func(t target) bool { return !slices.Contains(class, t.state) }) {
			piece.restrict(e.formula, func(_ *reply, c choice) bool { return c.state == class[0] })
			e.unnamed[i], e.changed = class[1:], true
			return
		}
	}
}

// orderUnnamed numbers the states that are left in each class in the order in which
// they are first mentioned, reading the pieces of the named states first and then
// those of the others in turn. Any mutant can be renamed to fit.
func (e *Encoding) orderUnnamed() {
	if len(e.unnamed) == 0 {
		return
	}
	mentioned, before := map[models.State]cnf.Lit{}, map[models.State]models.State{}
	for _, class := range e.unnamed {
		for i := 1; i < len(class); i++ {
			mentioned[class[i-1]], before[class[i]] = cnf.False, class[i-1]
		}
	}
	unnamed := slices.Concat(e.unnamed...)
	for _, late := range []bool{false, true} {
		for p, piece := range e.pieces {
			from := e.table.Rules[p].From
			if slices.Contains(unnamed, from) != late {
				continue
			}
			for _, t := range piece.targets {
				if earlier, has := before[t.state]; has && (!late || from < earlier) {
					e.formula.Implies(t.lit, mentioned[earlier])
				}
			}
			for _, t := range piece.targets {
				if so, matters := mentioned[t.state]; matters {
					mentioned[t.state] = e.formula.Or(so, t.lit)
				}
			}
		}
	}
	e.unnamed = nil
}
