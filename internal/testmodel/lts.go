// Package testmodel makes small models for tests, from text or from a seed.
package testmodel

import (
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/models"
)

// Rand returns a generator whose numbers depend only on the seed.
func Rand(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

// Shape describes a family of random transition systems.
type Shape struct {
	MaxStates int
	Actions   []string // as [models.ParseAction] reads them
	Cycles    bool     // whether outputs and tau may form cycles
}

// LTS draws a model with two or more states, nondeterminism and now and then a
// second initial state. Every action of the shape is in its alphabet.
func LTS(r *rand.Rand, shape Shape) *models.LTS {
	var b models.Builder
	size := 2 + r.IntN(shape.MaxStates-1)
	for s := range size {
		b.NewState(strconv.Itoa(s))
	}
	rank := r.Perm(size)
	for _, text := range shape.Actions {
		action := models.ParseAction(text)
		label := b.Label(action)
		chance := map[models.Kind]float64{models.Input: 0.7, models.Plain: 0.5, models.Output: 0.4, models.Internal: 0.15}[action.Kind]
		spontaneous := action.Kind == models.Output || action.Kind == models.Internal
		for from := range size {
			for p := chance; r.Float64() < p; p /= 3 {
				if to := r.IntN(size); shape.Cycles || !spontaneous || rank[to] < rank[from] {
					b.Add(models.State(from), label, models.State(to))
				}
			}
		}
	}
	b.MarkInitial(0)
	if r.IntN(8) == 0 {
		b.MarkInitial(1)
	}
	return b.Build()
}

// Parse builds a model from "from action to" triples separated by commas. The
// first state is initial.
func Parse(text string) *models.LTS {
	var b models.Builder
	for edge := range strings.SplitSeq(text, ",") {
		parts := strings.Fields(edge)
		b.Edge(parts[0], parts[1], parts[2])
	}
	return b.Build()
}

// Dump writes a model's transitions as [Parse] reads them, after its initial states.
func Dump(m *models.LTS) string {
	var initial, edges []string
	for _, s := range m.Initial() {
		initial = append(initial, m.StateName(s))
	}
	for _, t := range m.Transitions() {
		move := m.Move(t)
		edges = append(edges, move.From+" "+move.Action.String()+" "+move.To)
	}
	return "initial " + strings.Join(initial, " ") + ": " + strings.Join(edges, ", ")
}

// Must panics on an error, for a call that cannot fail in a sound test.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
