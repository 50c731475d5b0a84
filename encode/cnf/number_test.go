package cnf_test

import (
	"testing"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/solver/sat"
)

func TestNumbersOnAllSmallValues(t *testing.T) {
	backend := sat.Gini()
	f := cnf.New(backend)
	a, b := f.FreshNumber(3), f.FreshNumber(2)
	sum, equal := f.Sum(a, b), f.Equal(a, b)
	capped, masked := f.Saturate(sum, 2), f.Masked(equal, a)
	var atLeast []cnf.Lit
	for value := range uint64(20) {
		atLeast = append(atLeast, f.AtLeast(sum, value))
	}
	for x := range uint64(8) {
		for y := range uint64(4) {
			answer, err := backend.Solve(t.Context(), f.Equal(a, cnf.Constant(x)), f.Equal(b, cnf.Constant(y)))
			if err != nil || !answer.Satisfiable {
				t.Fatalf("%d and %d: %v, %v", x, y, answer, err)
			}
			value := func(n cnf.Number) (v uint64) {
				for i, bit := range n {
					if answer.Value(bit) {
						v |= 1 << i
					}
				}
				return v
			}
			if value(sum) != x+y || value(capped) != min(x+y, 3) || answer.Value(equal) != (x == y) ||
				value(masked) != x*value(cnf.Number{equal}) || value(atLeast) != 2<<(x+y)-1 {
				t.Errorf("%d and %d: sum %d, capped %d, masked %d, at least %b", x, y, value(sum), value(capped), value(masked), value(atLeast))
			}
		}
	}
}
