package suite

import (
	"context"
	"slices"
)

// reset stands in a circuit for the end of a test.
const reset symbol = -1

// postman makes a transition tour as an Euler circuit. It repeats transitions
// until no state is left more often than it is entered, and resets the rest.
type postman struct {
	machine *table
	passes  []int32 // how often the tour takes each transition
	surplus []int32 // how much more often it enters each state than it leaves
	symbols int64
}

func tour(ctx context.Context, m *table, limit int64) ([]word, error) {
	p := &postman{machine: m, passes: make([]int32, len(m.next)), surplus: make([]int32, m.size())}
	ways := newTransfers(m)
	for i, to := range m.next {
		if to != nowhere {
			p.pass(i)
			ways.allow(i)
		}
	}
	var way word
	var repaired, missing int
	for _, surplus := range p.surplus[1:] {
		missing -= int(min(surplus, 0))
	}
	if p.symbols > limit {
		return nil, &SizeError{Estimate: float64(p.symbols), Limit: limit}
	}
	for s := state(1); int(s) < m.size(); s++ {
		for ; p.surplus[s] < 0 && p.symbols <= limit; repaired++ {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			from, _ := ways.nearest(s, func(r state) bool { return p.surplus[r] > 0 })
			if from == nowhere {
				from, way = 0, m.appendAccess(way[:0], s)
			} else {
				way = ways.appendWay(way[:0], from)
			}
			for _, x := range way {
				from = p.pass(m.at(from, x))
			}
		}
		if p.symbols > limit {
			return nil, overrun(p.symbols, limit, float64(repaired), float64(missing))
		}
	}
	return cutAtResets(p.circuit()), nil
}

func (p *postman) pass(transition int) state {
	from, _ := p.machine.transition(transition)
	to := p.machine.next[transition]
	p.passes[transition]++
	p.surplus[from]--
	p.surplus[to]++
	p.symbols++
	return to
}

// circuit is Hierholzer's algorithm, from the initial state.
func (p *postman) circuit() (circuit word) {
	m := p.machine
	tried := make([]symbol, m.size())
	states, inputs := []state{0}, word{}
	for {
		s := states[len(states)-1]
		for int(tried[s]) < m.inputs && p.passes[m.at(s, tried[s])] == 0 {
			tried[s]++
		}
		switch x := tried[s]; {
		case int(x) < m.inputs:
			p.passes[m.at(s, x)]--
			states, inputs = append(states, m.next[m.at(s, x)]), append(inputs, x)
		case s != 0 && p.surplus[s] > 0:
			p.surplus[s]--
			states, inputs = append(states, 0), append(inputs, reset)
		case len(inputs) == 0:
			slices.Reverse(circuit)
			return circuit
		default:
			circuit = append(circuit, inputs[len(inputs)-1])
			states, inputs = states[:len(states)-1], inputs[:len(inputs)-1]
		}
	}
}

// cutAtResets makes tests. The last stretch returns to the initial state with no
// reset, so it is joined to the first.
func cutAtResets(circuit word) (tests []word) {
	for end := slices.Index(circuit, reset); end >= 0; end = slices.Index(circuit, reset) {
		tests, circuit = append(tests, circuit[:end:end]), circuit[end+1:]
	}
	switch {
	case len(tests) > 0:
		tests[0] = append(circuit, tests[0]...)
	case len(circuit) > 0:
		tests = []word{circuit}
	}
	return tests
}
