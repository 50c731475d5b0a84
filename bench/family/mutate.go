package family

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/keyhole/keyhole/models"
)

func init() {
	mutate := func(name, description string, least, usual, most int, build func(int, *rand.Rand) Instance) {
		register(Family{Name: name, Question: "mutate", Description: description, MinSize: least, DefaultSize: usual, MaxSize: most, build: build})
	}
	mutate("faults", "all single faults of a random machine with N states and 12 inputs", 2, 55, 400, func(n int, r *rand.Rand) Instance {
		return mutationInstance(nil, randomComponent(n, 12, r), nil)
	})
	mutate("faults-masked", "the same behind a context that hides the outputs of half the inputs", 2, 30, 400, func(n int, r *rand.Rand) Instance {
		component := randomComponent(n, 12, r)
		return mutationInstance(maskingContext(component, r), component, nil)
	})
	mutate("domain", "N states and 12 inputs; each transition has another target and another output", 2, 60, 2000, func(n int, r *rand.Rand) Instance {
		component := randomComponent(n, 12, r)
		return mutationInstance(nil, component, sparseDomain(component, 2, r))
	})
	mutate("domain-masked", "the same behind a context that hides the outputs of half the inputs", 2, 60, 2000, func(n int, r *rand.Rand) Instance {
		component := randomComponent(n, 12, r)
		return mutationInstance(maskingContext(component, r), component, sparseDomain(component, 2, r))
	})
	mutate("domain-targets", "N states and 12 inputs; each transition has four other targets", 5, 60, 2000, func(n int, r *rand.Rand) Instance {
		component := randomComponent(n, 12, r)
		return mutationInstance(nil, component, sparseDomain(component, 5, r))
	})
	mutate("domain-chaos", "every machine with N states, 8 inputs and 3 outputs, renamed copies included", 2, 30, 200, func(n int, r *rand.Rand) Instance {
		component := randomComponent(n, 8, r)
		return mutationInstance(nil, component, chaosDomain(component, 0))
	})
	mutate("domain-extra", "every machine with N+1 states, 4 inputs and 3 outputs, where N would do", 2, 10, 200, func(n int, r *rand.Rand) Instance {
		component := randomComponent(n, 4, r)
		return mutationInstance(nil, component, chaosDomain(component, 1))
	})
	mutate("domain-spare", "30 states and 8 inputs; N states are spare copies with faults of their own", 1, 4, 14, spareStates)
	mutate("domain-small", "N states and 12 inputs, but only 16 transitions have another target", 2, 500, 20_000, smallDomain)
	mutate("domain-timed", "a timed component of 8 states behind a timed context; N multiplies every time", 1, 1, 1_000_000_000, timedDomain)
}

func mutationInstance(context, component, domain *models.Machine) Instance {
	instance := Instance{Files: []File{{Name: "component.dot", Machine: component}}, Args: []string{"mutate", "component.dot"}}
	if context != nil {
		instance.Files = append(instance.Files, File{Name: "context.dot", Machine: context})
		instance.Args = append(instance.Args, "context.dot", "--component", "component")
	}
	if domain != nil {
		instance.Files = append(instance.Files, File{Name: "domain.dot", Machine: domain})
		instance.Args = append(instance.Args, "--domain", "domain.dot")
	}
	return instance
}

// builtMachine builds a machine whose guards and delays are known to be sound.
func builtMachine(b *models.MachineBuilder) *models.Machine {
	m, err := b.Build()
	if err != nil {
		panic(err)
	}
	return m
}

const componentOutputs = 3

// randomComponent draws a complete machine whose states are all reachable.
func randomComponent(states, inputs int, r *rand.Rand) *models.Machine {
	b := &models.MachineBuilder{Name: "component"}
	for i := range inputs {
		b.Input(fmt.Sprintf("u%d", i))
	}
	for o := range componentOutputs {
		b.Output(fmt.Sprintf("v%d", o))
	}
	var rules []models.Rule
	var free []int
	for s := range states {
		state := b.State(fmt.Sprintf("s%d", s))
		if s > 0 {
			i := r.IntN(len(free))
			rules[free[i]].To, free[i] = state, free[len(free)-1]
			free = free[:len(free)-1]
		}
		for input := range models.Symbol(inputs) {
			free = append(free, len(rules))
			rules = append(rules, models.Rule{
				From: state, Input: input, Guard: models.Always, Output: models.Symbol(r.IntN(componentOutputs)), To: models.State(r.IntN(states)),
			})
		}
	}
	for _, rule := range rules {
		b.Add(rule)
	}
	return builtMachine(b)
}

// maskingContext has three states. Each passes the inputs on in another order, and
// turns the reply into one bit and a next state: for half the inputs, whatever it was.
func maskingContext(component *models.Machine, r *rand.Rand) *models.Machine {
	const states = 3
	b, inputs := &models.MachineBuilder{Name: "context"}, component.Inputs()
	for s := range states {
		for i, passed := range r.Perm(len(inputs)) {
			waiting := fmt.Sprintf("c%d_%s", s, inputs[passed])
			b.Edge(fmt.Sprintf("c%d", s), fmt.Sprintf("i%d", i), inputs[passed], waiting)
			var bit, next int
			for o, reply := range component.Outputs() {
				if o == 0 || passed >= len(inputs)/2 {
					bit, next = r.IntN(2), r.IntN(states)
				}
				b.Edge(waiting, reply, fmt.Sprintf("o%d", bit), fmt.Sprintf("c%d", next))
			}
		}
	}
	return builtMachine(b)
}

