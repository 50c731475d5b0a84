package dialogue

import (
	"math/big"

	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// clock is an exact time in a form that can be compared and hashed.
type clock struct {
	whole    models.Ticks
	fraction int32 // an index into fractions; 0 for none
}

func (c clock) position() timetable.Position {
	return timetable.At(c.whole) + timetable.Position(min(c.fraction, 1))
}

// fractions numbers the rationals in [0,1) that occur. A suite may have any
// denominators, so no common one would fit a word.
type fractions struct {
	values  []*big.Rat
	numbers map[string]int32
}

func newFractions() fractions {
	return fractions{[]*big.Rat{new(big.Rat)}, map[string]int32{"0": 0}}
}

// split makes a clock of a time. Times far beyond every guard are all alike.
func (f *fractions) split(time *big.Rat) clock {
	whole := new(big.Int).Quo(time.Num(), time.Denom())
	if limit := int64(2 * models.MaxTicks); whole.Cmp(big.NewInt(limit)) > 0 {
		return clock{whole: models.Ticks(limit)}
	}
	rest := new(big.Rat).Sub(time, new(big.Rat).SetInt(whole))
	number, known := f.numbers[rest.RatString()]
	if !known {
		number = int32(len(f.values))
		f.numbers[rest.RatString()], f.values = number, append(f.values, rest)
	}
	return clock{models.Ticks(whole.Int64()), number}
}

func (f *fractions) add(a, b clock) clock {
	sum := clock{fraction: a.fraction + b.fraction}
	if a.fraction != 0 && b.fraction != 0 {
		sum = f.split(new(big.Rat).Add(f.values[a.fraction], f.values[b.fraction]))
	}
	sum.whole += a.whole + b.whole
	return sum
}
