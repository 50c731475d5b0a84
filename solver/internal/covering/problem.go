// Package covering has the two engines behind k-coverability, which the questions
// cover and capacity share.
//
// Only input transitions are searched for: any other is covered as soon as its
// source is reached. Both engines write to one ledger, so in a race each gains
// from what the other settles.
package covering

import (
	"math"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver/internal/belief"
)

// Far is the distance of what cannot be reached, and the bound of a search that has none.
const Far = math.MaxInt32 / 2

// Problem is a specification prepared for search. It never changes.
type Problem struct {
	*belief.Model
	// MaxOutputs is the most outputs in a row of a covering trace, and Capped says
	// that the model can emit more than that.
	MaxOutputs int
	Capped     bool
	// Distance is the fewest inputs on a path to each state, queues aside, and
	// Arrival the last transition of such a path, or -1.
	Distance, Arrival []int32
	entering          [][]models.Transition
}

// NewProblem prepares a specification. A measured problem takes limits on the
// queues. A maxOutputs of 0 means twice the number of states.
func NewProblem(spec *models.LTS, measured bool, maxOutputs int) *Problem {
	n := spec.StateCount()
	if maxOutputs <= 0 {
		maxOutputs = 2 * n
	}
	p := &Problem{Model: belief.NewModel(spec, measured), MaxOutputs: maxOutputs, entering: make([][]models.Transition, n)}
	p.Capped = p.Cyclic || maxOutputs < n
	counts := make([]int, n)
	for _, t := range spec.Transitions() {
		counts[t.To]++
	}
	room := make([]models.Transition, len(spec.Transitions()))
	for s, count := range counts {
		p.entering[s], room = room[:0:count], room[count:]
	}
	for _, t := range spec.Transitions() {
		p.entering[t.To] = append(p.entering[t.To], t)
	}
	p.measureDistances()
	return p
}

// IsInput reports whether t reads an input.
func (p *Problem) IsInput(t models.Transition) bool { return p.Kind(t.Label) == models.Input }

func (p *Problem) measureDistances() {
	p.Distance, p.Arrival = slices.Repeat([]int32{Far}, p.StateCount()), slices.Repeat([]int32{-1}, p.StateCount())
	var level, next []models.State
	for _, s := range p.Initial() {
		p.Distance[s], level = 0, append(level, s)
	}
	for inputs := int32(0); len(level) > 0; inputs++ {
		for i := 0; i < len(level); i++ {
			level = p.reach(level, level[i], false, inputs)
		}
		for _, s := range level {
			next = p.reach(next, s, true, inputs+1)
		}
		level, next = next, level[:0]
	}
}

func (p *Problem) reach(found []models.State, s models.State, byInput bool, distance int32) []models.State {
	for i, t := range p.From(s) {
		if p.Distance[t.To] == Far && p.IsInput(t) == byInput {
			p.Distance[t.To], p.Arrival[t.To], found = distance, int32(p.Offset(s)+i), append(found, t.To)
		}
	}
	return found
}

// DefaultBound leaves room for twice the longest direct way, and for 32 inputs at least.
func (p *Problem) DefaultBound() int {
	bound := 32
	for _, distance := range p.Distance {
		if distance != Far {
			bound = max(bound, 2*int(distance+1))
		}
	}
	return bound
}

// Word names the labels.
func (p *Problem) Word(labels []models.Label) models.Word {
	word := make(models.Word, len(labels))
	for i, l := range labels {
		word[i] = p.Action(l)
	}
	return word
}

// StartsWithin lists the initial states, or none if what the model emits unprompted
// overflows the queues.
func (p *Problem) StartsWithin(limit queue.Capacities) []models.State {
	if limit != queue.Unlimited && !queue.Specification(p.LTS).Need(nil).Within(limit) {
		return nil
	}
	return p.Initial()
}
