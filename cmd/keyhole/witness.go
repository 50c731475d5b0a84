package main

import (
	"github.com/keyhole/keyhole/internal/render"
	"github.com/keyhole/keyhole/models"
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
