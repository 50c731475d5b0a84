package queue

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/models"
)

// Explain finds a run that goes on from this view and shows the word, reading as
// many inputs as it can. It reports false if there is none outside the trap. The
// only error is the cause of the context's end.
func (v View) Explain(ctx context.Context, word models.Word) (models.Run, bool, error) {
	r, err := v.Resume(ctx, word)
	return r.Run, r.Found, err
}

// ExplainException finds a shortest run that goes on from this view, is
// consistent with the word, and reads an unspecified input. That last move leads
// to [TrapName]. It reports false if there is none.
func (v View) ExplainException(ctx context.Context, word models.Word) (models.Run, bool, error) {
	r, err := v.ResumeToException(ctx, word)
	return r.Run, r.Found, err
}

// Resumption is a run that goes on from a view with a backlog.
type Resumption struct {
	Found bool
	// Queued is the part of the backlog that is still unread where the run begins.
	Queued models.Word
	Run    models.Run
}

// Resume is like [View.Explain], and also says where in the backlog the run begins.
func (v View) Resume(ctx context.Context, word models.Word) (Resumption, error) {
	e := v.explainer(word)
	best := -1
	for i := 0; i < len(e.steps); i++ {
		if ctx.Err() != nil {
			return Resumption{}, context.Cause(ctx)
		}
		at := e.steps[i].place
		if int(at.seen) == len(e.observations) && (best < 0 || at.read > e.steps[best].read) {
			best = i
		}
		e.expand(i, false)
	}
	if best < 0 {
		return Resumption{}, nil
	}
	return e.resumption(v, best), nil
}

// ResumeToException is to [View.ExplainException] what [View.Resume] is to [View.Explain].
func (v View) ResumeToException(ctx context.Context, word models.Word) (Resumption, error) {
	e := v.explainer(word)
	for i := 0; i < len(e.steps); i++ {
		if ctx.Err() != nil {
			return Resumption{}, context.Cause(ctx)
		}
		at := e.steps[i].place
		// The trap shows any output, but is never silent.
		if at.seen >= e.lastQuiet && at.read < e.sentBefore(at.seen) && v.system.unspecified(at.state, e.inputs[at.read].label) {
			r := e.resumption(v, i)
			r.Run = append(r.Run, models.Move{From: v.system.model.StateName(at.state), Action: e.inputs[at.read].input, To: TrapName})
			return r, nil
		}
		e.expand(i, true)
	}
	return Resumption{}, nil
}

// place is how far a run has come: its state, the inputs that it has read, and
// the observations that it has matched.
type place struct {
	state      models.State
	read, seen int32
}

type step struct {
	place
	parent int32        // -1 at the start
	label  models.Label // noLabel for quiescence
}

type observation struct {
	quiet bool
	label models.Label
	sent  int32 // inputs sent before it
}

// explainer searches the places breadth first.
type explainer struct {
	*System
	inputs       []*level
	observations []observation
	lastQuiet    int32 // observations up to and including the last quiescence
	steps        []step
	visited      map[place]bool
}

func (v View) explainer(word models.Word) *explainer {
	e := &explainer{System: v.system, visited: map[place]bool{}}
	for _, l := range v.levels() {
		if l.below != nil {
			e.inputs = append(e.inputs, l)
		}
		states := l.states
		if l.initial != nil {
			states = l.initial
		}
		for _, state := range states {
			e.visit(place{state, int32(l.backlog), 0}, -1, noLabel)
		}
	}
	for _, a := range word {
		if a.Kind == models.Input {
			e.inputs = append(e.inputs, &level{input: a, label: e.label(a)})
			continue
		}
		e.observations = append(e.observations, observation{a == models.Delta, e.label(a), int32(len(e.inputs))})
		if a == models.Delta {
			e.lastQuiet = int32(len(e.observations))
		}
	}
	return e
}

func (e *explainer) sentBefore(seen int32) int32 {
	if int(seen) == len(e.observations) {
		return int32(len(e.inputs))
	}
	return e.observations[seen].sent
}

func (e *explainer) visit(at place, parent int, label models.Label) {
	if !e.visited[at] {
		e.visited[at] = true
		e.steps = append(e.steps, step{at, int32(parent), label})
	}
}

// expand visits the successors of a step. Past the last observation a run that
// may go ahead emits freely.
func (e *explainer) expand(i int, ahead bool) {
	at := e.steps[i].place
	var head *level
	if at.read < e.sentBefore(at.seen) {
		head = e.inputs[at.read]
	}
	matching := int(at.seen) < len(e.observations)
	if matching && e.observations[at.seen].quiet && e.rests(at.state, head) {
		e.visit(place{at.state, at.read, at.seen + 1}, i, noLabel)
	}
	for _, t := range e.model.From(at.state) {
		switch kind := e.model.Kind(t.Label); {
		case kind == models.Internal, kind == models.Output && !matching && ahead:
			e.visit(place{t.To, at.read, at.seen}, i, t.Label)
		case head != nil && t.Label == head.label:
			e.visit(place{t.To, at.read + 1, at.seen}, i, t.Label)
		case matching && t.Label == e.observations[at.seen].label:
			e.visit(place{t.To, at.read, at.seen + 1}, i, t.Label)
		}
	}
}

func (e *explainer) resumption(from View, last int) Resumption {
	run, s := models.Run{}, e.steps[last]
	for ; s.parent >= 0; s = e.steps[s.parent] {
		if s.label != noLabel {
			run = append(run, e.model.Move(models.Transition{From: e.steps[s.parent].state, Label: s.label, To: s.state}))
		}
	}
	slices.Reverse(run)
	return Resumption{true, from.Backlog()[s.read:], run}
}
