package interop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
)

// Composite is the composite machine of Definition 2.
type Composite struct {
	// Machine has Interop set on each transition that carries an internal message.
	Machine *models.Machine
	// Faults lists the faults of the design, nearest first, up to [MaxFaults] of
	// them. The steps that end in one are no transitions of Machine.
	Faults     []Fault
	FaultCount int

	steps []models.Step // for each transition; nil if the machine came ready
}

// MaxFaults is the most faults that a [Composite] lists, each with a way there.
const MaxFaults = 100

// Fault is a dialogue that the design itself cannot finish: a livelock, or a
// message that its receiver does not accept.
type Fault struct {
	// Outcome is [models.Livelock], or [models.Undefined] for a message not accepted.
	Outcome models.Outcome `json:"outcome"`
	// Message is the last of the dialogue, and finds Receiver in State.
	Message  string `json:"message"`
	Receiver string `json:"receiver"`
	State    string `json:"state"`
	// Steps is a shortest way there; the last step is the faulty one.
	Steps []models.Step `json:"steps"`
}

func checkPlain(m *models.Machine) error {
	if i := slices.IndexFunc(m.Rules(), models.Rule.Timed); i >= 0 {
		return fmt.Errorf("%s is timed, in %s: interoperability suites need plain Mealy machines", models.Quote(m.Name()), m.Describe(m.Rules()[i]))
	}
	return nil
}

// Ready takes a machine whose interoperating transitions are marked already.
func Ready(m *models.Machine) (*Composite, error) {
	if err := checkPlain(m); err != nil {
		return nil, err
	}
	if err := m.CheckDeterministic(); err != nil {
		return nil, fmt.Errorf("%s: %w", models.Quote(m.Name()), err)
	}
	return &Composite{Machine: m}, nil
}

// step is what a tester does and sees on a transition, by its index in Machine.Rules.
func (c *Composite) step(rule int) models.Step {
	if c.steps != nil {
		return c.steps[rule]
	}
	r := &c.Machine.Rules()[rule]
	return models.Step{Input: c.Machine.Inputs()[r.Input], Output: c.Machine.Outputs()[r.Output], ID: r.ID}
}

// Compose builds the reachable part of a network of plain Mealy machines. Its
// transitions are named ti1, ti2, ... if they interoperate, and tl1, tl2, ... if
// they are local. If the context ends, its cause is the error.
func Compose(ctx context.Context, network *models.Network, settings solver.Settings) (*Composite, error) {
	talks := false
	for c, m := range network.Machines() {
		if err := checkPlain(m); err != nil {
			return nil, err
		}
		for output := range m.Outputs() {
			talks = talks || network.Route(models.Component(c), models.Symbol(output)).Component != models.Tester
		}
	}
	if !talks {
		return nil, errors.New("the machines share no message: no output of one is an input of another")
	}
	b := &composer{network: network, faulty: map[faultKey]bool{}}
	b.machine.Name = "composite"
	for _, port := range network.Inputs() {
		b.machine.Input(network.Message(port))
	}
	b.state(network.Start(), arrival{})
	for s := models.State(0); int(s) < len(b.states); s++ {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if s%4096 == 0 {
			settings.Report("composite states", int(s), 0)
		}
		b.expand(s)
	}
	// The transitions were added in the order that Build sorts them into, so steps stays in line.
	var err error
	b.Machine, err = b.machine.Build()
	return &b.Composite, err
}

type composer struct {
	Composite
	network  *models.Network
	machine  models.MachineBuilder
	states   [][]models.State
	arrivals []arrival
	faulty   map[faultKey]bool
	interops int
}

// arrival is the last step of a shortest way to a state.
type arrival struct {
	from models.State
	rule int
}

type faultKey struct {
	outcome        models.Outcome
	message, state string
}

func (b *composer) state(now models.Configuration, via arrival) models.State {
	names := make([]string, len(now.States))
	for c, s := range now.States {
		if names[c] = b.network.Machine(models.Component(c)).StateName(s); strings.ContainsAny(names[c], `,"`) {
			names[c] = strconv.Quote(names[c]) // or two tuples could share a name
		}
	}
	s := b.machine.State("(" + strings.Join(names, ",") + ")")
	if int(s) == len(b.states) {
		b.states, b.arrivals = append(b.states, now.States), append(b.arrivals, via)
	}
	return s
}

func (b *composer) expand(s models.State) {
	from := models.Configuration{States: b.states[s], Clocks: make([]models.Time, len(b.states[s]))}
	for input, port := range b.network.Inputs() {
		if len(b.network.Machine(port.Component).On(from.States[port.Component], port.Symbol)) == 0 {
			continue // the tester does not apply it here
		}
		step, next, _ := b.network.Step(from, b.network.Message(port), models.Time{})
		if step.Outcome != "" {
			b.fault(s, step, next)
			continue
		}
		if len(step.Messages) > 0 {
			b.interops++
			step.ID = "ti" + strconv.Itoa(b.interops)
		} else {
			step.ID = "tl" + strconv.Itoa(len(b.steps)+1-b.interops)
		}
		b.machine.Add(models.Rule{
			From: s, To: b.state(next, arrival{s, len(b.steps)}), Input: models.Symbol(input), Output: b.machine.Output(step.Output),
			Guard: models.Always, ID: step.ID, Interop: len(step.Messages) > 0,
		})
		b.steps = append(b.steps, step)
	}
}

func (b *composer) fault(s models.State, last models.Step, stuck models.Configuration) {
	f := Fault{Outcome: last.Outcome, Message: last.Messages[len(last.Messages)-1], Receiver: last.Receivers[len(last.Receivers)-1]}
	receiver, _ := b.network.Component(f.Receiver) // the name comes from the network
	f.State = b.network.Machine(receiver).StateName(stuck.States[receiver])
	key := faultKey{f.Outcome, f.Message, f.State}
	if b.faulty[key] {
		return
	}
	b.faulty[key] = true
	if b.FaultCount++; b.FaultCount > MaxFaults {
		return
	}
	for f.Steps = []models.Step{last}; s != 0; s = b.arrivals[s].from {
		f.Steps = append(f.Steps, b.steps[b.arrivals[s].rule])
	}
	slices.Reverse(f.Steps)
	b.Faults = append(b.Faults, f)
}
