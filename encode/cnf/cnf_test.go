package cnf_test

import (
	"fmt"
	"math/bits"
	"slices"
	"testing"

	"github.com/keyhole/keyhole/encode/cnf"
)

type clauses [][]cnf.Lit

func (c *clauses) Add(clause []cnf.Lit) { *c = append(*c, slices.Clone(clause)) }

func ExampleFormula() {
	var sink clauses
	f := cnf.New(&sink)
	a, b := f.Fresh(), f.Fresh()
	f.ExactlyOne(a, b, cnf.False)
	fmt.Println(sink)
	// Output: [[1] [2 3] [-3 -2]]
}

// assignment has one bit for each variable.
type assignment uint32

func (a assignment) Value(l cnf.Lit) bool { return a>>l.Var()&1 == 1 == (l > 0) }

func (c clauses) solutions(variables int) (all []assignment) {
	for a := assignment(0); a < 2<<variables; a += 2 {
		if !slices.ContainsFunc(c, func(clause []cnf.Lit) bool { return !slices.ContainsFunc(clause, a.Value) }) {
			all = append(all, a)
		}
	}
	return all
}

func TestGatesAreFunctions(t *testing.T) {
	operands := []cnf.Lit{cnf.True, cnf.False, 2, -2, 3, 4}
	for i := range 6 * 6 * 6 {
		var sink clauses
		f := cnf.New(&sink)
		_, _, _ = f.Fresh(), f.Fresh(), f.Fresh()
		a, b, c := operands[i%6], operands[i/6%6], operands[i/36]
		and, or, xor, choice := f.And(a, b, c), f.Or(a, b), f.Xor(a, c), f.Choose(a, b, c)
		solutions := sink.solutions(f.VariableCount())
		for _, s := range solutions {
			x, y, z := s.Value(a), s.Value(b), s.Value(c)
			if len(solutions) != 8 || s.Value(and) != (x && y && z) || s.Value(or) != (x || y) || s.Value(xor) != (x != z) || s.Value(choice) != (x && y || !x && z) {
				t.Fatalf("wrong gates over %d, %d and %d", a, b, c)
			}
		}
		if solutions == nil {
			t.Fatalf("the gates over %d, %d and %d have no solution", a, b, c)
		}
	}
}

func TestAtMostOne(t *testing.T) {
	for n := range 9 {
		var sink clauses
		f := cnf.New(&sink)
		var lits []cnf.Lit
		for range n {
			lits = append(lits, f.Fresh())
		}
		f.AtMostOne(lits...)
		choices := map[uint32]bool{}
		for _, s := range sink.solutions(f.VariableCount()) {
			chosen := uint32(s) >> 2 & (1<<n - 1)
			if choices[chosen] = true; bits.OnesCount32(chosen) > 1 {
				t.Fatalf("%b of %d is allowed", chosen, n)
			}
		}
		if len(choices) != n+1 {
			t.Errorf("%d choices of %d", len(choices), n)
		}
	}
}
