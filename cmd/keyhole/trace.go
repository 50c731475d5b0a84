package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/trace"
)

type traceAnswer struct {
	envelope
	At             int         `json:"at"`
	Line           int         `json:"line,omitempty"` // of the deciding action, in a log
	ExceptionTrace bool        `json:"exception_trace"`
	Expected       models.Word `json:"expected"`
	Observed       models.Word `json:"observed"`
	Run            models.Run  `json:"run"`
}

func traceCommand(s *session) *cobra.Command {
	var log logFlags
	var language queue.Language
	cmd := &cobra.Command{
		Use: "trace SPEC 'WORD' | --log FILE", GroupID: groupQueues,
		Short: "Judge a word or a log that was observed through queues",
		Long: `Judge what a tester saw of a system behind FIFO queues. A word has ?inputs, !outputs
and delta for silence. The first prefix that may have fed the system an unspecified
input (exception), or that the specification cannot show (forbidden), decides.`,
		Example: "  keyhole trace examples/upload.dot '?open !ready ?data'\n  keyhole trace examples/upload.dot --log examples/upload.log",
		Args:    operandCount(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			if (len(args) == 2) == (log.path != "") {
				return errors.New("give either one word in quotes, such as '?a !x', or --log FILE")
			}
			if err := log.check(s.flags.engine == solver.SAT || language != ""); err != nil {
				return err
			}
			spec, err := s.loadIOTS(args[0])
			if err != nil {
				return err
			}
			settings, err := s.settings()
			if err != nil {
				return err
			}
			if language != "" {
				return s.traceLanguage(spec, args[1:], &log, language, settings)
			}
			if log.path != "" {
				return s.traceLog(spec, &log, trace.Options{Settings: settings})
			}
			word, err := models.ParseWord(args[1])
			if err != nil {
				return fmt.Errorf("the word: %w", err)
			}
			result, err := trace.Word(s.ctx, spec, word, trace.Options{Settings: settings})
			if err != nil {
				return err
			}
			return s.answerTrace(result)
		},
	}
	log.register(cmd)
	languageFlag(cmd, &language)
	s.svgFlag(cmd)
	return cmd
}

// traceAnswerOf takes the line of the deciding action, or 0 for a word.
func traceAnswerOf(result trace.Result, line int) traceAnswer {
	return traceAnswer{verdictOf(result.Verdict, result.Stats), result.At, line, result.ExceptionTrace, result.Expected, result.Observed, result.Run}
}

func (s *session) answerTrace(result trace.Result) error {
	if result.Verdict == trace.Unknown {
		return s.answerUnknown(result.Stats)
	}
	body := traceAnswerOf(result, 0)
	return s.answer(&body, func(p *printer) { p.judgement(result, 0) })
}
