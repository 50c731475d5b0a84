package models

import (
	"errors"
	"fmt"
	"slices"
)

// Component numbers a machine of a [Network], from 0.
type Component int32

// Tester stands for the outside of a network, which receives its external outputs.
const Tester Component = -1

// Port is where a message arrives: an input of a component. If the component is
// [Tester], the symbol indexes [Network.Outputs].
type Port struct {
	Component Component
	Symbol    Symbol
}

// Network is one or more machines that answer each external input with a
// dialogue, one message at a time, until one of them gives an external output.
//
// A message that one machine outputs and another accepts is internal, and the
// rest are external. A Network never changes once built: callers must not write
// to the slices that its methods return.
type Network struct {
	machines []*Machine
	embedded []bool
	inputs   []Port          // the external ones
	external map[string]Port // the same, by name
	internal map[string]Port
	outputs  []string // the external ones
	routes   [][]Port // by sender and output
}

// MaxTicks is the largest guard bound or delay in a network. A million such
// delays, doubled, still add up within 64 bits.
const MaxTicks Ticks = 1_000_000_000_000

// ErrTwoReceivers is wrapped by [NewNetwork] if it cannot tell where a message goes.
var ErrTwoReceivers = errors.New("two machines accept the message")

// NewNetwork wires deterministic machines together by the names of their messages.
// The tester cannot reach the machines named as embedded: their inputs that no
// other machine sends are never applied.
func NewNetwork(machines []*Machine, embedded ...string) (*Network, error) {
	if len(machines) == 0 {
		return nil, errors.New("a network needs at least one machine")
	}
	n := &Network{machines: slices.Clone(machines), embedded: make([]bool, len(machines))}
	for c, m := range machines {
		if first, _ := n.Component(m.Name()); int(first) != c {
			return nil, fmt.Errorf("two components are named %s", Quote(m.Name()))
		}
		if err := checkComponent(m); err != nil {
			return nil, fmt.Errorf("%s: %w", Quote(m.Name()), err)
		}
	}
	for _, name := range embedded {
		c, known := n.Component(name)
		if !known {
			return nil, fmt.Errorf("%s cannot be embedded: no component has that name", Quote(name))
		}
		n.embedded[c] = true
	}
	receivers, err := n.receivers()
	if err != nil {
		return nil, err
	}
	n.wire(receivers)
	return n, nil
}

func checkComponent(m *Machine) error {
	if err := m.CheckDeterministic(); err != nil {
		return err
	}
	return checkTicks(m)
}

func checkTicks(m *Machine) error {
	for _, r := range m.rules {
		if max(r.Delay, r.Guard.Bound()) > MaxTicks {
			return fmt.Errorf("%s has a time beyond the limit of %d", m.Describe(r), MaxTicks)
		}
	}
	return nil
}

// receivers finds the one machine that accepts each message.
func (n *Network) receivers() (map[string]Port, error) {
	receivers := map[string]Port{}
	for c, m := range n.machines {
		for symbol, name := range m.Inputs() {
			port := Port{Component(c), Symbol(symbol)}
			if other, taken := receivers[name]; taken {
				return nil, fmt.Errorf("%w %s: %s, and %s", ErrTwoReceivers, Quote(name), n.describePort(other), n.describePort(port))
			}
			receivers[name] = port
		}
	}
	return receivers, nil
}

func (n *Network) describePort(p Port) string {
	m := n.machines[p.Component]
	if i := slices.IndexFunc(m.rules, func(r Rule) bool { return r.Input == p.Symbol }); i >= 0 {
		return Quote(m.Name()) + " in " + m.Describe(m.rules[i])
	}
	return Quote(m.Name())
}

func (n *Network) wire(receivers map[string]Port) {
	n.internal, n.external = map[string]Port{}, map[string]Port{}
	var outputs numbering[string, Symbol]
	n.routes = make([][]Port, len(n.machines))
	for c, m := range n.machines {
		for _, name := range m.Outputs() {
			port, accepted := receivers[name]
			if accepted && port.Component != Component(c) {
				n.internal[name] = port
			} else {
				port = Port{Tester, outputs.add(name)}
			}
			n.routes[c] = append(n.routes[c], port)
		}
	}
	n.outputs = outputs.values
	for c, m := range n.machines {
		for _, name := range m.Inputs() {
			if _, internal := n.internal[name]; !internal && !n.embedded[c] {
				n.inputs = append(n.inputs, receivers[name])
				n.external[name] = receivers[name]
			}
		}
	}
}

// Machines lists the components, indexed by [Component].
func (n *Network) Machines() []*Machine { return n.machines }

// Machine is one component.
func (n *Network) Machine(c Component) *Machine { return n.machines[c] }

// Component finds a component by its machine's name.
func (n *Network) Component(name string) (Component, bool) {
	c := slices.IndexFunc(n.machines, func(m *Machine) bool { return m.Name() == name })
	return Component(c), c >= 0
}

// Embedded reports whether the tester is kept from reaching a component.
func (n *Network) Embedded(c Component) bool { return n.embedded[c] }

// Inputs lists where the external inputs arrive, by component and symbol.
func (n *Network) Inputs() []Port { return n.inputs }

// Input finds an external input by name.
func (n *Network) Input(name string) (Port, bool) {
	port, known := n.external[name]
	return port, known
}

// Outputs lists the names of the external outputs.
func (n *Network) Outputs() []string { return n.outputs }

// Route is where an output of a component goes.
func (n *Network) Route(sender Component, output Symbol) Port { return n.routes[sender][output] }

// Message is the name of the message that arrives at a port.
func (n *Network) Message(p Port) string {
	if p.Component == Tester {
		return n.outputs[p.Symbol]
	}
	return n.machines[p.Component].Inputs()[p.Symbol]
}

// Timed reports whether any component has a guard or a delay.
func (n *Network) Timed() bool { return slices.ContainsFunc(n.machines, (*Machine).Timed) }

// Bound is the largest finite end of the guard.
func (g Guard) Bound() Ticks {
	if g.High == Infinity {
		return g.Low
	}
	return g.High
}
