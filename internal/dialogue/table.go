package dialogue

import (
	"iter"
	"slices"

	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// Table is a deterministic machine whose transitions can be changed in place, as
// long as each keeps its state, its input and its place in the order of guards.
type Table struct {
	layout *models.Machine
	Rules  []models.Rule
}

// NewTable copies a machine.
func NewTable(m *models.Machine) *Table { return &Table{m, slices.Clone(m.Rules())} }

// Find is the index of the transition that applies, or [timetable.Gap].
func (t *Table) Find(s models.State, input models.Symbol, clock timetable.Position) int {
	start, end := t.layout.Span(s, input)
	for i := start; i < end; i++ {
		if timetable.IntervalOf(t.Rules[i].Guard).Has(clock) {
			return i
		}
	}
	return timetable.Gap
}

// Intervals cuts all of time for a state and an input, and yields each interval with
// the index of its transition, or [timetable.Gap].
func (t *Table) Intervals(s models.State, input models.Symbol) iter.Seq2[int, timetable.Interval] {
	return func(yield func(int, timetable.Interval) bool) {
		start, end := t.layout.Span(s, input)
		rest := timetable.Interval{High: timetable.Forever}
		for i := start; i < end; i++ {
			guard := timetable.IntervalOf(t.Rules[i].Guard)
			if gap := (timetable.Interval{Low: rest.Low, High: guard.Low - 1}); !gap.Empty() && !yield(timetable.Gap, gap) || !yield(i, guard) {
				return
			}
			rest.Low = guard.High + 1
		}
		if !rest.Empty() {
			yield(timetable.Gap, rest)
		}
	}
}

// Repeats reports whether a dialogue that took these transitions never ends. That
// is so once it takes some run of them twice in a row: every machine in the run
// has had its clock reset, so the third round starts as the second did. To stay
// cheap it looks only when the length is a power of two, so ask at every length.
func Repeats[T comparable](taken []T) bool {
	n := len(taken)
	for period := 1; n&(n-1) == 0 && 2*period <= n; period++ {
		if slices.Equal(taken[n-period:], taken[n-2*period:n-period]) {
			return true
		}
	}
	return false
}

// Ceilings gives each machine's largest guard bound, or -1 if it has no guards.
func Ceilings(n *models.Network) []models.Ticks {
	ceilings := make([]models.Ticks, len(n.Machines()))
	for c, m := range n.Machines() {
		ceilings[c] = -1
		if timetable.Guarded(m) {
			ceilings[c] = m.GuardBound()
		}
	}
	return ceilings
}
