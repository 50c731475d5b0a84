// Package timetable is a network as searches and encodings see it: each state and
// input cuts the clock's axis into pieces, each with one transition or none.
package timetable

import (
	"math"

	"github.com/keyhole/keyhole/models"
)

// Position is a place on a clock's axis: 2n is the value n, and 2n+1 stands for
// all values between n and n+1. No guard tells those apart.
type Position int64

// Forever ends the last piece. It leaves room for sums.
const Forever Position = math.MaxInt64 / 4

// At is the position of a whole number of ticks.
func At(t models.Ticks) Position { return Position(2 * t) }

// Floor is the greatest whole number that is not above the position.
func (p Position) Floor() models.Ticks { return models.Ticks(p >> 1) }

// Ceiling is the least whole number that is not below the position.
func (p Position) Ceiling() models.Ticks { return (p + 1).Floor() }

// Whole reports whether the position is a whole number.
func (p Position) Whole() bool { return p&1 == 0 }

// Interval is the positions from Low to High, both included.
type Interval struct{ Low, High Position }

// IntervalOf gives the positions at which a guard holds.
func IntervalOf(g models.Guard) Interval {
	i := Interval{At(g.Low), Forever}
	if g.LowOpen {
		i.Low++
	}
	if g.High != models.Infinity {
		if i.High = At(g.High); !g.HighClosed {
			i.High--
		}
	}
	return i
}

// Guard is the inverse of [IntervalOf].
func (i Interval) Guard() models.Guard {
	g := models.Guard{Low: i.Low.Floor(), LowOpen: !i.Low.Whole(), High: models.Infinity}
	if i.High != Forever {
		g.High, g.HighClosed = i.High.Ceiling(), i.High.Whole()
	}
	return g
}

// Empty reports whether the interval has no position.
func (i Interval) Empty() bool { return i.Low > i.High }

// Has reports whether the position is in the interval.
func (i Interval) Has(p Position) bool { return i.Low <= p && p <= i.High }

// Whole is the part of the interval from its first whole number to its last.
func (i Interval) Whole() Interval {
	if i.Low = At(i.Low.Ceiling()); i.High != Forever {
		i.High = At(i.High.Floor())
	}
	return i
}

// Meet is the part that two intervals share.
func (i Interval) Meet(j Interval) Interval {
	return Interval{max(i.Low, j.Low), min(i.High, j.High)}
}

// Shift moves the interval by a number of ticks, which may be negative.
func (i Interval) Shift(by models.Ticks) Interval {
	if i.Low += At(by); i.High != Forever {
		i.High += At(by)
	}
	return i
}

// Gap is the Rule of a piece in which no transition applies.
const Gap = -1

// Piece is what a component does with an input while its clock is in the interval.
type Piece struct {
	Interval
	Delay models.Ticks
	Next  models.Port // where the output goes
	To    models.State
	Rule  int32 // an index into the machine's rules, or Gap
}

// Row holds the pieces of one state.
type Row struct {
	// Pieces is sorted by input and time. Without guards, each input has exactly one.
	Pieces []Piece
	// Horizon is the position from which the clock no longer matters in this state.
	// It is the only bound needed, as the clock is reset when the state is left.
	Horizon Position
	first   []int32
}

// On lists the pieces of an input. They cover every value of the time domain once.
func (r *Row) On(input models.Symbol) []Piece { return r.Pieces[r.first[input]:r.first[input+1]] }

// Table makes the rows of a network as they are needed. It serves one goroutine.
type Table struct {
	*models.Network
	ticks bool
	rows  [][]*Row
}

// New starts a table. In ticks every piece begins and ends at a whole number.
func New(n *models.Network, time models.TimeDomain) *Table {
	t := &Table{Network: n, ticks: time == models.TickTime, rows: make([][]*Row, len(n.Machines()))}
	for c, m := range n.Machines() {
		t.rows[c] = make([]*Row, m.StateCount())
	}
	return t
}

// Mutant starts the table of a mutant of t's network. Unchanged components share their rows.
func (t *Table) Mutant(n *models.Network) *Table {
	mutant := &Table{Network: n, ticks: t.ticks, rows: make([][]*Row, len(t.rows))}
	for c, m := range n.Machines() {
		if mutant.rows[c] = t.rows[c]; m != t.Machines()[c] {
			mutant.rows[c] = make([]*Row, m.StateCount())
		}
	}
	return mutant
}

// Row gives the pieces of a component's state.
func (t *Table) Row(c models.Component, s models.State) *Row {
	if row := t.rows[c][s]; row != nil {
		return row
	}
	return t.makeRow(c, s)
}

func (t *Table) makeRow(c models.Component, s models.State) *Row {
	m := t.Machine(c)
	inputs := len(m.Inputs())
	row := &Row{Pieces: make([]Piece, 0, inputs), first: make([]int32, inputs+1)}
	next, _ := m.Span(s, 0)
	end := next + len(m.From(s))
	for input := range inputs {
		free := Position(0)
		for ; next < end && int(m.Rules()[next].Input) == input; next++ {
			r := &m.Rules()[next]
			guard := IntervalOf(r.Guard)
			t.add(row, Piece{Interval: Interval{free, guard.Low - 1}, Rule: Gap})
			t.add(row, Piece{guard, r.Delay, t.Route(c, r.Output), r.To, int32(next)})
			free = guard.High + 1
		}
		t.add(row, Piece{Interval: Interval{free, Forever}, Rule: Gap})
		row.first[input+1] = int32(len(row.Pieces))
	}
	t.rows[c][s] = row
	return row
}

func (t *Table) add(row *Row, p Piece) {
	if t.ticks {
		p.Interval = p.Whole()
	}
	if !p.Empty() {
		row.Pieces, row.Horizon = append(row.Pieces, p), max(row.Horizon, p.Low)
	}
}

// Guarded reports whether any transition of the machines depends on a clock.
func Guarded(machines ...*models.Machine) bool {
	for _, m := range machines {
		for i := range m.Rules() {
			if m.Rules()[i].Guard != models.Always {
				return true
			}
		}
	}
	return false
}
