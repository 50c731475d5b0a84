package cover

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver/internal/covering"
)

// Cause says what is wrong with the direct way to a transition: a path to it with
// the fewest inputs, queues aside.
type Cause string

// The causes.
const (
	Unreachable Cause = "unreachable" // there is no path
	Distant     Cause = "distance"    // the way has more inputs, or more outputs in a row, than the bound
	Race        Cause = "race"        // the way is not safe
	Overflow    Cause = "overflow"    // the way does not fit the queues
)

// Obstacle is why a transition is not covered.
type Obstacle struct {
	Cause Cause `json:"cause"`
	// Inputs is the number of inputs on the direct way.
	Inputs int `json:"input_count,omitempty"`
	// Word is the direct way up to the input that races or overflows.
	Word models.Word `json:"word,omitempty"`
	// Run is consistent with the word of a race, and reads an unspecified input in its last move.
	Run models.Run `json:"run,omitempty"`
	// Need is what the word of an overflow needs.
	Need *queue.Capacities `json:"need,omitempty"`
}

// way is the direct way through a transition: its replay, or the first thing in its path.
type way struct {
	prefix   *covering.Prefix
	obstacle *Obstacle
}

// Why explains a transition of this result that is not covered.
func (r *Result) Why(t Transition) Obstacle {
	p := r.problem
	transition := p.Transitions()[t.index]
	inputs := int(p.Distance[transition.From])
	if inputs == covering.Far {
		return Obstacle{Cause: Unreachable}
	}
	if p.IsInput(transition) {
		inputs++
	}
	obstacle := Obstacle{Cause: Distant}
	if inputs <= r.MaxInputs || t.Status == Never {
		if w := r.way(int32(t.index)); w.obstacle != nil {
			obstacle = *w.obstacle
		}
	}
	obstacle.Inputs = inputs
	return obstacle
}

// path lists the direct way through a transition backwards, as far as until allows.
func (r *Result) path(last int32, until func(int32) bool) (path []int32, stop int32) {
	for stop = last; stop >= 0 && !until(stop); stop = r.problem.Arrival[r.problem.Transitions()[stop].From] {
		path = append(path, stop)
	}
	return path, stop
}

func (r *Result) way(last int32) way {
	p := r.problem
	if r.ways == nil {
		r.ways = map[int32]way{-1: r.judge(r.replay.Root, -1)}
	}
	path, known := r.path(last, func(i int32) bool { return r.ways[i].prefix != nil })
	w := r.ways[known]
	for _, i := range slices.Backward(path) {
		if l := p.Transitions()[i].Label; w.obstacle == nil && p.Kind(l) != models.Internal {
			w = r.judge(r.replay.After(w.prefix, l), i)
		}
		r.ways[i] = w
	}
	return w
}

func (r *Result) judge(prefix *covering.Prefix, last int32) way {
	if prefix.Safe && prefix.Need.Within(r.limit) {
		return way{prefix: prefix}
	}
	path, _ := r.path(last, func(int32) bool { return false })
	var run models.Run
	for _, i := range slices.Backward(path) {
		run = append(run, r.problem.Move(r.problem.Transitions()[i]))
	}
	if prefix.Safe {
		return way{prefix, &Obstacle{Cause: Overflow, Word: run.Word(), Need: &prefix.Need}}
	}
	// The search ends at the race, which the replay has shown to exist.
	race, _, _ := r.replay.Root.View.ExplainException(context.Background(), run.Word())
	return way{prefix, &Obstacle{Cause: Race, Word: run.Word(), Run: race}}
}
