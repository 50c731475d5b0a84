package family

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/keyhole/keyhole/models"
)

func init() {
	relays := func(name, description string, size int, shape relayShape) Family {
		return Family{
			Name: name, Question: "distinguish", MinSize: 1, DefaultSize: size, MaxSize: 500, Description: description,
			build: func(n int, random *rand.Rand) Instance { return relayPair(n, shape, random).instance(60) },
		}
	}
	stretched := func(name, description string, skewed bool) Family {
		return Family{
			Name: name, Question: "distinguish", MinSize: 1, DefaultSize: 1000, MaxSize: 1_000_000_000 / 10, Description: description,
			build: func(n int, random *rand.Rand) Instance {
				shape := relayShape{open: true, jump: 2, exit: 0.4, keep: 0.5, hush: 0.75, timed: true}
				return relayPair(8, shape, random).stretched(models.Ticks(n), skewed).instance(60)
			},
		}
	}
	register(
		relays("net-chain", "N four-state machines in a line, of which the tester reaches the first", 40, relayShape{jump: 1, turn: 0.2}),
		relays("net-wide", "N four-state machines, all open to the tester, whose messages travel far", 20, relayShape{open: true, jump: 4, exit: 0.2}),
		relays("net-local", "N four-state machines, all open to the tester, with short and quiet dialogues", 20, relayShape{open: true, jump: 2, exit: 0.4, keep: 0.5, hush: 0.75}),
		relays("net-timed", "net-local with guards and delays on its N machines", 6, relayShape{open: true, jump: 2, exit: 0.4, keep: 0.5, hush: 0.75, timed: true}),
		stretched("net-scaled", "net-timed of 8 machines, with every bound and delay multiplied by N", false),
		stretched("net-skewed", "net-scaled by N, with one idle delay of 1 so that no common factor can be divided out", true),
		Family{
			Name: "net-shift", Question: "distinguish", MinSize: 1, DefaultSize: 8, MaxSize: 500,
			Description: "a shift register of N four-state machines, whose fault shows for one of its 4^N contents",
			build:       func(n int, random *rand.Rand) Instance { return shiftPair(n, random).instance(n + 1) },
		},
	)
}

// mutatedNetwork is the machines of a network, and a mutant of one of them.
type mutatedNetwork struct {
	machines  []*models.Machine
	embedded  []string
	component models.Component
	mutant    *models.Machine
}

func (n mutatedNetwork) instance(k int) Instance {
	instance := Instance{Args: []string{"distinguish"}}
	for _, m := range n.machines {
		instance.Files = append(instance.Files, File{Name: m.Name() + ".dot", Machine: m})
		instance.Args = append(instance.Args, m.Name()+".dot")
	}
	for _, name := range n.embedded {
		instance.Args = append(instance.Args, "--embedded", name)
	}
	instance.Files = append(instance.Files, File{Name: "mutant.dot", Machine: n.mutant})
	instance.Args = append(instance.Args, "--component", n.machines[n.component].Name(), "--mutant", "mutant.dot", "-k", fmt.Sprint(k))
	return instance
}

// certain is for models that are well formed by construction.
func certain[T any](model T, err error) T {
	if err != nil {
		panic(err)
	}
	return model
}

// edited returns a machine with each transition passed through change.
func edited(m *models.Machine, change func(index int, r *models.Rule)) *models.Machine {
	b := m.Blank()
	for i, r := range m.Rules() {
		change(i, &r)
		b.Add(r)
	}
	return certain(b.Build())
}

func (n mutatedNetwork) stretched(factor models.Ticks, skewed bool) mutatedNetwork {
	stretch := func(m *models.Machine) *models.Machine {
		return edited(m, func(_ int, r *models.Rule) {
			if r.Delay, r.Guard.Low = r.Delay*factor, r.Guard.Low*factor; r.Guard.High != models.Infinity {
				r.Guard.High *= factor
			}
		})
	}
	for c, m := range n.machines {
		n.machines[c] = stretch(m)
	}
	n.mutant = stretch(n.mutant)
	if skewed {
		b := models.MachineBuilder{Name: "idle"}
		b.TimedEdge("s0", "never", models.Always, "x0", 1, "s0")
		n.machines, n.embedded = append(n.machines, certain(b.Build())), append(n.embedded, "idle")
	}
	return n
}

// relayShape describes networks whose dialogues run through 2N slots, the machines
// from first to last and back, so that they cannot livelock.
type relayShape struct {
	open       bool    // whether every machine takes external inputs, or just the first
	jump       int     // how many slots ahead a message may go
	exit, turn float64 // the chances of an external output, and of turning back at once
	keep, hush float64 // the chances of keeping the state, and of an exit being x0
	timed      bool
}

const relayStates = 4

