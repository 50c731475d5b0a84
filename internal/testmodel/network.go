package testmodel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/models"
)

// NetworkShape describes a family of random networks.
type NetworkShape struct {
	Machines, MaxStates int
	MaxBound, MaxDelay  models.Ticks // both 0 for plain Mealy machines
	Partial             bool         // whether some transitions are missing
}

// Machine draws a deterministic machine with these alphabets.
func Machine(r *rand.Rand, name string, shape NetworkShape, inputs, outputs []string) *models.Machine {
	b := models.MachineBuilder{Name: name}
	size := 1 + r.IntN(shape.MaxStates)
	state := func(s int) string { return "s" + strconv.Itoa(s) }
	for s := range size {
		b.State(state(s))
	}
	for s := range size {
		for _, input := range inputs {
			for _, guard := range partition(r, shape.MaxBound) {
				if !shape.Partial || r.IntN(10) > 0 {
					delay := models.Ticks(r.Int64N(int64(shape.MaxDelay)+1) * r.Int64N(2))
					b.TimedEdge(state(s), input, guard, outputs[r.IntN(len(outputs))], delay, state(r.IntN(size)))
				}
			}
		}
	}
	return Must(b.Build())
}

// partition cuts [0,inf) at random, before or after some whole numbers up to the bound.
func partition(r *rand.Rand, bound models.Ticks) []models.Guard {
	var guards []models.Guard
	rest := models.Always
	for at := models.Ticks(0); bound > 0 && at <= bound; at++ {
		for _, after := range []bool{false, true} {
			if (at > 0 || after) && r.Int64N(int64(bound)+2) == 0 {
				guards = append(guards, models.Guard{Low: rest.Low, LowOpen: rest.LowOpen, High: at, HighClosed: after})
				rest.Low, rest.LowOpen = at, after
			}
		}
	}
	return append(guards, rest)
}

// Network draws machines m0, m1, ... that send each other messages, and may
// livelock. The tester reaches m0 and, now and then, another.
func Network(r *rand.Rand, shape NetworkShape) *models.Network {
	var machines []*models.Machine
	var embedded []string
	mail := func(c int) []string { return []string{fmt.Sprintf("u%d", c), fmt.Sprintf("v%d", c)} }
	for c := range shape.Machines {
		name, inputs, outputs := fmt.Sprintf("m%d", c), mail(c), []string{"x"}
		for other := range shape.Machines {
			if other != c {
				outputs = append(outputs, mail(other)...)
			}
		}
		switch {
		case c == 0 && shape.Machines > 1:
			inputs, outputs = append(inputs, "a"), append(outputs, "x", "y")
		case c == 0:
			outputs = append(outputs, "y")
		case r.IntN(4) == 0:
			inputs = append(inputs, fmt.Sprintf("b%d", c))
		default:
			embedded = append(embedded, name)
		}
		machines = append(machines, Machine(r, name, shape, inputs, outputs))
	}
	return Must(models.NewNetwork(machines, embedded...))
}

// Mutant changes the target, output or delay of one transition, or drops it. Now
// and then the change is none.
func Mutant(r *rand.Rand, m *models.Machine) *models.Machine {
	b, rules := m.Blank(), slices.Clone(m.Rules())
	if len(rules) > 0 {
		i := r.IntN(len(rules))
		switch kind := r.IntN(10); {
		case kind < 6:
			rules[i].To = models.State(r.IntN(m.StateCount()))
		case kind < 8:
			rules[i].Output = models.Symbol(r.IntN(len(m.Outputs())))
		case kind < 9 && m.Timed():
			rules[i].Delay++
		default:
			rules = slices.Delete(rules, i, i+1)
		}
	}
	for _, rule := range rules {
		b.Add(rule)
	}
	return Must(b.Build())
}

// ParseMachine builds a machine from transitions "from input/output to [guard
// [delay]]" separated by semicolons. The first state is initial.
func ParseMachine(name, text string) *models.Machine {
	b := models.MachineBuilder{Name: name}
	for edge := range strings.SplitSeq(text, ";") {
		parts := strings.Fields(edge)
		parts = append(parts, []string{"[0,inf)", "0"}[len(parts)-3:]...)
		input, output, _ := strings.Cut(parts[1], "/")
		low, high, _ := strings.Cut(strings.Trim(parts[3], "[]()"), ",")
		guard := models.Guard{Low: ticks(low), High: ticks(high), LowOpen: parts[3][0] == '(', HighClosed: strings.HasSuffix(parts[3], "]")}
		b.TimedEdge(parts[0], input, guard, output, ticks(parts[4]), parts[2])
	}
	return Must(b.Build())
}

// ParseNetwork wires machines m0, m1, ..., each written for [ParseMachine].
func ParseNetwork(texts ...string) *models.Network {
	var machines []*models.Machine
	for c, text := range texts {
		machines = append(machines, ParseMachine(fmt.Sprintf("m%d", c), text))
	}
	return Must(models.NewNetwork(machines))
}

// DumpNetwork writes each machine on a line, as [ParseMachine] reads it.
func DumpNetwork(n *models.Network) string {
	var text strings.Builder
	for c, m := range n.Machines() {
		fmt.Fprintf(&text, "%s (embedded: %v):", m.Name(), n.Embedded(models.Component(c)))
		for _, r := range m.Rules() {
			fmt.Fprintf(&text, " %s %s/%s %s %v %d;", m.StateName(r.From), m.Inputs()[r.Input], m.Outputs()[r.Output], m.StateName(r.To), r.Guard, r.Delay)
		}
		text.WriteString("\n")
	}
	return text.String()
}

func ticks(text string) models.Ticks {
	if text == "inf" {
		return models.Infinity
	}
	return models.Ticks(Must(strconv.ParseInt(text, 10, 64)))
}
