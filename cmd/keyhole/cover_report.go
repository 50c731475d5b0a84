package main

import (
	"cmp"
	"fmt"

	"github.com/keyhole/keyhole/internal/render"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/cover"
)

// coverage is a result of cover, with the model that it is about.
type coverage struct {
	*cover.Result
	spec *models.LTS
}

func (c coverage) report() render.Report {
	tones := map[cover.Status]render.Tone{cover.Covered: render.Good, cover.BeyondBound: render.Doubtful, cover.Never: render.Bad, cover.Unsettled: render.Neutral}
	report := render.Report{Title: "Coverage of " + models.Quote(c.spec.Name()) + " through queues", Model: render.OfLTS(c.spec), Explain: c.explain}
	for _, t := range c.Transitions {
		report.Statuses = append(report.Statuses, render.Status{Name: string(t.Status), Tone: tones[t.Status]})
	}
	return report
}

func (c coverage) explain(i int) render.Explanation {
	t := c.Transitions[i]
	switch t.Status {
	case cover.Covered:
		text := fmt.Sprintf("A safe trace with %s covers it, and none with fewer does.", count(t.K, "input"))
		return illustrated(render.Explanation{Summary: fmt.Sprintf("k = %d", t.K), Text: []string{text}}, c.covering(i))
	case cover.Unsettled:
		return render.Explanation{Text: []string{"The search was stopped before it settled this transition."}}
	}
	obstacle, claim := c.Why(t), "No safe trace of any length covers it."
	if t.Status == cover.BeyondBound {
		claim = fmt.Sprintf("No safe trace within the bound of %s covers it.", count(c.MaxInputs, "input"))
	}
	e := render.Explanation{Summary: string(obstacle.Cause), Text: []string{claim, obstacleText(obstacle)}}
	if obstacle.Word == nil {
		return e
	}
	return illustrated(e, obstacleWitness(obstacle))
}

func obstacleWitness(o cover.Obstacle) witness {
	return witness{Observed: o.Word, Run: o.Run, Trapped: o.Cause == cover.Race}
}

// covering is the witness of a covered transition.
func (c coverage) covering(i int) witness {
	trace := render.Through(c.spec, c.Transitions[i].Trace, c.spec.Transitions()[i])
	return witness{Observed: trace.Observed, Run: trace.Run}
}

// offer gives --svg the first race, or else the deepest trace.
func (c coverage) offer(p *printer) {
	deepest := -1
	for i, t := range c.Transitions {
		switch t.Status {
		case cover.Covered:
			if deepest < 0 || cmp.Or(t.K-c.Transitions[deepest].K, len(t.Trace)-len(c.Transitions[deepest].Trace)) > 0 {
				deepest = i
			}
		case cover.BeyondBound, cover.Never:
			if obstacle := c.Why(t); obstacle.Cause == cover.Race {
				p.offer(func() witness { return obstacleWitness(obstacle) })
				return
			}
		}
	}
	if deepest >= 0 {
		p.offer(func() witness { return c.covering(deepest) })
	}
}
