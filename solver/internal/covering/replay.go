package covering

import (
	"fmt"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
)

// Replay checks witnesses on the step functions of the model, and uses nothing of
// either engine. Words share the work on common prefixes.
type Replay struct {
	spec     *models.LTS
	measured bool
	// Root is the empty word.
	Root     *Prefix
	children map[edge]*Prefix
	marks    []*Prefix
	// trivial says that no state lacks an input and no queue is measured, so every trace will do.
	trivial bool
	// path has the prefixes of the last word followed, which the next often shares.
	word []models.Label
	path []*Prefix
}

type edge struct {
	from  *Prefix
	label models.Label
}

// Prefix is what is known of a word.
type Prefix struct {
	// States are those that the word reaches when there are no queues.
	States []models.State
	Inputs int
	Safe   bool
	Need   queue.Capacities // if the replay measures queues
	View   queue.View
}

// NewReplay starts a replay.
func NewReplay(spec *models.LTS, measured bool) *Replay {
	r := &Replay{spec: spec, measured: measured, children: map[edge]*Prefix{}, marks: make([]*Prefix, spec.StateCount())}
	r.Root = &Prefix{Safe: true, View: queue.Specification(spec).Start()}
	for _, s := range spec.Initial() {
		r.reach(r.Root, s)
	}
	r.finish(r.Root)
	r.path, r.trivial = []*Prefix{r.Root}, !measured && spec.PartiallySpecified() == nil
	return r
}

func (r *Replay) reach(p *Prefix, s models.State) {
	if r.marks[s] != p {
		r.marks[s], p.States = p, append(p.States, s)
	}
}

func (r *Replay) finish(p *Prefix) {
	if tau, has := r.spec.Label(models.Tau); has {
		for i := 0; i < len(p.States); i++ {
			for _, t := range r.spec.On(p.States[i], tau) {
				r.reach(p, t.To)
			}
		}
	}
	if r.measured {
		p.Need = p.Need.Max(p.View.Load())
	}
}

// After extends a word by one action, and remembers the result.
func (r *Replay) After(p *Prefix, l models.Label) *Prefix {
	next := r.children[edge{p, l}]
	if next == nil {
		next = r.step(p, l)
		r.children[edge{p, l}] = next
	}
	return next
}

func (r *Replay) step(p *Prefix, l models.Label) *Prefix {
	next, a := &Prefix{Inputs: p.Inputs, Safe: p.Safe, Need: p.Need}, r.spec.Action(l)
	if a.Kind == models.Input {
		next.Inputs++
	}
	if !r.trivial {
		next.View = p.View.After(a)
		next.Safe = p.Safe && (a.Kind != models.Input || !next.View.Exception())
	}
	for _, s := range p.States {
		for _, t := range r.spec.On(s, l) {
			r.reach(next, t.To)
		}
	}
	r.finish(next)
	return next
}

func (r *Replay) follow(word []models.Label) *Prefix {
	shared := 0
	for shared < min(len(word), len(r.word)) && word[shared] == r.word[shared] {
		shared++
	}
	r.word, r.path = word, r.path[:shared+1]
	for _, l := range word[shared:] {
		r.path = append(r.path, r.After(r.path[len(r.path)-1], l))
	}
	return r.path[len(word)]
}

// Check replays a witness of the transitions, and gives its need.
func (r *Replay) Check(w *Witness, limit queue.Capacities, transitions ...models.Transition) (queue.Capacities, error) {
	before := r.follow(w.Word[:max(0, len(w.Word)-1)])
	whole := before
	if len(w.Word) > 0 {
		whole = r.step(before, w.Word[len(w.Word)-1])
	}
	fits := whole.Safe && whole.Inputs == w.Inputs && whole.Need.Within(limit)
	// A visible transition starts before the last action, and an internal one after it.
	for pass, at := range []*Prefix{before, whole} {
		for _, s := range at.States {
			r.marks[s] = at
		}
		for _, t := range transitions {
			internal := r.spec.Kind(t.Label) == models.Internal
			if internal != (pass == 1) {
				continue
			}
			if !fits || r.marks[t.From] != at || !internal && (len(w.Word) == 0 || w.Word[len(w.Word)-1] != t.Label) {
				return whole.Need, fmt.Errorf("%w: the witness of %v fails its replay", solver.ErrInternal, r.spec.Move(t))
			}
		}
	}
	return whole.Need, nil
}
