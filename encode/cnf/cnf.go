// Package cnf is the bottom of every encoding: literals, clauses, gates and counters.
package cnf

import "slices"

// Lit is a literal as DIMACS writes it: a variable's number, or its negative.
// The zero value is no literal.
type Lit int32

// Variable 1 of every [Formula] is the constant true.
const (
	True  Lit = 1
	False Lit = -1
)

// Not is the opposite literal.
func (l Lit) Not() Lit { return -l }

// Var is the number of the literal's variable.
func (l Lit) Var() int { return int(max(l, -l)) }

// Sink receives clauses. It must not keep the slice.
type Sink interface {
	Add(clause []Lit)
}

// Assignment gives the value of each literal in a solution.
type Assignment interface {
	Value(Lit) bool
}

// Formula numbers variables densely and passes clauses on to a sink.
type Formula struct {
	sink             Sink
	variables        Lit
	clauses          int
	scratch, implied []Lit
	ands             map[[2]Lit]Lit
}

// New starts a formula whose only clause makes [True] true.
func New(sink Sink) *Formula {
	sink.Add([]Lit{True})
	return &Formula{sink: sink, variables: True, clauses: 1, ands: map[[2]Lit]Lit{}}
}

// VariableCount is the number of variables so far.
func (f *Formula) VariableCount() int { return int(f.variables) }

// ClauseCount is the number of clauses so far.
func (f *Formula) ClauseCount() int { return f.clauses }

// Fresh returns a new variable.
func (f *Formula) Fresh() Lit {
	f.variables++
	return f.variables
}

// Add requires one of the literals to be true. Constants are folded away.
func (f *Formula) Add(clause ...Lit) {
	f.scratch = f.scratch[:0]
	for _, l := range clause {
		if l == True {
			return
		}
		if l != False {
			f.scratch = append(f.scratch, l)
		}
	}
	if len(f.scratch) == 0 {
		f.scratch = append(f.scratch, False)
	}
	f.clauses++
	f.sink.Add(f.scratch)
}

// Implies requires one of the consequences to be true if the condition is.
func (f *Formula) Implies(condition Lit, consequences ...Lit) {
	f.implied = append(append(f.implied[:0], consequences...), condition.Not())
	f.Add(f.implied...)
}

// And returns a literal that is true exactly when all the given ones are. Equal
// gates of two inputs are shared.
func (f *Formula) And(lits ...Lit) Lit {
	inputs := slices.DeleteFunc(slices.Clone(lits), func(l Lit) bool { return l == True })
	slices.Sort(inputs)
	inputs = slices.Compact(inputs)
	switch {
	case len(inputs) == 0:
		return True
	case len(inputs) == 1:
		return inputs[0]
	case slices.Contains(inputs, False), len(inputs) == 2 && inputs[0] == inputs[1].Not():
		return False
	case len(inputs) > 2:
		return f.andGate(inputs)
	}
	key := [2]Lit(inputs)
	if _, known := f.ands[key]; !known {
		f.ands[key] = f.andGate(inputs)
	}
	return f.ands[key]
}

func (f *Formula) andGate(inputs []Lit) Lit {
	gate := f.Fresh()
	for _, l := range inputs {
		f.Add(gate.Not(), l)
	}
	f.Add(append(negated(inputs), gate)...)
	return gate
}

// Or returns a literal that is true exactly when one of the given ones is.
func (f *Formula) Or(lits ...Lit) Lit { return f.And(negated(lits)...).Not() }

// Choose returns a literal equal to then if the condition holds, and to otherwise if not.
func (f *Formula) Choose(condition, then, otherwise Lit) Lit {
	if then == otherwise {
		return then
	}
	return f.Or(f.And(condition, then), f.And(condition.Not(), otherwise))
}

// Xor returns a literal that is true exactly when a and b differ.
func (f *Formula) Xor(a, b Lit) Lit { return f.Choose(a, b.Not(), b) }

// pairwiseLimit is the size up to which pairs take no more clauses than a ladder.
const pairwiseLimit = 6

// AtMostOne lets no two of the literals be true.
func (f *Formula) AtMostOne(lits ...Lit) {
	if len(lits) <= pairwiseLimit {
		for i, a := range lits {
			for _, b := range lits[:i] {
				f.Add(a.Not(), b.Not())
			}
		}
		return
	}
	earlier := lits[0]
	for _, l := range lits[1:] {
		next := f.Fresh()
		f.Add(earlier.Not(), l.Not())
		f.Add(earlier.Not(), next)
		f.Add(l.Not(), next)
		earlier = next
	}
}

// ExactlyOne makes one of the literals true, and no other.
func (f *Formula) ExactlyOne(lits ...Lit) {
	f.Add(lits...)
	f.AtMostOne(lits...)
}

func negated(lits []Lit) []Lit {
	opposite := make([]Lit, len(lits), len(lits)+1)
	for i, l := range lits {
		opposite[i] = l.Not()
	}
	return opposite
}
