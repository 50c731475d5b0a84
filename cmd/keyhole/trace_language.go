package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/trace"
)

// languageNames are Hierons' symbols.
var languageNames = map[queue.Language]string{queue.Async: "Tr", queue.AsyncPartial: "Tr^p", queue.AsyncQuiescent: "Tr_delta"}

func languageFlag(cmd *cobra.Command, language *queue.Language) {
	choiceFlag(cmd, language, "language", "ask instead whether the word is in Hierons' Tr, Tr^p or Tr_delta",
		"", queue.Async, queue.AsyncPartial, queue.AsyncQuiescent)
}

type languageAnswer struct {
	traceAnswer
	Language queue.Language `json:"language"`
}

// traceLanguage judges the log, or if there is none the word in args.
func (s *session) traceLanguage(model *models.LTS, args []string, log *logFlags, language queue.Language, settings solver.Settings) error {
	var word models.Word
	var lines []int
	var err error
	if log.path != "" {
		word, lines, err = s.readWholeLog(model, log)
		model = withOutputs(model, word)
	} else if word, err = models.ParseWord(args[0]); err != nil {
		err = fmt.Errorf("the word: %w", err)
	}
	if err != nil {
		return err
	}
	m, err := trace.Member(s.ctx, model, word, language, settings)
	if err != nil {
		return err
	}
	if m.Verdict == trace.Unknown {
		return s.answerTrace(m.Result)
	}
	body := languageAnswer{traceAnswer{envelope: verdictOf(m.Verdict, m.Stats), At: m.At, Expected: m.Expected, Observed: m.Observed, Run: m.Run}, language}
	place := fmt.Sprintf("action %d", m.At)
	if len(lines) > 0 && m.Verdict == trace.Forbidden {
		body.Line = lines[m.At-1]
		place = fmt.Sprintf("line %d", body.Line)
	}
	return s.answer(&body, func(p *printer) { p.membership(model, m, languageNames[language], place) })
}

func (p *printer) membership(model *models.LTS, m trace.Membership, language, place string) {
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
