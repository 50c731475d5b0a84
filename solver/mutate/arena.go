package mutate

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/keyhole/keyhole/internal/dialogue"
	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/internal/zone"
)

// arena is the product of the specification with a network that has a hole where
// the component is. It grows as searches need it, and serves all mutants at once:
// a search only has to supply what its mutant does in the hole.
type arena struct {
	ctx       context.Context
	table     *timetable.Table // of the specification
	mutants   *models.Network  // routes every output that a mutant may have
	component models.Component
	ticks     bool
	ceilings  []models.Ticks
	start     *scene
	places    map[string]*place
	calls     map[string]*scene
	scenes    int32
	size      int // about the bytes held
}

// The two sides of the product.
const (
	specSide = iota
	mutantSide
)

// moment is where both networks are, but for the state of the mutant.
type moment struct {
	slots [2][]slot
	// zone holds the values of the clocks when the step's input is applied.
	zone    zone.Zone
	clocks  int
	origin  int32 // the scene at which the step began
	elapsed models.Ticks
	// output and delay are the specification's, which runs first.
	output models.Symbol
	delay  models.Ticks
}

type slot struct {
	state models.State
	clock zone.Clock   // zone.Zero if it does not matter in this state
	spoke models.Ticks // when in this step the machine last output, or timetable.Idle
}

// scene is a moment between two steps, or one at which the mutant gets a message.
type scene struct {
	moment
	id int32

	place *place // nil within a step
	moves []edge

	input   models.Symbol
	answers []answer
}

// place groups the scenes between steps that differ only in their zones.
type place struct {
	id      int32
	largest []models.Ticks // by clock, the largest bound that it meets
	scenes  []*scene
}

// edge leads to the next scene, or to nil if the mutant looks wrong. It has the
// input, and the transitions taken on the way.
type edge struct {
	timetable.Move
	to *scene
}

// answer remembers what comes of one thing that the mutant may do.
type answer struct {
	timetable.Piece
	edges []edge
}

func newArena(ctx context.Context, spec, mutants *models.Network, c models.Component, time models.TimeDomain) *arena {
	a := &arena{
		ctx: ctx, table: timetable.New(spec, time), mutants: mutants, component: c, ticks: time == models.TickTime,
		ceilings: dialogue.Ceilings(mutants), places: map[string]*place{}, calls: map[string]*scene{},
	}
	start := moment{zone: zone.Origin()}
	for side := range start.slots {
		for _, state := range spec.Start().States {
			start.slots[side] = append(start.slots[side], slot{state: state})
		}
	}
	start.slots[mutantSide][c].state = 0
	a.start = a.rest(start)
	return a
}

// moves lists the ways in which a step can begin.
func (a *arena) moves(s *scene) []edge {
	if s.moves == nil {
		s.moves = []edge{}
		for _, input := range a.table.Inputs() {
			a.deliver(s.moment, specSide, input, timetable.Move{Input: input}, &s.moves)
		}
	}
	return s.moves
}

// answer lists the ways in which a step goes on if the mutant takes a transition
// while its clock is in an interval. With no transition, the step ends there.
func (a *arena) answer(s *scene, within timetable.Interval, rule *models.Rule) []edge {
	piece := timetable.Piece{Interval: within, Rule: timetable.Gap}
	if rule != nil {
		piece.Rule, piece.Delay, piece.Next = 0, rule.Delay, a.mutants.Route(a.component, rule.Output)
	}
	for i := range s.answers {
		if s.answers[i].Piece == piece {
			return s.answers[i].edges
		}
	}
	var edges []edge
	taken := piece
	if a.ticks {
		taken.Interval = within.Whole()
	}
	a.take(s.moment, mutantSide, timetable.Hop{Piece: &taken, Component: a.component}, timetable.Move{}, &edges)
	s.answers = append(s.answers, answer{piece, edges})
	return edges
}

// deliver follows a message on one side, and adds an edge for each way it may go.
func (a *arena) deliver(m moment, side int, to models.Port, move timetable.Move, edges *[]edge) {
	switch external := to.Component == models.Tester; {
	case external && side == specSide:
		m.output, m.delay, m.elapsed = to.Symbol, m.elapsed, 0
		a.deliver(m, mutantSide, move.Input, move, edges)
	case side == mutantSide && (m.elapsed > m.delay || external && (to.Symbol != m.output || m.elapsed != m.delay)):
		a.link(edges, move, nil)
	case external:
		a.link(edges, move, a.rest(m))
	case side == mutantSide && to.Component == a.component:
		a.link(edges, move, a.call(m, to.Symbol))
	case a.ctx.Err() == nil:
		pieces := a.table.Row(to.Component, m.slots[side][to.Component].state).On(to.Symbol)
		for i := range pieces {
			a.take(m, side, timetable.Hop{Piece: &pieces[i], Component: to.Component}, move, edges)
		}
	}
}

func (a *arena) link(edges *[]edge, move timetable.Move, to *scene) {
	*edges = append(*edges, edge{move, to})
	a.size += 200 + 16*(len(move.Hops[specSide])+len(move.Hops[mutantSide]))
}

