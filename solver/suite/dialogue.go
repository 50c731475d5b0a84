package suite

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// A test, together with the components that are known to be correct, is a player
// that calls the component under test and acts on its replies. This file works
// out what such a player does for any reply at all.

// halves is an exact time in half ticks; a suite's waits need nothing finer.
type halves = timetable.Position

// call is what the component under test can see of an input.
type call struct {
	input symbol
	clock halves
}

// reply is its answer.
type reply struct {
	output symbol
	delay  models.Ticks
}

// script is the rest of a test: one step, and an index of the script after it.
type script struct {
	wait          halves
	input, output models.Port
	delay         models.Ticks
	rest          scriptID
}

type scriptID int32

const scriptEnd scriptID = -1

// moment is a player that waits for a reply. Equal players share one momentID.
type moment struct {
	states []state
	clocks []halves
	script scriptID
	left   models.Ticks // of the delay that the step in hand expects
	call   call
}

// momentID is an index into [players.moments], or one of the ends of a test.
type momentID int32

const (
	passed momentID = -1 - iota
	failed
	undecided // the correct components talked among themselves for too long
)

type move struct {
	from  momentID
	reply reply
}

// players holds the moments of all tests against one component.
type players struct {
	network   *models.Network
	component models.Component
	horizons  []halves // past which each correct component's clock makes no difference
	outputs   map[string]models.Port
	patience  int // the most messages in a row that play follows within a step

	scripts   []script
	scriptIDs map[script]scriptID
	moments   []moment
	momentIDs map[string]momentID
	moves     map[move]momentID
	key       []byte
}

func newPlayers(n *models.Network, c models.Component) *players {
	p := &players{
		network: n, component: c, patience: math.MaxInt, horizons: make([]halves, len(n.Machines())), outputs: map[string]models.Port{},
		scriptIDs: map[script]scriptID{}, momentIDs: map[string]momentID{}, moves: map[move]momentID{},
	}
	for k, m := range n.Machines() {
		if timetable.Guarded(m) {
			p.horizons[k] = timetable.At(m.GuardBound()) + 1
		}
	}
	// A mutant may have any guards.
	p.horizons[c] = timetable.Forever
	for output, name := range n.Outputs() {
		p.outputs[name] = models.Port{Component: models.Tester, Symbol: symbol(output)}
	}
	return p
}

// start plays a test up to its first call.
func (p *players) start(steps []models.Step) momentID {
	m := moment{states: p.network.Start().States, clocks: make([]halves, len(p.horizons)), script: scriptEnd}
	for _, step := range slices.Backward(steps) {
		s := script{output: p.outputs[step.Output], delay: step.Delay, rest: m.script}
		s.input, _ = p.network.Input(step.Input)
		if !step.Wait.IsZero() {
			s.wait = halves(step.Wait.Add(step.Wait).Rat().Num().Int64())
		}
		id, known := p.scriptIDs[s]
		if !known {
			id = scriptID(len(p.scripts))
			p.scripts, p.scriptIDs[s] = append(p.scripts, s), id
		}
		m.script = id
	}
	return p.play(m, p.beginStep(&m))
}

// answer gives a reply, and plays on to the next call or the end.
func (p *players) answer(from momentID, r reply) momentID {
	m := p.moments[from]
	if r.delay > m.left {
		return failed
	}
	to, known := p.moves[move{from, r}]
	if !known {
		m.states, m.clocks = slices.Clone(m.states), slices.Clone(m.clocks)
		port := p.speak(&m, p.component, r)
		to = p.play(m, port)
		p.moves[move{from, r}] = to
	}
	return to
}

func (p *players) beginStep(m *moment) models.Port {
	s := p.scripts[m.script]
	m.left = s.delay
	p.elapse(m, s.wait)
	return s.input
}

func (p *players) speak(m *moment, speaker models.Component, r reply) models.Port {
	p.elapse(m, timetable.At(r.delay))
	m.left, m.clocks[speaker] = m.left-r.delay, 0
	return p.network.Route(speaker, r.output)
}

func (p *players) elapse(m *moment, time halves) {
	for k := range m.clocks {
		m.clocks[k] += min(time, p.horizons[k]-m.clocks[k])
	}
}

// play delivers a message, and lets the tester and the correct components go on.
func (p *players) play(m moment, port models.Port) momentID {
	for hops := 0; m.left >= 0; hops++ {
		if hops > p.patience {
			return undecided
		}
		switch port.Component {
		case p.component:
			m.call = call{port.Symbol, m.clocks[p.component]}
			return p.intern(m)
		case models.Tester:
			s := p.scripts[m.script]
			if port != s.output || m.left != 0 {
				return failed
			}
			if m.script = s.rest; m.script == scriptEnd {
				return passed
			}
			port, hops = p.beginStep(&m), 0
		default:
			rule, defined := ruleAt(p.network.Machine(port.Component), m.states[port.Component], call{port.Symbol, m.clocks[port.Component]})
			if !defined {
				return failed
			}
			m.states[port.Component] = rule.To
			port = p.speak(&m, port.Component, reply{rule.Output, rule.Delay})
		}
	}
	return failed
}

func ruleAt(m *models.Machine, s state, c call) (models.Rule, bool) {
	for _, r := range m.On(s, c.input) {
		if timetable.IntervalOf(r.Guard).Has(c.clock) {
			return r, true
		}
	}
	return models.Rule{}, false
}

func (p *players) intern(m moment) momentID {
	p.key = p.key[:0]
	for _, number := range []int64{int64(m.script), int64(m.left), int64(m.call.input)} {
		p.key = binary.AppendVarint(p.key, number)
	}
	for k, s := range m.states {
		p.key = binary.AppendVarint(binary.AppendVarint(p.key, int64(s)), int64(m.clocks[k]))
	}
	id, known := p.momentIDs[string(p.key)]
	if !known {
		id = momentID(len(p.moments))
		p.moments, p.momentIDs[string(p.key)] = append(p.moments, m), id
	}
	return id
}
