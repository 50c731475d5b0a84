package family

import (
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/keyhole/keyhole/models"
)

func init() {
	register(Family{
		Name: "alternating", Question: "conform", MinSize: 3, DefaultSize: 100_000, MaxSize: 2_000_000,
		Description: "two alternating deterministic models of N states that differ in their most remote output",
		build:       alternatingPair,
	}, Family{
		Name: "batching", Question: "conform", MinSize: 1, DefaultSize: 20, MaxSize: 100_000,
		Description: "a random Mealy machine of N states, against one that may read two inputs before it answers",
		build:       batchingPair,
	}, Family{
		Name: "conform-col", Question: "conform", MinSize: 2, DefaultSize: 30, MaxSize: 2000,
		Description: "a counterexample is a 4-colouring of a random graph with N vertices",
		build:       colouringPair,
	})
}

func conformInstance(impl, spec *models.LTS, relation string, more ...string) Instance {
	return Instance{
		Files: []File{{Name: "impl.aut", LTS: impl}, {Name: "spec.aut", LTS: spec}},
		Args:  append([]string{"conform", "impl.aut", "spec.aut", "--relation", relation}, more...),
	}
}

// answer is one transition of a random Mealy machine with two inputs and two outputs.
type answer struct{ output, next int }

// randomAnswers keeps every state reachable: the first input leads round a ring.
func randomAnswers(n int, random *rand.Rand) [][2]answer {
	answers := make([][2]answer, n)
	for s := range answers {
		answers[s] = [2]answer{{random.IntN(2), (s + 1) % n}, {random.IntN(2), random.IntN(n)}}
	}
	return answers
}

// answering has the machine's states, and then one state for each of its transitions.
func answering(name string, answers [][2]answer) (b *models.Builder, inputs, outputs []models.Label) {
	b = numberedStates(name, 3*len(answers))
	inputs, outputs = numberedLabels(b, "?i", 2), numberedLabels(b, "!o", 2)
	for s, both := range answers {
		for i, a := range both {
			middle := models.State(len(answers) + 2*s + i)
			b.Add(models.State(s), inputs[i], middle)
			b.Add(middle, outputs[a.output], models.State(a.next))
		}
	}
	return b, inputs, outputs
}

func alternatingPair(n int, random *rand.Rand) Instance {
	answers := randomAnswers((n+2)/3, random)
	spec, _, _ := answering("spec", answers)
	// The state that breadth-first search meets last makes a checker visit all the rest.
	order, met := []int{0}, make([]bool, len(answers))
	met[0] = true
	for i := 0; i < len(order); i++ {
		for _, a := range answers[order[i]] {
			if !met[a.next] {
				met[a.next], order = true, append(order, a.next)
			}
		}
	}
	answers[order[len(order)-1]][1].output ^= 1
	impl, _, _ := answering("impl", answers)
	return conformInstance(impl.Build(), spec.Build(), "async")
}

func batchingPair(n int, random *rand.Rand) Instance {
	answers := randomAnswers(n, random)
	spec, _, _ := answering("spec", answers)
	impl, inputs, outputs := answering("impl", answers)
	for s, both := range answers {
		for i, first := range both {
			for j := range inputs {
				batch := impl.NewState(strconv.Itoa(impl.StateCount()))
				impl.Add(models.State(n+2*s+i), inputs[j], batch)
				impl.Add(batch, outputs[first.output], models.State(n+2*first.next+j))
			}
		}
	}
	return conformInstance(impl.Build(), spec.Build(), "queue-trace", "--max-actions", "24", "--bounded-only")
}

// colouringPair lets the implementation say !clash after any N colours, and the
// specification only if two neighbours have the same.
func colouringPair(n int, random *rand.Rand) Instance {
	impl, spec := numberedStates("impl", n+2), numberedStates("spec", n)
	waiting := func(colour, steps int) string {
		if steps == 0 {
			return "clash"
		}
		return fmt.Sprintf("c%d_in%d", colour, steps)
	}
	furthest := 0
	for v, later := range laterNeighbours(n, random) {
		for colour := range colourCount {
			impl.Edge(strconv.Itoa(v), colourInput(colour), strconv.Itoa(v+1))
			spec.Edge(strconv.Itoa(v), colourInput(colour), strconv.Itoa(v+1))
			for _, w := range later {
				spec.Edge(strconv.Itoa(v), colourInput(colour), waiting(colour, w-v))
				furthest = max(furthest, w-v)
			}
		}
	}
	for colour := range colourCount {
		spec.Edge("clash", colourInput(colour), "clash")
		spec.Edge(waiting(colour, 1), colourInput(colour), "clash")
		for steps := 2; steps <= furthest; steps++ {
			for other := range colourCount {
				spec.Edge(waiting(colour, steps), colourInput(other), waiting(colour, steps-1))
			}
		}
	}
	impl.Edge(strconv.Itoa(n), "!clash", strconv.Itoa(n+1))
	spec.Edge("clash", "!clash", "clash") // explicit search drops a belief that allows everything
	return conformInstance(impl.Build(), spec.Build(), "async", "--max-actions", strconv.Itoa(n+1), "--bounded-only")
}