// take fires one transition, if its guard can hold.
func (a *arena) take(m moment, side int, hop timetable.Hop, move timetable.Move, edges *[]edge) {
	if !m.narrow(m.slots[side][hop.Component], hop.Interval) {
		return
	}
	move.Hops[side] = append(slices.Clip(move.Hops[side]), hop)
	if hop.Rule == timetable.Gap || dialogue.Repeats(move.Hops[side]) {
		if side == mutantSide {
			a.link(edges, move, nil)
		}
		return
	}
	m.elapsed += hop.Delay
	m.slots[side] = slices.Clone(m.slots[side])
	m.slots[side][hop.Component] = slot{state: hop.To, spoke: timetable.Idle}
	if a.ceilings[hop.Component] >= 0 {
		m.slots[side][hop.Component].spoke = m.elapsed
	}
	a.deliver(m, side, hop.Next, move, edges)
}

// narrow keeps the part of the zone in which a machine's clock is now in an
// interval, and reports whether there is any.
func (m *moment) narrow(s slot, guard timetable.Interval) bool {
	switch {
	case s.spoke != timetable.Idle:
		return guard.Has(timetable.At(m.elapsed - s.spoke))
	case s.clock == zone.Zero:
		return true
	}
	possible := m.zone.Range(s.clock)
	part := guard.Shift(-m.elapsed).Meet(possible)
	if !part.Empty() && part != possible {
		var narrowed zone.Zone
		narrowed.Narrow(&m.zone, s.clock, part)
		m.zone = narrowed
	}
	return !part.Empty()
}

// rest gives the scene after a step. A machine keeps a clock only in a state with
// guards, and clocks that are sure to be equal are one.
func (a *arena) rest(m moment) *scene {
	var sources []zone.Source
	next, largest := moment{}, []models.Ticks{0}
	for side, slots := range m.slots {
		next.slots[side] = make([]slot, len(slots))
		for c, s := range slots {
			next.slots[side][c] = slot{state: s.state, spoke: timetable.Idle}
			horizon := a.horizon(side, models.Component(c), s.state)
			if horizon == 0 {
				continue
			}
			source := zone.Source{Clock: s.clock, Offset: m.delay}
			if s.spoke != timetable.Idle {
				source = zone.Source{Clock: zone.Zero, Offset: m.delay - s.spoke}
			}
			clock := slices.Index(sources, source) + 1
			if clock == 0 {
				sources, largest, clock = append(sources, source), append(largest, 0), len(largest)
			}
			next.slots[side][c].clock, largest[clock] = zone.Clock(clock), max(largest[clock], horizon.Floor())
		}
	}
	next.clocks = len(sources)
	next.zone.Advance(&m.zone, sources)
	key := next.key()
	p := a.places[string(key)]
	if p == nil {
		p = &place{id: int32(len(a.places)), largest: largest}
		a.places[string(key)] = p
	}
	for _, s := range p.scenes {
		if s.zone.Covers(&next.zone, largest) && next.zone.Covers(&s.zone, largest) {
			return s
		}
	}
	s := a.newScene(next)
	if s.place, p.scenes = p, append(p.scenes, s); s.clocks > 0 {
		s.origin = s.id
	}
	return s
}

// horizon is the position from which a clock no longer matters. That of the mutant
// allows for a guard that moves by a tick, and for rounding to ticks.
func (a *arena) horizon(side int, c models.Component, s models.State) timetable.Position {
	switch {
	case side == specSide || c != a.component:
		return a.table.Row(c, s).Horizon
	case a.ceilings[c] < 0:
		return 0
	}
	return timetable.At(a.ceilings[c] + 2)
}

// call gives the scene in which the mutant gets a message. Its zone is the step's
// first one cut to a box, so the origin and the clocks' ranges identify it.
func (a *arena) call(m moment, input models.Symbol) *scene {
	key := appendNumbers(m.key(), int64(m.origin), int64(m.elapsed), int64(m.output), int64(m.delay), int64(input))
	for clock := range zone.Clock(m.clocks) {
		values := m.zone.Range(clock + 1)
		key = appendNumbers(key, int64(values.Low), int64(values.High))
	}
	s := a.calls[string(key)]
	if s == nil {
		s = a.newScene(m)
		s.input, a.calls[string(key)] = input, s
	}
	return s
}

func (a *arena) newScene(m moment) *scene {
	a.scenes++
	a.size += 300 + 40*len(m.slots[specSide]) + m.zone.Bytes()
	return &scene{moment: m, id: a.scenes}
}

func (m *moment) key() []byte {
	key := make([]byte, 0, 32+6*len(m.slots[specSide]))
	for _, slots := range m.slots {
		for _, s := range slots {
			key = appendNumbers(key, int64(s.state), int64(s.clock), int64(s.spoke))
		}
	}
	return key
}

func appendNumbers(key []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		key = binary.AppendVarint(key, n)
	}
	return key
}
