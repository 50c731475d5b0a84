package belief

import (
	"math/bits"
	"slices"

	"github.com/keyhole/keyhole/models"
)

// Gatherer collects a set of states and hands it over sorted, in time that
// follows the size of the set and not of the model.
type Gatherer struct {
	words   []uint64
	touched []int32
}

// NewGatherer makes room for the states of m.
func NewGatherer(m *models.LTS) Gatherer { return Gatherer{words: make([]uint64, m.StateCount()/64+1)} }

// Add reports whether the state is new to the set.
func (g *Gatherer) Add(s models.State) bool {
	word := g.words[s>>6]
	if word == 0 {
		g.touched = append(g.touched, int32(s>>6))
	}
	g.words[s>>6] = word | 1<<(s&63)
	return word>>(s&63)&1 == 0
}

// Drain appends the set to states in rising order, and empties it.
func (g *Gatherer) Drain(states []models.State) []models.State {
	slices.Sort(g.touched)
	for _, i := range g.touched {
		for word := g.words[i]; word != 0; word &= word - 1 {
			states = append(states, models.State(int(i)<<6|bits.TrailingZeros64(word)))
		}
		g.words[i] = 0
	}
	g.touched = g.touched[:0]
	return states
}
