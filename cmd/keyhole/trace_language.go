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
	word, lines, model, err := s.loadWord(model, args, log)
	if err != nil {
		return err
	}
	m, err := trace.Member(s.ctx, model, word, trace.MemberOptions{Settings: settings, Language: language})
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
