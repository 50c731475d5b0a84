package main

import (
	"fmt"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/trace"
)

func (p *printer) judgement(result trace.Result, line int) {
	place := fmt.Sprintf("action %d", result.At)
	if line > 0 {
		place = fmt.Sprintf("line %d", line)
	}
	evidence := witness{Observed: result.Observed, Run: result.Run, Trapped: result.Verdict == trace.Exception, Forbidden: result.Verdict == trace.Forbidden}
	switch result.Verdict {
	case trace.Forbidden:
		p.line("Forbidden at %s: %v was seen, where the specification allows %s.", place, result.Observed[len(result.Observed)-1:], alternatives(result.Expected))
		p.witness(evidence)
	case trace.Exception:
		last := result.Run[len(result.Run)-1]
		p.line("Exception at %s: the system may read %v in state %s, which does not specify it.", place, models.Word{last.Action}, models.Quote(last.From))
		p.witness(evidence)
		p.line("Nothing after that can be judged. 'keyhole cover' finds the inputs that are safe to send.")
	default:
		p.line("Allowed: the specification can show this word of %s, and no input is unsafe.", count(result.At, "action"))
		p.witness(evidence)
		p.line("Next the tester may see %s.", alternatives(result.Expected))
	}
}

func alternatives(actions models.Word) string {
	switch len(actions) {
	case 0:
		return "nothing, not even silence"
	case 1:
		return "only " + actions.String()
	}
	return "one of " + actions.String()
}

func (p *printer) membership(model *models.LTS, m trace.MemberResult, language, place string) {
	switch {
	case m.Verdict == trace.Allowed:
		p.line("Allowed: the word is in %s.", language)
	case m.Unfinished:
		p.line("Forbidden: the word is in Tr but not in %s, since the model cannot be silent after it.", language)
	case len(m.Expected) == 0:
		p.line("Forbidden at %s: no word of %s has %v there, nor any other output.", place, language, m.Observed[len(m.Observed)-1:])
	default:
		p.line("Forbidden at %s: no word of %s has %v there; the model allows %s.", place, language, m.Observed[len(m.Observed)-1:], alternatives(m.Expected))
	}
	p.witness(witness{Observed: m.Observed, Run: m.Run, Forbidden: m.Verdict == trace.Forbidden && !m.Unfinished})
	if m.Unfinished && len(m.Expected) > 0 {
		p.line("Next the tester may see %s.", alternatives(m.Expected))
	}
	p.sinkNote(model, m.Run)
}

// sinkNote says so if a run needs the completion of its model, which is easy to overlook.
func (p *printer) sinkNote(model *models.LTS, run models.Run) {
	if len(run) == 0 {
		return
	}
	last := run[len(run)-1].To
	for s := range models.State(model.StateCount()) {
		if model.StateName(s) == last {
			return
		}
	}
	for _, move := range run {
		if move.To == last {
			p.line("State %s lacks %v, which therefore leads to a sink that stays silent.", models.Quote(move.From), models.Word{move.Action})
			return
		}
	}
}

func (p *printer) findings(summary trace.Summary) {
	const shown = 10
	if summary.Finding.Key == "" && summary.ConversationCount < 2 {
		return
	}
	wrong := summary.ForbiddenCount + summary.ExceptionCount
	p.line("Not allowed: %d of %s.", wrong, count(summary.ConversationCount, "conversation"))
	for _, finding := range summary.Findings[:min(wrong, shown)] {
		p.line("  %s: %s at line %d", models.Quote(finding.Key), finding.Verdict, finding.Line)
	}
	if wrong > shown {
		p.line("  ... and %d more", wrong-shown)
	}
}
