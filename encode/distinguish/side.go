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
	unfinished cnf.Lit
}

// firing is a hop that a dialogue may take.
type firing struct {
	timetable.Hop
	from  models.State
	input models.Symbol
	fires cnf.Lit
}

func newSide(f *cnf.Formula, time *timeline, table *timetable.Table) *side {
	s := &side{Table: table, f: f, time: time}
	s.stages, _ = timetable.Stages(table.Network)
	for _, m := range table.Machines() {
		states := slices.Repeat(cnf.Number{cnf.False}, m.StateCount())
		states[m.Initial()[0]] = cnf.True
		s.states, s.clocks = append(s.states, states), append(s.clocks, clock{spoke: cnf.True})
	}
	return s
}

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
	s.delays, s.caughtUp = delays{f: s.f}, make([]int, len(s.clocks))
}

// catchUp adds to a clock the delays that have passed since it was last looked at.
func (s *side) catchUp(c models.Component) {
	if width := s.time.widths[c]; width > 0 {
		passed := s.f.Saturate(s.delays.since(s.caughtUp[c]), width)
		s.clocks[c].whole, s.caughtUp[c] = s.f.Saturate(s.f.Sum(s.clocks[c].whole, passed), width), s.delays.count()
	}
}

// round lets each stage take its turn, if a message can still be in transit.
func (s *side) round() {
	if len(s.transit) == 0 {
		return
	}
	spoke := slices.Repeat([]cnf.Lit{cnf.False}, len(s.states))
	for _, stage := range s.stages {
		spoke[stage.Component] = s.f.Or(spoke[stage.Component], s.turn(stage))
	}
	s.endRound(spoke)
}

// turn lets a component answer the message in transit, and returns whether there was one for it.
func (s *side) turn(stage timetable.Stage) cnf.Lit {
	c, all := stage.Component, &s.firings[len(s.firings)-1]
	first := len(*all)
	var arrivals []cnf.Lit
	for _, input := range stage.Inputs {
		port := models.Port{Component: c, Symbol: input}
		arrives := s.f.Or(s.transit[port]...)
		if delete(s.transit, port); arrives != cnf.False {
			s.catchUp(c)
			arrivals, *all = append(arrivals, arrives), s.fire(*all, port, arrives)
		}
	}
	active := s.f.Or(arrivals...)
	s.apply(c, (*all)[first:])
	if s.time.widths[c] > 0 && active != cnf.False {
		s.time.reset(&s.clocks[c], active)
		s.caughtUp[c] = s.delays.count()
	}
	return active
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

// departs is true if the last dialogue takes a piece that the specification lacks.
func (s *side) departs(spec *side) cnf.Lit {
	var ways []cnf.Lit
	for _, option := range s.firings[len(s.firings)-1] {
		same := func(p timetable.Piece) bool {
			if (p.Rule == timetable.Gap) == (option.Rule == timetable.Gap) {
				p.Rule = option.Rule
			}
			return p == *option.Piece
		}
		c := option.Component
		if int(option.from) >= len(spec.states[c]) || !slices.ContainsFunc(spec.Row(c, option.from).On(option.input), same) {
			ways = append(ways, option.fires)
		}
	}
	return s.f.Or(ways...)
}
