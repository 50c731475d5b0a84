package family

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/models"
)

// postInstances are instances of Post's problem. The first four have shortest solutions
// of 4, 7, 66 and 75 pairs; the last is there to be beaten.
var postInstances = []string{
	"1/101 10/00 011/11",
	"100/1 0/100 1/00",
	"001/0 01/011 01/101 10/001",
	"110/1 1/0 0/110",
	"1101/1 0110/11 1/110",
}

func init() {
	register(Family{
		Name: "post", Question: "intersect", MinSize: 1, DefaultSize: 3, MaxSize: len(postInstances),
		Description: "the Nth of five Post correspondence instances, of which the first four take 4, 7, 66 and 75 pairs",
		build: func(n int, _ *rand.Rand) Instance {
			instance, _ := Post(postInstances[n-1]) // the list is well formed
			instance.Args = append(instance.Args, "--max-actions", "2000")
			return instance
		},
	}, Family{
		Name: "backlog", Question: "intersect", MinSize: 1, DefaultSize: 14, MaxSize: 2000,
		Description: "N free outputs are overtaken by one input, and checked by two random automata",
		build:       backlogInstance,
	})
}

// Post builds the two automata of Hierons' Theorem 5.2 for an instance of Post's
// correspondence problem, written as in "1/101 10/00 011/11". They share an
// observation exactly if the instance has a solution. If that spells n letters, the
// observation has 2n+2 actions.
func Post(pairs string) (Instance, error) {
	model, property := models.Builder{Name: "pairs"}, models.Builder{Name: "equal"}
	model.State("start")
	property.State("start")
	var letters []rune
	for i, pair := range strings.Fields(pairs) {
		top, bottom, _ := strings.Cut(pair, "/")
		if top+bottom == "" || strings.Count(pair, "/") != 1 {
			return Instance{}, fmt.Errorf("%q is not a pair of words such as 01/011", pair)
		}
		var actions []string
		for at, letter := range top + bottom {
			mark := "!"
			if at < len(top) {
				mark = "?"
			}
			actions, letters = append(actions, mark+string(letter)), append(letters, letter)
		}
		from := "start"
		for at, action := range actions[:len(actions)-1] {
			to := fmt.Sprintf("pair%d_%d", i+1, at+1)
			model.Edge(from, action, to)
			from = to
		}
		model.Edge(from, actions[len(actions)-1], "start")
	}
	model.Edge("start", "?end", "ending")
	model.Edge("ending", "!end", "ended")
	slices.Sort(letters)
	for _, letter := range slices.Compact(letters) {
		name := string(letter)
		property.Edge("start", "?"+name, "read"+name)
		property.Edge("equal", "?"+name, "read"+name)
		property.Edge("read"+name, "!"+name, "equal")
	}
	property.Edge("equal", "?end", "ending")
	property.Edge("ending", "!end", "ended")
	property.MarkFinal(property.State("ended"))
	return intersectInstance(model.Build(), property.Build(), "--delay-property"), nil
}

func intersectInstance(model, property *models.LTS, more ...string) Instance {
	return Instance{
		Files: []File{{Name: "model.dot", LTS: model}, {Name: "property.dot", LTS: property}},
		Args:  append([]string{"intersect", "model.dot", "property.dot"}, more...),
	}
}

// backlogInstance has the model emit n bits and then read ?go, and the property see
// ?go first. Each runs the bits through a random automaton, which must end in state 0.
func backlogInstance(n int, random *rand.Rand) Instance {
	const width = 4
	place := func(bit, state int) string { return fmt.Sprintf("bit%d_%d", bit, state) }
	addBits := func(b *models.Builder) {
		for bit := range n {
			for value := range 2 {
				for from, to := range random.Perm(width) {
					b.Edge(place(bit, from), "!"+strconv.Itoa(value), place(bit+1, to))
				}
			}
		}
	}
	model, property := &models.Builder{Name: "emitter"}, &models.Builder{Name: "checker"}
	addBits(model)
	model.Edge(place(n, 0), "?go", "ending")
	model.Edge("ending", "!end", "ended")
	property.Edge("start", "?go", place(0, 0))
	addBits(property)
	property.Edge(place(n, 0), "!end", "ended")
	property.MarkFinal(property.State("ended"))
	return intersectInstance(model.Build(), property.Build(), "--max-actions", strconv.Itoa(n+2), "--bounded-only")
}
