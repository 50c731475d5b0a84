package family

import (
	"math/rand/v2"
	"strconv"

	"github.com/keyhole/keyhole/models"
)

func init() {
	register(Family{
		Name: "learned", Question: "suite", MinSize: 2, DefaultSize: 55, MaxSize: 2000,
		Description: "a protocol of N states and 13 inputs, mostly answered by an error, tested for one extra state",
		build: func(n int, random *rand.Rand) Instance {
			return suiteInstance(quietMachine(n, 13, 4, random), "--extra-states", "1")
		},
	}, Family{
		Name: "controller", Question: "suite", MinSize: 2, DefaultSize: 1000, MaxSize: 20_000,
		Description: "a deep controller of N states that ignores most of its 78 inputs",
		build:       func(n int, random *rand.Rand) Instance { return suiteInstance(quietMachine(n, 78, 20, random)) },
	})
}

func suiteInstance(m *models.Machine, flags ...string) Instance {
	return Instance{Files: []File{{Name: "spec.dot", Machine: m}}, Args: append([]string{"suite", "spec.dot"}, flags...)}
}

// quietMachine heeds about one input in rarity, and then moves to a state nearby.
// Its first input resets it and its second moves on, both with the usual output.
func quietMachine(states, inputs, rarity int, random *rand.Rand) *models.Machine {
	const outputs = 4
	b := models.MachineBuilder{Name: "spec"}
	reach := 2 + states/20
	for s := range states {
		for x := range inputs {
			to, output := s, 0
			switch {
			case x == 0:
				to = 0
			case x == 1:
				to = (s + 1) % states
			case random.IntN(rarity) == 0:
				to, output = (s+random.IntN(reach))%states, random.IntN(outputs)
			}
			b.Edge("s"+strconv.Itoa(s), "i"+strconv.Itoa(x), "o"+strconv.Itoa(output), "s"+strconv.Itoa(to))
		}
	}
	return builtMachine(&b)
}
