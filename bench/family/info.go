package family

import (
	"math/rand/v2"
	"strconv"

	"github.com/keyhole/keyhole/models"
)

func init() {
	for _, extension := range []string{"aut", "dot"} {
		register(Family{
			Name: "large-" + extension, Question: "info",
			Description: "a ." + extension + " file with N transitions and N/2 states, to measure reading",
			MinSize:     2, DefaultSize: 100_000, MaxSize: 20_000_000,
			build: func(size int, random *rand.Rand) Instance {
				name := "large." + extension
				return Instance{Files: []File{{Name: name, LTS: ringWithChords(size/2, random)}}, Args: []string{"info", name}}
			},
		})
	}
}

// ringWithChords has inputs round a ring, and from each state an output to anywhere.
func ringWithChords(states int, random *rand.Rand) *models.LTS {
	const symbols = 10
	var b models.Builder
	var inputs, outputs [symbols]models.Label
	for i := range symbols {
		inputs[i], outputs[i] = b.Label(models.In("a"+strconv.Itoa(i))), b.Label(models.Out("x"+strconv.Itoa(i)))
	}
	b.Grow(2 * states)
	for s := range states {
		from := b.NewState(strconv.Itoa(s))
		b.Add(from, inputs[random.IntN(symbols)], models.State((s+1)%states))
		b.Add(from, outputs[random.IntN(symbols)], models.State(random.IntN(states)))
	}
	return b.Build()
}