func relayMachine(c, n int, shape relayShape, random *rand.Rand) *models.Machine {
	b := models.MachineBuilder{Name: fmt.Sprintf("m%d", c)}
	for s := range relayStates {
		b.State(fmt.Sprintf("s%d", s))
	}
	add := func(slot int, input string) {
		for from := range models.State(relayStates) {
			guards := []models.Guard{models.Always}
			if shape.timed && random.IntN(4) == 0 {
				cut, closed := 1+models.Ticks(random.IntN(5)), random.IntN(2) == 0
				guards = []models.Guard{{High: cut, HighClosed: closed}, {Low: cut, LowOpen: closed, High: models.Infinity}}
			}
			for _, guard := range guards {
				r := models.Rule{From: from, To: from, Input: b.Input(input), Guard: guard, Output: b.Output(shape.reply(slot, n, random))}
				if random.Float64() >= shape.keep {
					r.To = models.State(random.IntN(relayStates))
				}
				if shape.timed && random.IntN(8) == 0 {
					r.Delay = 1 + models.Ticks(random.IntN(2))
				}
				b.Add(r)
			}
		}
	}
	for symbol := range 2 {
		if shape.open || c == 0 {
			add(c, fmt.Sprintf("i%d_%d", c, symbol))
		}
		if c > 0 {
			add(c, fmt.Sprintf("u%d_%d", c, symbol))
		}
		if back := 2*n - 1 - c; c < n-1 {
			add(back, fmt.Sprintf("u%d_%d", back, symbol))
		}
	}
	return certain(b.Build())
}

// reply draws the output of a transition in a slot.
func (shape relayShape) reply(slot, n int, random *rand.Rand) string {
	next, symbol := slot+1+random.IntN(shape.jump), random.IntN(2)
	if slot < n && random.Float64() < shape.turn {
		next = 2*n - slot
	}
	if next == n || next == 2*n-1-slot {
		next++ // the last machine has one slot, and no machine sends to itself
	}
	if next < 2*n && random.Float64() >= shape.exit {
		return fmt.Sprintf("u%d_%d", next, symbol)
	}
	if random.Float64() < shape.hush {
		symbol = 0
	}
	return fmt.Sprintf("x%d", symbol)
}

// relayPair changes the target of a transition that a random walk takes, in the
// middle machine or the nearest one before it that the walk reaches.
func relayPair(n int, shape relayShape, random *rand.Rand) mutatedNetwork {
	var pair mutatedNetwork
	for c := range n {
		pair.machines = append(pair.machines, relayMachine(c, n, shape, random))
		if !shape.open && c > 0 {
			pair.embedded = append(pair.embedded, pair.machines[c].Name())
		}
	}
	network := certain(models.NewNetwork(pair.machines, pair.embedded...))
	taken := make([][]int, n)
	for now, steps := network.Start(), 0; steps < 500; steps++ {
		var fired []models.Firing
		input := network.Inputs()[random.IntN(len(network.Inputs()))]
		_, now, fired = network.Step(now, network.Message(input), models.Ticks(random.IntN(3)).Time())
		for _, f := range fired {
			if !slices.Contains(taken[f.Component], f.Rule) {
				taken[f.Component] = append(taken[f.Component], f.Rule)
			}
		}
	}
	for pair.component = models.Component(n / 2); taken[pair.component] == nil; {
		pair.component = (pair.component + models.Component(n) - 1) % models.Component(n)
	}
	faulty := taken[pair.component][random.IntN(len(taken[pair.component]))]
	pair.mutant = edited(pair.machines[pair.component], func(i int, r *models.Rule) {
		if i == faulty {
			r.To = (r.To + 1 + models.State(random.IntN(relayStates-1))) % relayStates
		}
	})
	return pair
}

// shiftPair is a register in which each cell takes a digit and passes a permutation of
// its old one on. A probe gets past a cell only if that holds its secret digit, and the
// mutant of the last cell lets none past.
func shiftPair(n int, random *rand.Rand) mutatedNetwork {
	pair := mutatedNetwork{component: models.Component(n - 1)}
	for c := range n {
		b := models.MachineBuilder{Name: fmt.Sprintf("m%d", c)}
		secret, passed := 1+random.IntN(relayStates-1), random.Perm(relayStates)
		for held := range relayStates {
			from, shifted, probed := fmt.Sprintf("s%d", held), fmt.Sprintf("d%d_%d", c+1, passed[held]), fmt.Sprintf("probe%d", c+1)
			if c == n-1 {
				shifted, probed = "ok", "open"
			}
			if held != secret {
				probed = "shut"
			}
			b.Edge(from, fmt.Sprintf("probe%d", c), probed, from)
			for digit := range relayStates {
				b.Edge(from, fmt.Sprintf("d%d_%d", c, digit), shifted, fmt.Sprintf("s%d", digit))
			}
		}
		pair.machines = append(pair.machines, certain(b.Build()))
	}
	last := pair.machines[n-1]
	shut, _ := last.Output("shut")
	pair.mutant = edited(last, func(_ int, r *models.Rule) {
		if last.Outputs()[r.Output] == "open" {
			r.Output = shut
		}
	})
	return pair
}
