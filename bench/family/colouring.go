package family

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/keyhole/keyhole/models"
)

const (
	colourCount = 4
	// meanDegree is a little below that at which random graphs stop being 4-colourable.
	meanDegree = 7
)

// laterNeighbours draws a random graph, and lists for each vertex its neighbours
// with a higher number. The numbering favours explicit search: next comes the
// vertex with the most neighbours already numbered, then with the highest degree.
func laterNeighbours(n int, random *rand.Rand) [][]int {
	neighbours := make([][]int, n)
	for edges := min(n*meanDegree/2, n*(n-1)/2); edges > 0; {
		if v, w := random.IntN(n), random.IntN(n); v != w && !slices.Contains(neighbours[v], w) {
			neighbours[v], neighbours[w] = append(neighbours[v], w), append(neighbours[w], v)
			edges--
		}
	}
	later, earlier := make([][]int, n), make([][]int, n)
	numbered := make([]bool, n)
	urgency := func(v int) int { return len(earlier[v])*n + len(neighbours[v]) }
	for number := range n {
		next := -1
		for v := range n {
			if !numbered[v] && (next < 0 || urgency(v) > urgency(next)) {
				next = v
			}
		}
		numbered[next] = true
		for _, before := range earlier[next] {
			later[before] = append(later[before], number)
		}
		for _, w := range neighbours[next] {
			earlier[w] = append(earlier[w], number)
		}
	}
	return later
}

func colourInput(colour int) string { return "?c" + strconv.Itoa(colour) }

// countdownState lacks the input of its colour once steps more have been read.
func countdownState(colour, steps int) string { return fmt.Sprintf("not%d_in%d", colour, steps) }

// addCountdowns adds the countdown states, the sink that they end in, and ?z at
// the end of the spine. If paced, ?go follows each colour.
func addCountdowns(b *models.Builder, later [][]int, paced bool) {
	longest := 0
	for v, neighbours := range later {
		for _, w := range neighbours {
			longest = max(longest, w-v)
		}
	}
	for colour := range colourCount {
		for steps := range longest {
			next := "sink"
			if steps > 0 {
				next = countdownState(colour, steps-1)
			}
			if paced && steps > 0 {
				b.Edge("go_"+next, "?go", next)
				next = "go_" + next
			}
			for read := range colourCount {
				if steps > 0 || read != colour {
					b.Edge(countdownState(colour, steps), colourInput(read), next)
				}
			}
		}
		b.Edge("sink", colourInput(colour), "sink")
	}
	if paced {
		b.Edge("sink", "?go", "sink")
	}
	end := strconv.Itoa(len(later))
	b.Edge("sink", "?z", "sink")
	b.Edge(end, "?z", end)
}

// colouringModel reads a colour for each vertex along a spine of states. It may
// leave the spine to count down to a later neighbour, and refuse that colour there.
func colouringModel(n int, random *rand.Rand) *models.LTS {
	b, later := numberedStates("col", n+1), laterNeighbours(n, random)
	for v, neighbours := range later {
		for colour := range colourCount {
			b.Edge(strconv.Itoa(v), colourInput(colour), strconv.Itoa(v+1))
			for _, w := range neighbours {
				b.Edge(strconv.Itoa(v), colourInput(colour), countdownState(colour, w-v-1))
			}
		}
	}
	addCountdowns(b, later, false)
	return b.Build()
}

// racingColouringModel leaves the spine for the j-th later neighbour if it emits
// !x j times before it reads ?go.
func racingColouringModel(n int, random *rand.Rand) *models.LTS {
	b, later := numberedStates("racecol", n+1), laterNeighbours(n, random)
	for v, neighbours := range later {
		for colour := range colourCount {
			waiting := func(emitted int) string { return fmt.Sprintf("v%d_c%d_x%d", v, colour, emitted) }
			b.Edge(strconv.Itoa(v), colourInput(colour), waiting(0))
			b.Edge(waiting(0), "?go", strconv.Itoa(v+1))
			for j, w := range neighbours {
				b.Edge(waiting(j), "!x", waiting(j+1))
				b.Edge(waiting(j+1), "?go", countdownState(colour, w-v-1))
			}
		}
	}
	addCountdowns(b, later, true)
	return b.Build()
}
