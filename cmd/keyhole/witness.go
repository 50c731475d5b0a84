package main

import (
	"context"

	"github.com/keyhole/keyhole/internal/render"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
)

// witness is the evidence for an answer: a word, or if Steps is set a timed sequence.
// See [render.Trace] and [render.Dialogue] for the fields.
type witness struct {
	Observed           models.Word
	Run                models.Run
	Trapped, Forbidden bool
	Refusal            []models.Action

	Steps, MutantSteps []models.Step
	Network            *models.Network
}

// shownWord is the most actions or steps that are spelt out under a chart.
const shownWord = 200

func (w witness) chart() render.Chart {
	if w.Steps != nil {
		return render.Dialogue{Steps: w.Steps, Mutant: w.MutantSteps, Network: w.Network}.Chart()
	}
	return render.Trace{Observed: w.Observed, Run: w.Run, Trapped: w.Trapped, Forbidden: w.Forbidden, Refusal: w.Refusal}.Chart()
}

// backlogWitness stops the run behind a word while the input queue holds so many inputs.
// If the run that is found cannot stop there, the witness is the word alone.
func backlogWitness(ctx context.Context, spec *models.LTS, word models.Word, backlog queue.Capacity) witness {
	run, _, _ := queue.Specification(spec).Start().Explain(ctx, word) // a stop costs only the run
	unread := len(word.Only(models.Input)) - len(run.Word().Only(models.Input))
	for ; unread < int(backlog); run = run[:len(run)-1] {
		if len(run) == 0 || run[len(run)-1].Action.Kind == models.Output {
			return witness{Observed: word}
		}
		if run[len(run)-1].Action.Kind == models.Input {
			unread++
		}
	}
	return witness{Observed: word, Run: run}
}

// caption spells the witness out as trace or simulate --steps reads it.
func (w witness) caption() string {
	switch {
	case len(w.Steps) > shownWord:
		return "steps: " + count(len(w.Steps), "input") + ", which --json lists"
	case len(w.Steps) > 0:
		return "steps: " + models.FormatInputs(w.Steps)
	case w.Steps != nil:
		return "steps: none"
	case len(w.Observed) > shownWord:
		return "observed: " + count(len(w.Observed), "action") + ", which --json lists"
	case len(w.Observed) > 0:
		return "observed: " + w.Observed.String()
	}
	return "observed: nothing (the empty word)"
}

// witness is the one way to print a witness.
func (p *printer) witness(w witness) {
	p.offer(func() witness { return w })
	p.line("")
	for _, line := range w.chart().Lines() {
		p.line("  %s", line)
	}
	p.line("  %s", w.caption())
}
