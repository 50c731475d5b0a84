package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/bench/spin"
	"github.com/keyhole/keyhole/internal/atomicfile"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/trace"
)

func benchSpinCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "spin", Args: cobra.NoArgs,
		Short: "Ask the SPIN model checker what trace or capacity answers, or export the Promela",
		Long: `Spin composes the specification with two bounded queues and a tester, has SPIN compile
a verifier for that, and runs it. It needs the programs spin and cc. With -o it only
writes the Promela.`,
		Example: "  keyhole bench spin trace examples/bench/echo.dot '?ping ?ping !pong'",
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	export := cmd.PersistentFlags().StringP("output", "o", "", "write the Promela to this `file`, and run nothing")
	cmd.AddCommand(spinTraceCommand(s, export), spinCapacityCommand(s, export))
	return cmd
}

func spinTraceCommand(s *session, export *string) *cobra.Command {
	var log logFlags
	cmd := &cobra.Command{
		Use: "trace SPEC 'WORD' | --log FILE", Short: "Judge a word or a log with SPIN", Args: cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			if (len(args) == 2) == (log.path != "") {
				return errors.New("give either one word in quotes, such as '?a !x', or --log FILE")
			}
			spec, err := s.loadIOTS(args[0])
			if err != nil {
				return err
			}
			word, _, spec, err := s.loadWord(spec, args[1:], &log)
			if err != nil {
				return err
			}
			return s.askSpin(spec, []models.Word{word}, *export, func(result spin.Result, body *spinAnswer) string {
				verdict, at := trace.Allowed, len(word)
				if result.Exception >= 0 {
					verdict, at = trace.Exception, result.Exception
				} else if result.Seen < len(word) {
					verdict, at = trace.Forbidden, result.Seen+1
				}
				body.Verdict, body.At = string(verdict), &at
				return fmt.Sprintf("SPIN finds the word %s at action %d.", verdict, at)
			})
		},
	}
	cmd.Flags().StringVar(&log.path, "log", "", "judge this `file`, which has one action a line")
	return cmd
}

func spinCapacityCommand(s *session, export *string) *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use: "capacity SPEC --suite FILE", Short: "Find the least queues for a suite with SPIN", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			spec, err := s.loadIOTS(args[0])
			if err != nil {
				return err
			}
			suite, err := s.loadSuite(path, models.QueueKind)
			if err != nil {
				return err
			}
			var words []models.Word
			for _, test := range suite.Queue.Tests {
				words = append(words, test.Traces...)
			}
			return s.askSpin(spec, words, *export, func(result spin.Result, body *spinAnswer) string {
				body.Verdict, body.Capacities = "minimal", &result.Need
				return fmt.Sprintf("SPIN finds that the suite needs an input queue of %v and an output queue of %v.", result.Need.Input, result.Need.Output)
			})
		},
	}
	cmd.Flags().StringVar(&path, "suite", "", "the suite `file`")
	cobra.CheckErr(cmd.MarkFlagRequired("suite"))
	return cmd
}

type spinAnswer struct {
	envelope
	At *int `json:"at,omitempty"`
	*queue.Capacities
	CompileSeconds float64 `json:"compile_seconds"`
	SearchSeconds  float64 `json:"search_seconds"`
}

// askSpin lets conclude put the verdict in the answer, and say it in a sentence.
func (s *session) askSpin(spec *models.LTS, words []models.Word, export string, conclude func(spin.Result, *spinAnswer) string) error {
	system, err := spin.Compose(spec, words...)
	if err != nil {
		return err
	}
	if export != "" {
		if err := atomicfile.Write(export, system.WritePromela); err != nil {
			return err
		}
		return s.answer(&envelope{}, func(p *printer) { p.line("Wrote %s. Its first lines say how to run it.", export) })
	}
	result, err := system.Verify(s.ctx, spin.Options{Megabytes: int(s.flags.maxMemory / 1e6)})
	if errors.Is(err, spin.ErrMemory) {
		s.stop(err)
	}
	if err != nil && s.ctx.Err() == nil {
		return err
	}
	body := spinAnswer{
		envelope:       verdictOf(verdictUnknown, solver.Stats{Engine: "spin", Nodes: result.States}),
		CompileSeconds: result.CompileTime.Seconds(), SearchSeconds: result.SearchTime.Seconds(),
	}
	sentence := "Unknown: " + s.stopReason() + "."
	if err == nil {
		sentence = conclude(result, &body)
	}
	return s.answer(&body, func(p *printer) {
		p.line("%s", sentence)
		p.line("It compiled for %.2f s and searched for %.2f s, storing %s.", body.CompileSeconds, body.SearchSeconds, count(result.States, "state"))
	})
}
