package cnf

import "math/bits"

// Number is a whole number in binary, lowest bit first. Bits past its end are false.
type Number []Lit

// Constant is a number that is known.
func Constant(value uint64) Number {
	n := make(Number, bits.Len64(value))
	for i := range n {
		if n[i] = False; value>>i&1 == 1 {
			n[i] = True
		}
	}
	return n
}

// FreshNumber returns a number of new variables.
func (f *Formula) FreshNumber(width int) Number {
	n := make(Number, width)
	for i := range n {
		n[i] = f.Fresh()
	}
	return n
}

// Bit is bit i of the number, of any width.
func (n Number) Bit(i int) Lit {
	if i < len(n) {
		return n[i]
	}
	return False
}

func (n Number) trimmed() Number {
	for len(n) > 0 && n[len(n)-1] == False {
		n = n[:len(n)-1]
	}
	return n
}

// Sum returns a + b, which never overflows.
func (f *Formula) Sum(a, b Number) Number {
	sum, carry := make(Number, max(len(a), len(b))), False
	for i := range sum {
		odd := f.Xor(a.Bit(i), b.Bit(i))
		sum[i], carry = f.Xor(odd, carry), f.Or(f.And(a.Bit(i), b.Bit(i)), f.And(odd, carry))
	}
	return append(sum, carry).trimmed()
}

// Saturate returns n, or the largest number of that width if n does not fit.
func (f *Formula) Saturate(n Number, width int) Number {
	if len(n) <= width {
		return n
	}
	over, cut := f.Or(n[width:]...), make(Number, width)
	for i := range cut {
		cut[i] = f.Or(n[i], over)
	}
	return cut
}

// Masked returns n if the condition holds, and 0 if not.
func (f *Formula) Masked(condition Lit, n Number) Number {
	masked := make(Number, len(n))
	for i, bit := range n {
		masked[i] = f.And(condition, bit)
	}
	return masked.trimmed()
}

// AtLeast returns a literal that is true exactly when n is at least the value.
func (f *Formula) AtLeast(n Number, value uint64) Lit {
	enough := True
	for i := range max(len(n), bits.Len64(value)) {
		if value>>i&1 == 1 {
			enough = f.And(n.Bit(i), enough)
		} else {
			enough = f.Or(n.Bit(i), enough)
		}
	}
	return enough
}

// Equal returns a literal that is true exactly when a and b agree in every bit.
func (f *Formula) Equal(a, b Number) Lit {
	same := make([]Lit, max(len(a), len(b)))
	for i := range same {
		same[i] = f.Xor(a.Bit(i), b.Bit(i)).Not()
	}
	return f.And(same...)
}
