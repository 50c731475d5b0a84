package compose

import (
	"context"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// Abstraction is a plain Mealy machine with the traces of a timed one.
type Abstraction struct {
	// Machine has the states of the timed machine, numbered alike. With a largest
	// guard bound B, an input i becomes i@0, i@(0,1), i@1, ..., i@B and i@(B,inf), less
	// the fractions in ticks; an output o after a delay d becomes o@d. Without guards
	// the inputs keep their names, and without delays so do the outputs.
	Machine *models.Machine
	// Inputs gives a concrete input and wait for each input of Machine.
	Inputs []models.Step
	// Rules gives, for each transition of Machine, the index of the timed one behind it.
	Rules []int
}

// Abstract makes the FSM abstraction of a timed machine, in dense time unless the
// options say ticks. B is the machine's largest guard bound, or bound if that is larger.
func Abstract(ctx context.Context, m *models.Machine, bound models.Ticks, options Options) (Abstraction, error) {
	if err := m.CheckDeterministic(); err != nil {
		return Abstraction{}, err
	}
	waits, err := regions(m, bound, options)
	if err != nil {
		return Abstraction{}, err
	}
	var a Abstraction
	b := models.MachineBuilder{Name: m.Name()}
	for s := range models.State(m.StateCount()) {
		b.State(m.StateName(s))
	}
	b.MarkInitial(m.Initial()[0])
	for _, input := range m.Inputs() {
		for _, region := range waits {
			b.Input(input + regionSuffix(region.Guard()))
			a.Inputs = append(a.Inputs, models.Step{Input: input, Wait: simpleWait(region.Guard())})
		}
	}
	delayed := slices.ContainsFunc(m.Rules(), func(r models.Rule) bool { return r.Delay != 0 })
	for index, r := range m.Rules() {
		if ctx.Err() != nil {
			return Abstraction{}, context.Cause(ctx)
		}
		output, guard := m.Outputs()[r.Output], timetable.IntervalOf(r.Guard)
		if delayed {
			output = fmt.Sprintf("%s@%d", output, r.Delay)
		}
		i, _ := slices.BinarySearchFunc(waits, guard.Low, func(w timetable.Interval, low timetable.Position) int { return int(w.Low - low) })
		for ; i < len(waits) && waits[i].Low <= guard.High; i++ {
			plain := r
			plain.Input, plain.Output = models.Symbol(int(r.Input)*len(waits)+i), b.Output(output)
			plain.Guard, plain.Delay = models.Always, 0
			b.Add(plain)
			a.Rules = append(a.Rules, index)
		}
	}
	a.Machine, err = b.Build()
	return a, err
}

// regions lists the classes of waits that no guard up to the bound tells apart.
func regions(m *models.Machine, bound models.Ticks, options Options) ([]timetable.Interval, error) {
	if bound == 0 && !timetable.Guarded(m) {
		return []timetable.Interval{timetable.IntervalOf(models.Always)}, nil
	}
	bound = max(bound, m.GuardBound())
	stride := timetable.Position(1)
	if options.Time == models.TickTime {
		stride = 2
	}
	count := int(timetable.At(bound)/stride) + 2
	if count > options.limit()/max(1, m.StateCount()*len(m.Inputs())) {
		return nil, fmt.Errorf("%w: with %d states and %d classes of waits for each input, the abstraction may have more than %d",
			ErrTooLarge, m.StateCount(), count, options.limit())
	}
	waits := make([]timetable.Interval, 0, count)
	for p := timetable.Position(0); p <= timetable.At(bound); p += stride {
		waits = append(waits, timetable.Interval{Low: p, High: p})
	}
	return append(waits, timetable.Interval{Low: timetable.At(bound) + 1, High: timetable.Forever}), nil
}

func regionSuffix(g models.Guard) string {
	switch {
	case g == models.Always:
		return ""
	case g.Low == g.High:
		return fmt.Sprintf("@%d", g.Low)
	}
	return "@" + g.String()
}
