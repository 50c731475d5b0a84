package models

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
)

// Ticks is a whole number of time units: a delay, or an end of a guard.
type Ticks int64

// Infinity is the upper end of a guard that has none.
const Infinity Ticks = math.MaxInt64

// Time is an exact rational time: a wait, or the value of a clock. The zero
// value is 0. Compare times with [Time.Cmp], not with ==.
type Time struct{ value *big.Rat }

// Time converts a whole number of ticks.
func (t Ticks) Time() Time { return Fraction(int64(t), 1) }

// Fraction is the time numerator/denominator.
func Fraction(numerator, denominator int64) Time {
	return TimeOf(big.NewRat(numerator, denominator))
}

// TimeOf copies a rational number.
func TimeOf(value *big.Rat) Time {
	if value.Sign() == 0 {
		return Time{}
	}
	return Time{new(big.Rat).Set(value)}
}

// timeSyntax leaves out the exponents and bases that big.Rat would accept.
var timeSyntax = regexp.MustCompile(`^(0|[1-9]\d*)(\.\d+|/[1-9]\d*)?$`)

// ParseTime reads a time such as 2, 3/2 or 1.5.
func ParseTime(text string) (Time, error) {
	if timeSyntax.MatchString(text) {
		if value, ok := new(big.Rat).SetString(text); ok {
			return TimeOf(value), nil
		}
	}
	return Time{}, fmt.Errorf("%q is not a time: write a number that is not negative, such as 2, 3/2 or 1.5", text)
}

// Rat returns a copy of the time as a rational number.
func (t Time) Rat() *big.Rat {
	if t.value == nil {
		return new(big.Rat)
	}
	return new(big.Rat).Set(t.value)
}

// IsWhole reports whether the time is a whole number of ticks.
func (t Time) IsWhole() bool { return t.IsZero() || t.value.IsInt() }

// IsZero reports whether the time is 0.
func (t Time) IsZero() bool { return t.value == nil }

// Add returns t + u.
func (t Time) Add(u Time) Time {
	switch {
	case t.IsZero():
		return u
	case u.IsZero():
		return t
	}
	return TimeOf(new(big.Rat).Add(t.value, u.value))
}

// Cmp is negative, zero or positive as t is less than, equal to or greater than u.
func (t Time) Cmp(u Time) int {
	a, b, small := t.terms()
	if c, d, also := u.terms(); small && also {
		return cmp.Compare(a*d, c*b)
	}
	return t.Rat().Cmp(u.Rat())
}

// cmpTicks is [Time.Cmp] with a whole number.
func (t Time) cmpTicks(u Ticks) int {
	if a, b, small := t.terms(); small && a >= 0 {
		return cmp.Or(cmp.Compare(a/b, int64(u)), cmp.Compare(a%b, 0))
	}
	return t.Cmp(u.Time())
}

// terms gives the numerator and denominator, if they are so small that products
// of two fit. Nearly all times are, and big.Rat allocates in every comparison.
func (t Time) terms() (numerator, denominator int64, small bool) {
	if t.value == nil {
		return 0, 1, true
	}
	if t.value.IsInt() {
		return t.value.Num().Int64(), 1, t.value.Num().BitLen() < 32
	}
	return t.value.Num().Int64(), t.value.Denom().Int64(), max(t.value.Num().BitLen(), t.value.Denom().BitLen()) < 32
}

func (t Time) String() string { return t.Rat().RatString() }

// MarshalText makes a time an exact fraction in a JSON string.
func (t Time) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (t *Time) UnmarshalText(text []byte) (err error) {
	*t, err = ParseTime(string(text))
	return err
}

// Guard is the interval of clock values at which a transition applies.
type Guard struct {
	Low, High           Ticks
	LowOpen, HighClosed bool
}

// Always is the guard [0,inf) of an untimed transition.
var Always = Guard{High: Infinity}

// Contains reports whether the guard holds for a clock.
func (g Guard) Contains(clock Time) bool {
	if g == Always {
		return true
	}
	if low := clock.cmpTicks(g.Low); low < 0 || low == 0 && g.LowOpen {
		return false
	}
	if g.High == Infinity {
		return true
	}
	high := clock.cmpTicks(g.High)
	return high < 0 || high == 0 && g.HighClosed
}

// Empty reports whether the guard holds for no clock value.
func (g Guard) Empty() bool { return g.endsBefore(g) }

// Overlaps reports whether two guards that are not empty share a clock value.
func (g Guard) Overlaps(h Guard) bool { return !g.endsBefore(h) && !h.endsBefore(g) }

func (g Guard) endsBefore(h Guard) bool {
	return g.High < h.Low || g.High == h.Low && (!g.HighClosed || h.LowOpen)
}

func (g Guard) String() string {
	left, high, right := "[", "inf", ")"
	if g.LowOpen {
		left = "("
	}
	if g.High != Infinity {
		high = strconv.FormatInt(int64(g.High), 10)
	}
	if g.HighClosed {
		right = "]"
	}
	return fmt.Sprintf("%s%d,%s%s", left, g.Low, high, right)
}
