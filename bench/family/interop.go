package family

import (
	"math/rand/v2"
	"strconv"

	"github.com/keyhole/keyhole/models"
)

func init() {
	register(Family{
		Name: "local-diamonds", Question: "interop", MinSize: 1, DefaultSize: 40, MaxSize: 100_000,
		Description: "2^N local paths before a choice of two interactions",
		build: func(n int, _ *rand.Rand) Instance {
			var c compositeSketch
			for i := range n {
				c.edge(3*i, "left", 3*i+1, false)
				c.edge(3*i, "right", 3*i+2, false)
				c.edge(3*i+1, "on", 3*i+3, false)
				c.edge(3*i+2, "on", 3*i+3, false)
			}
			c.edge(3*n, "accept", 3*n+1, true)
			c.edge(3*n, "reject", 3*n+1, true)
			return c.instance()
		},
	}, Family{
		Name: "interaction-fans", Question: "interop", MinSize: 1, DefaultSize: 5, MaxSize: 18,
		Description: "N choices in a row among ten interactions, which need 10^N tests",
		build: func(n int, _ *rand.Rand) Instance {
			var c compositeSketch
			for i := range 10 * n {
				c.edge(i/10, "m"+strconv.Itoa(i%10), i/10+1, true)
			}
			return c.instance()
		},
	}, Family{
		Name: "interaction-chain", Question: "interop", MinSize: 2, DefaultSize: 100_000, MaxSize: 1_000_000,
		Description: "a chain of N states in which every other transition interoperates",
		build: func(n int, _ *rand.Rand) Instance {
			var c compositeSketch
			for i := range n - 1 {
				c.edge(i, "next", i+1, i%2 == 0)
			}
			return c.instance()
		},
	})
}

// compositeSketch builds a ready composite machine.
type compositeSketch struct{ models.MachineBuilder }

func (c *compositeSketch) edge(from int, input string, to int, interop bool) {
	c.Add(models.Rule{
		From: c.State(strconv.Itoa(from)), To: c.State(strconv.Itoa(to)),
		Input: c.Input(input), Output: c.Output("ok"), Guard: models.Always, Interop: interop,
	})
}

func (c *compositeSketch) instance() Instance {
	m, _ := c.Build() // only a guard or a delay can be wrong
	return Instance{Files: []File{{Name: "composite.dot", Machine: m}}, Args: []string{"interop", "composite.dot"}}
}
