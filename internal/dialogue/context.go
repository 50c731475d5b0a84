// Package dialogue runs tests on very many mutants of one component. What the
// fault-free context does between two messages to the component is the same for
// all of them, so it is worked out once and remembered.
package dialogue

import (
	"encoding/binary"
	"slices"

	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// Situation numbers a configuration of the network without the component's state:
// the states of the other machines, and all clocks. The initial one is 0.
type Situation int32

// Config is a whole configuration.
type Config struct {
	Situation Situation
	State     models.State
}

// Hop is what the context does until it needs the component or ends the step.
type Hop struct {
	Kind HopKind
	// Symbol is the component's input, or the external output.
	Symbol    models.Symbol
	Situation Situation
	Delay     models.Ticks
	// Clock is the component's, when the input arrives.
	Clock timetable.Position
}

// HopKind is how a hop ends.
type HopKind uint8

// The ends of a hop.
const (
	Stuck   HopKind = iota // in a livelock, or with no transition
	Calls                  // with a message to the component
	Outputs                // with an external output
)

// Context is a network seen from one component. It serves one goroutine.
type Context struct {
	network   *models.Network
	component models.Component
	tables    []*Table
	ceilings  []models.Ticks

	fractions  fractions
	stimuli    []stimulus
	stimulusOf map[stimulus]Stimulus
	situations [][]slot
	numbers    map[string]Situation
	applied    map[uint64]Hop
	replied    map[replyKey]Hop
}

// slot is one machine's part of a situation.
type slot struct {
	state models.State
	clock clock
}

// Stimulus numbers an external input together with the wait before it.
type Stimulus int32

type stimulus struct {
	port models.Port
	wait clock
}

type replyKey struct {
	situation Situation
	output    models.Symbol
	delay     models.Ticks
}

// NewContext prepares for mutants whose outputs and guards are those of the
// component's machine in this network, give or take one tick.
func NewContext(n *models.Network, c models.Component) *Context {
	x := &Context{
		network: n, component: c, ceilings: Ceilings(n), fractions: newFractions(),
		stimulusOf: map[stimulus]Stimulus{}, numbers: map[string]Situation{},
		applied: map[uint64]Hop{}, replied: map[replyKey]Hop{},
	}
	if x.ceilings[c] >= 0 {
		x.ceilings[c]++
	}
	start := make([]slot, len(n.Machines()))
	for i, m := range n.Machines() {
		x.tables = append(x.tables, NewTable(m))
		start[i].state = m.Initial()[0]
	}
	x.number(start)
	return x
}

// Start is the initial configuration.
func (x *Context) Start() Config { return Config{0, x.network.Machine(x.component).Initial()[0]} }

func (x *Context) number(slots []slot) Situation {
	var key []byte
	for _, s := range slots {
		key = binary.AppendUvarint(key, uint64(s.state))
		key = binary.AppendUvarint(key, uint64(s.clock.whole))
		key = binary.AppendUvarint(key, uint64(s.clock.fraction))
	}
	number, known := x.numbers[string(key)]
	if !known {
		number = Situation(len(x.situations))
		x.numbers[string(key)], x.situations = number, append(x.situations, slots)
	}
	return number
}

// Apply starts a step.
func (x *Context) Apply(from Situation, s Stimulus) Hop {
	key := uint64(from)<<32 | uint64(s)
	hop, known := x.applied[key]
	if !known {
		slots := slices.Clone(x.situations[from])
		x.advance(slots, x.stimuli[s].wait)
		hop = x.deliver(slots, x.stimuli[s].port, 0)
		x.applied[key] = hop
	}
	return hop
}

// Reply goes on with a step once the component has given an output after a delay.
func (x *Context) Reply(from Situation, output models.Symbol, delay models.Ticks) Hop {
	key := replyKey{from, output, delay}
	hop, known := x.replied[key]
	if !known {
		slots := slices.Clone(x.situations[from])
		x.advance(slots, clock{whole: delay})
		slots[x.component].clock = clock{}
		hop = x.deliver(slots, x.network.Route(x.component, output), delay)
		x.replied[key] = hop
	}
	return hop
}

// advance lets time pass. All clocks beyond their machine's guards are alike.
func (x *Context) advance(slots []slot, by clock) {
	for c := range slots {
		if slots[c].clock = x.fractions.add(slots[c].clock, by); slots[c].clock.whole > x.ceilings[c] {
			slots[c].clock = clock{whole: x.ceilings[c] + 1}
		}
	}
}

func (x *Context) deliver(slots []slot, port models.Port, delay models.Ticks) Hop {
	var fired []models.Firing
	for c := port.Component; c != models.Tester && c != x.component; c = port.Component {
		i := x.tables[c].Find(slots[c].state, port.Symbol, slots[c].clock.position())
		if fired = append(fired, models.Firing{Component: c, Rule: i}); i == timetable.Gap || Repeats(fired) {
			return Hop{Kind: Stuck}
		}
		rule := x.tables[c].Rules[i]
		x.advance(slots, clock{whole: rule.Delay})
		slots[c], delay, port = slot{state: rule.To}, delay+rule.Delay, x.network.Route(c, rule.Output)
	}
	hop := Hop{Calls, port.Symbol, x.number(slots), delay, slots[x.component].clock.position()}
	if port.Component == models.Tester {
		hop.Kind = Outputs
	}
	return hop
}
