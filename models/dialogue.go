package models

import "slices"

// TimeDomain says which waits a tester may use. Untimed networks do not depend on it.
type TimeDomain string

// The time domains. Each question says what it makes of the zero value.
const (
	DenseTime TimeDomain = "dense" // any rational wait
	TickTime  TimeDomain = "ticks" // whole waits only
)

// Configuration is the state of a network between two steps: each component's
// state, and its clock, which is the time since its own last output.
type Configuration struct {
	States []State
	Clocks []Time
}

// Firing is a transition that a component takes; Rule indexes its [Machine.Rules].
type Firing struct {
	Component Component
	Rule      int
}

// Start is the initial configuration.
func (n *Network) Start() Configuration {
	start := Configuration{make([]State, len(n.machines)), make([]Time, len(n.machines))}
	for c, m := range n.machines {
		start.States[c] = m.initial[0]
	}
	return start
}

func (c Configuration) clone() Configuration {
	return Configuration{slices.Clone(c.States), slices.Clone(c.Clocks)}
}

func (c Configuration) advance(by Time) {
	for i, clock := range c.Clocks {
		c.Clocks[i] = clock.Add(by)
	}
}

// Step waits, applies an external input and follows the dialogue to its end. It
// returns what happens, the next configuration and the transitions taken, in
// order. After a livelock or an undefined step that configuration means nothing.
// A name that is not an external input is undefined.
func (n *Network) Step(from Configuration, input string, wait Time) (Step, Configuration, []Firing) {
	step, now := Step{Input: input, Wait: wait, Outcome: Undefined}, from.clone()
	port, known := n.external[input]
	if !known {
		return step, now, nil
	}
	if len(n.machines) > 1 {
		step.Side = n.machines[port.Component].name
	}
	now.advance(wait)
	var fired []Firing
	var delay Ticks
	var loop loopFinder
	for {
		c, m := port.Component, n.machines[port.Component]
		start, end := m.Span(now.States[c], port.Symbol)
		i := slices.IndexFunc(m.rules[start:end], func(r Rule) bool { return r.Guard.Contains(now.Clocks[c]) })
		if i < 0 {
			return step, now, fired
		}
		rule := m.rules[start+i]
		fired = append(fired, Firing{c, start + i})
		if rule.Delay != 0 {
			delay += rule.Delay
			now.advance(rule.Delay.Time())
		}
		now.States[c], now.Clocks[c] = rule.To, Time{}
		if port = n.routes[c][rule.Output]; port.Component == Tester {
			step.Output, step.Delay, step.Outcome = n.Message(port), delay, ""
			if len(n.machines) == 1 {
				step.ID = rule.ID
			}
			return step, now, fired
		}
		step.Messages = append(step.Messages, n.Message(port))
		step.Receivers = append(step.Receivers, n.machines[port.Component].name)
		if loop.closed(port, now, fired) {
			step.Outcome = Livelock
			return step, now, fired
		}
	}
}

// loopFinder finds an endless dialogue by Brent's method: it compares each moment
// with the last one whose number was a power of two.
type loopFinder struct {
	port   Port
	moment Configuration
	length int
}

// closed reports whether the dialogue must now repeat itself. Components that
// took no part since the saved moment never will, so their clocks may differ.
func (l *loopFinder) closed(port Port, now Configuration, fired []Firing) bool {
	if l.length > 0 && port == l.port && slices.Equal(now.States, l.moment.States) {
		moved := func(f Firing) bool { return now.Clocks[f.Component].Cmp(l.moment.Clocks[f.Component]) != 0 }
		if !slices.ContainsFunc(fired[l.length:], moved) {
			return true
		}
	}
	if len(fired) >= 2*l.length {
		*l = loopFinder{port, now.clone(), len(fired)}
	}
	return false
}

// Run applies the inputs of the steps, each after its wait, from the initial
// configuration. It stops after a step that livelocks or is undefined.
func (n *Network) Run(inputs []Step) []Step {
	steps, now := make([]Step, 0, len(inputs)), n.Start()
	for _, input := range inputs {
		var step Step
		step, now, _ = n.Step(now, input.Input, input.Wait)
		if steps = append(steps, step); step.Outcome != "" {
			break
		}
	}
	return steps
}

// LooksLike reports whether a tester observes the same in both steps.
func (s Step) LooksLike(other Step) bool {
	return s.Outcome == other.Outcome && s.Output == other.Output && s.Delay == other.Delay
}

// FirstDifference is the index of the first step that the network defines and at
// which the mutant looks different, or -1 if the inputs do not distinguish them.
func (n *Network) FirstDifference(mutant *Network, inputs []Step) int {
	here, there := n.Start(), mutant.Start()
	for i, input := range inputs {
		var expected, observed Step
		if expected, here, _ = n.Step(here, input.Input, input.Wait); expected.Outcome != "" {
			break
		}
		if observed, there, _ = mutant.Step(there, input.Input, input.Wait); !expected.LooksLike(observed) {
			return i
		}
	}
	return -1
}
