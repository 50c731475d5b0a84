package compose

import (
	"context"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// composer makes the transitions of each state in turn, breadth first. All clocks
// are known there, so a step branches only on the wait.
type composer struct {
	Options
	result  *Result
	states  *stateSet
	walker  *timetable.Walker
	rules   []models.Rule
	reached []int // for each state but the first, the rule that found it

	clocks []models.Ticks       // of the state in hand
	waits  []timetable.Interval // a stack; the last lead to the dialogue in hand
	after  []models.Ticks
}

func newComposer(n *models.Network, options Options, result *Result) *composer {
	count := len(n.Machines())
	c := &composer{
		Options: options, result: result, states: newStateSet(n), reached: []int{0},
		clocks: make([]models.Ticks, count), after: make([]models.Ticks, count),
		waits: []timetable.Interval{timetable.IntervalOf(models.Always)},
	}
	c.walker = timetable.New(n, result.Time).Walker(c)
	c.states.add(c.walker.States, c.clocks)
	result.states = c.states
	return c
}

func (c *composer) wait() timetable.Interval { return c.waits[len(c.waits)-1] }

func (c *composer) Range(k models.Component) timetable.Interval { return c.wait().Shift(c.clocks[k]) }
func (c *composer) Restore()                                    { c.waits = c.waits[:len(c.waits)-1] }

func (c *composer) Narrow(k models.Component, part timetable.Interval) {
	c.waits = append(c.waits, part.Shift(-c.clocks[k]))
}

func (c *composer) run(ctx context.Context) (err error) {
	defer func() { c.result.Stats.Nodes += c.states.count() }()
	for from := models.State(0); int(from) < c.states.count(); from++ {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if from%1024 == 0 {
			c.Report("composing, states", int(from), 0)
		}
		c.states.unpack(from, c.walker.States, c.clocks)
		for input, port := range c.walker.Inputs() {
			finished := c.walker.Walk(port, func(end timetable.Ending) bool {
				err = c.record(models.Rule{From: from, Input: models.Symbol(input), Output: end.Output, Delay: end.Delay}, end.Outcome)
				return err == nil
			})
			if !finished {
				return err
			}
		}
	}
	c.result.Machine, err = c.machine()
	return err
}

// record makes the transitions of the dialogue in hand: one for each wait that an
// idle component remembers, and one for all the longer ones.
func (c *composer) record(r models.Rule, outcome models.Outcome) error {
	wait := c.wait()
	if outcome == models.Livelock && c.result.Steps == nil {
		r.Guard = wait.Guard()
		c.result.Steps = c.stepsTo(r)
	}
	if outcome != "" {
		return nil
	}
	hops := c.walker.Hops
	first := &c.walker.Machine(hops[0].Component).Rules()[hops[0].Rule]
	if r.Interop = first.Interop || len(hops) > 1; len(c.clocks) == 1 {
		r.ID = first.ID
	}
	forgotten, rememberer := c.memory(r.Delay)
	for !wait.Empty() {
		part := wait
		if wait.Low < forgotten {
			part.High = wait.Low
		}
		if c.result.Time == models.TickTime && part.High != timetable.Forever {
			part.High++ // [1,2) and not [1,1], so that a complete machine looks complete
		} else if !wait.Low.Whole() && wait.Low < forgotten {
			return fmt.Errorf("%w: the clock of %s keeps the fraction of a wait, as after %s", ErrInexact,
				models.Quote(c.walker.Machine(rememberer).Name()), models.FormatInputs(c.stepsTo(withGuard(r, timetable.Interval{Low: wait.Low, High: wait.Low}))))
		}
		if len(c.rules) == c.limit() {
			return fmt.Errorf("%w: the composed machine has more than %d", ErrTooLarge, c.limit())
		}
		c.add(withGuard(r, part), wait.Low.Ceiling())
		wait.Low = part.High + 1
	}
	return nil
}

func withGuard(r models.Rule, waits timetable.Interval) models.Rule {
	r.Guard = waits.Guard()
	return r
}

func (c *composer) horizon(k int) timetable.Position {
	return c.walker.Row(models.Component(k), c.walker.States[k]).Horizon
}

// memory is the least wait that leaves every idle clock past its horizon, and the
// component whose clock takes the longest to get there.
func (c *composer) memory(delay models.Ticks) (forgotten timetable.Position, rememberer models.Component) {
	for k, spoke := range c.walker.Spoke {
		if left := c.horizon(k) - timetable.At(c.clocks[k]+delay); spoke == timetable.Idle && left > forgotten {
			forgotten, rememberer = left, models.Component(k)
		}
	}
	return forgotten, rememberer
}

// add gives a rule the target that this wait leads to.
func (c *composer) add(r models.Rule, wait models.Ticks) {
	for k, spoke := range c.walker.Spoke {
		clock := r.Delay - spoke
		if spoke == timetable.Idle {
			clock = c.clocks[k] + wait + r.Delay
		}
		c.after[k] = min(clock, c.horizon(k).Ceiling())
	}
	if r.To = c.states.add(c.walker.States, c.after); int(r.To) == len(c.reached) {
		c.reached = append(c.reached, len(c.rules))
	}
	c.rules = append(c.rules, r)
}

// stepsTo gives the inputs and waits of a shortest way to a rule, and through it.
func (c *composer) stepsTo(r models.Rule) (steps []models.Step) {
	for ; ; r = c.rules[c.reached[r.From]] {
		steps = append(steps, models.Step{Input: c.walker.Message(c.walker.Inputs()[r.Input]), Wait: simpleWait(r.Guard)})
		if r.From == 0 {
			slices.Reverse(steps)
			return steps
		}
	}
}

func (c *composer) machine() (*models.Machine, error) {
	n := c.walker.Network
	b := models.MachineBuilder{Name: "composed"}
	if len(n.Machines()) == 1 {
		b.Name = n.Machine(0).Name()
	}
	for s := range models.State(c.states.count()) {
		c.states.unpack(s, c.walker.States, c.clocks)
		b.State(stateName(n, c.walker.States, c.clocks))
	}
	for _, port := range n.Inputs() {
		b.Input(n.Message(port))
	}
	for _, name := range n.Outputs() {
		b.Output(name)
	}
	for _, r := range c.rules {
		b.Add(r)
	}
	return b.Build()
}