// addAlternatives adds a transition with each of some targets and one more output.
func addAlternatives(b *models.MachineBuilder, rule models.Rule, targets []models.State, r *rand.Rand) {
	other := (rule.Output + 1 + models.Symbol(r.IntN(componentOutputs-1))) % componentOutputs
	for _, rule.Output = range []models.Symbol{rule.Output, other} {
		for _, rule.To = range targets {
			b.Add(rule)
		}
	}
}

// someTargets draws different states below a limit, to go with one that is given.
func someTargets(own models.State, count, limit int, r *rand.Rand) []models.State {
	targets := []models.State{own}
	for len(targets) < count {
		if s := models.State(r.IntN(limit)); !slices.Contains(targets, s) {
			targets = append(targets, s)
		}
	}
	return targets
}

func sparseDomain(component *models.Machine, targets int, r *rand.Rand) *models.Machine {
	b := component.Blank()
	for _, rule := range component.Rules() {
		addAlternatives(b, rule, someTargets(rule.To, targets, component.StateCount(), r), r)
	}
	return builtMachine(b)
}

func chaosDomain(component *models.Machine, extra int) *models.Machine {
	b, states := component.Blank(), models.State(component.StateCount()+extra)
	for s := range extra {
		b.State(fmt.Sprintf("extra%d", s))
	}
	for from := range states {
		for input := range models.Symbol(len(component.Inputs())) {
			for output := range models.Symbol(componentOutputs) {
				for to := range states {
					b.Add(models.Rule{From: from, Input: input, Guard: models.Always, Output: output, To: to})
				}
			}
		}
	}
	return builtMachine(b)
}

// spareStates copies some states. A transition into one has the copy as its other target.
func spareStates(spare int, r *rand.Rand) Instance {
	component := randomComponent(30-spare, 8, r)
	b, copies := component.Blank(), map[models.State]models.State{}
	for _, s := range r.Perm(component.StateCount())[:spare] {
		copies[models.State(s)] = b.State(fmt.Sprintf("copy%d", s))
	}
	for _, rule := range component.Rules() {
		sources := []models.State{rule.From}
		if twin, copied := copies[rule.From]; copied {
			sources = append(sources, twin)
		}
		for _, rule.From = range sources {
			targets := someTargets(rule.To, 2, component.StateCount(), r)
			if twin, copied := copies[rule.To]; copied {
				targets[1] = twin
			}
			addAlternatives(b, rule, targets, r)
		}
	}
	return mutationInstance(nil, component, builtMachine(b))
}

func smallDomain(states int, r *rand.Rand) Instance {
	component := randomComponent(states, 12, r)
	b := component.Blank()
	for _, rule := range component.Rules() {
		b.Add(rule)
	}
	for _, i := range r.Perm(len(component.Rules()))[:16] {
		rule := component.Rules()[i]
		rule.To = someTargets(rule.To, 2, states, r)[1]
		b.Add(rule)
	}
	return mutationInstance(nil, component, builtMachine(b))
}

// timedDomain splits each transition at a random bound and gives it a random delay.
// Each part may then be slower, and have another target and output. The context
// takes time to pass an input on, and has one more that leaves the component idle.
func timedDomain(scale int, r *rand.Rand) Instance {
	plain, tick := randomComponent(8, 4, r), models.Ticks(scale)
	component, domain, context := plain.Blank(), plain.Blank(), &models.MachineBuilder{Name: "context"}
	for _, rule := range plain.Rules() {
		bound := tick * models.Ticks(2+r.IntN(4))
		for _, rule.Guard = range []models.Guard{{High: bound}, {Low: bound, High: models.Infinity}} {
			rule.Delay = tick * models.Ticks(r.IntN(2))
			component.Add(rule)
			targets, slower := someTargets(rule.To, 2, plain.StateCount(), r), rule
			slower.Delay += tick
			addAlternatives(domain, rule, targets, r)
			addAlternatives(domain, slower, targets, r)
			rule.Output, rule.To = models.Symbol(r.IntN(componentOutputs)), models.State(r.IntN(plain.StateCount()))
		}
	}
	for i, input := range plain.Inputs() {
		context.TimedEdge("ready", fmt.Sprintf("i%d", i), models.Guard{High: 3 * tick}, input, tick, "waiting")
		context.TimedEdge("ready", fmt.Sprintf("i%d", i), models.Guard{Low: 3 * tick, High: models.Infinity}, "late", 0, "ready")
	}
	for o, reply := range plain.Outputs() {
		context.Edge("waiting", reply, fmt.Sprintf("o%d", o%2), "ready")
	}
	return mutationInstance(builtMachine(context), builtMachine(component), builtMachine(domain))
}
