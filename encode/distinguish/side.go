package distinguish

import (
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// side is the circuit of one network, at the point that it has been built up to.
// Vectors of which one bit is true are kept as numbers, to be compared as such.
type side struct {
	*timetable.Table
	f      *cnf.Formula
	time   *timeline
	stages []timetable.Stage

	states  []cnf.Number // by component and state
	clocks  []clock
	firings [][]firing // by step, in the order of the dialogue

	// The rest is about the last step.
	transit    map[models.Port][]cnf.Lit // the ways in which a message can be on its way to a port
	outputs    cnf.Number
	delays     delays
	caughtUp   []int // for each clock, how many of the delays it has gained
	ends       []roundEnd
	spoke      []cnf.Lit // by component: whether it has taken part in this round
	unfinished cnf.Lit
}

// firing is a hop that a dialogue may take.
type firing struct {
	timetable.Hop
	from  models.State
	input models.Symbol
	fires cnf.Lit
}

func newSide(f *cnf.Formula, time *timeline, table *timetable.Table, stages []timetable.Stage) *side {
	s := &side{Table: table, f: f, time: time, stages: stages}
	for _, m := range table.Machines() {
		states := none(m.StateCount())
		states[m.Initial()[0]] = cnf.True
		s.states, s.clocks = append(s.states, states), append(s.clocks, clock{spoke: cnf.True})
	}
	return s
}

func none(count int) cnf.Number { return slices.Repeat(cnf.Number{cnf.False}, count) }

// begin starts a step.
func (s *side) begin(input []cnf.Lit, wait cnf.Number) {
	for c, width := range s.time.widths {
		if width > 0 {
			if len(s.firings) > 0 {
				s.catchUp(models.Component(c))
			}
			s.time.wait(&s.clocks[c], width, wait)
		}
	}
	s.transit = map[models.Port][]cnf.Lit{}
	for i, port := range s.Inputs() {
		s.transit[port] = []cnf.Lit{input[i]}
	}
	s.firings, s.ends = append(s.firings, nil), nil
	s.outputs, s.spoke = none(len(s.Outputs())), none(len(s.states))
	s.delays, s.caughtUp = delays{f: s.f}, make([]int, len(s.clocks))
}

// catchUp adds to a clock the delays that have passed since it was last looked at.
func (s *side) catchUp(c models.Component) {
	if width := s.time.widths[c]; width > 0 {
		passed := s.f.Saturate(s.delays.since(s.caughtUp[c]), width)
		s.clocks[c].whole, s.caughtUp[c] = s.f.Saturate(s.f.Sum(s.clocks[c].whole, passed), width), s.delays.count()
	}
}

// turn is what a component does at one stage.
type turn struct {
	arrivals []cnf.Lit // by input of the stage
	active   cnf.Lit   // whether any message arrives
	firings  []firing
}

// take lets a component answer the message in transit, if that is for it.
func (s *side) take(stage timetable.Stage) turn {
	c, t := stage.Component, turn{}
	for _, input := range stage.Inputs {
		port := models.Port{Component: c, Symbol: input}
		arrives := s.f.Or(s.transit[port]...)
		delete(s.transit, port)
		if t.arrivals = append(t.arrivals, arrives); arrives != cnf.False {
			s.catchUp(c)
			t.firings = s.fire(t.firings, port, arrives)
		}
	}
	if t.active = s.f.Or(t.arrivals...); t.active == cnf.False {
		return t
	}
	s.apply(c, t.firings)
	s.spoke[c] = s.f.Or(s.spoke[c], t.active)
	s.firings[len(s.firings)-1] = append(s.firings[len(s.firings)-1], t.firings...)
	if s.time.widths[c] > 0 {
		s.time.reset(&s.clocks[c], t.active)
		s.caughtUp[c] = s.delays.count()
	}
	return t
}

// fire appends the pieces that a message can set off.
func (s *side) fire(firings []firing, at models.Port, arrives cnf.Lit) []firing {
	c := at.Component
	for state, here := range s.states[c] {
		ready := s.f.And(here, arrives)
		if ready == cnf.False {
			continue
		}
		pieces := s.Row(c, models.State(state)).On(at.Symbol)
		for i := range pieces {
			if fires := s.f.And(ready, s.time.within(&s.clocks[c], pieces[i].Interval)); fires != cnf.False {
				firings = append(firings, firing{timetable.Hop{Piece: &pieces[i], Component: c}, models.State(state), at.Symbol, fires})
			}
		}
	}
	return firings
}

// apply moves a component on, sends its output and notes its delay.
func (s *side) apply(c models.Component, firings []firing) {
	enter, leave := make([][]cnf.Lit, len(s.states[c])), make([][]cnf.Lit, len(s.states[c]))
	var delayBits [][]cnf.Lit
	for _, option := range firings {
		if option.Rule == timetable.Gap {
			continue
		}
		if option.To != option.from {
			enter[option.To], leave[option.from] = append(enter[option.To], option.fires), append(leave[option.from], option.fires)
		}
		s.transit[option.Next] = append(s.transit[option.Next], option.fires)
		for i, bit := range cnf.Constant(uint64(option.Delay / s.time.unit)) {
			if i == len(delayBits) {
				delayBits = append(delayBits, nil)
			}
			delayBits[i] = append(delayBits[i], s.f.And(bit, option.fires))
		}
	}
	for state, here := range s.states[c] {
		s.states[c][state] = s.f.Or(append(enter[state], s.f.And(here, s.f.Or(leave[state]...).Not()))...)
	}
	s.f.ExactlyOne(slices.DeleteFunc(slices.Clone(s.states[c]), func(l cnf.Lit) bool { return l == cnf.False })...)
	if delayBits != nil {
		delay := make(cnf.Number, len(delayBits))
		for i, ways := range delayBits {
			delay[i] = s.f.Or(ways...)
		}
		s.delays.add(delay)
	}
}

// answered is true if the dialogue has given an external output.
func (s *side) answered() cnf.Lit { return s.f.Or(s.outputs...) }

func (s *side) delay() cnf.Number { return s.delays.since(0) }
