package main

import (
	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/cover"
)

type coverAnswer struct {
	envelope
	MaxInputs    int               `json:"max_inputs"`
	MaxOutputs   int               `json:"max_outputs,omitempty"`
	CoveredCount int               `json:"covered_count"`
	TestCount    *int              `json:"test_count,omitempty"`
	Transitions  []coverTransition `json:"transitions"`
}

type coverTransition struct {
	models.Move
	Status cover.Status    `json:"status"`
	K      *int            `json:"k,omitempty"`
	Trace  models.Word     `json:"trace,omitzero"`
	Why    *cover.Obstacle `json:"why,omitempty"`
}

type coverFlags struct {
	cover.Options
	inputs, outputs solver.Bound
	suite, report   string
	all             bool
}

func coverCommand(s *session) *cobra.Command {
	var flags coverFlags
	cmd := &cobra.Command{
		Use: "cover SPEC", GroupID: groupQueues,
		Short: "Find which transitions can be tested safely through queues, and the tests",
		Long: `Find, for each transition, the fewest inputs with which a tester behind FIFO queues can
exercise it, without any risk that the system reads an input where it is unspecified.
For a transition that cannot be covered, show the race that is in the way.`,
		Example: "  keyhole cover examples/upload.dot\n  keyhole cover examples/pop3.dot -k 8 -o suite.json",
		Args:    operandCount(1, 1),
		RunE:    func(_ *cobra.Command, args []string) error { return s.cover(args[0], &flags) },
	}
	traceBoundFlags(cmd, &flags.MaxInputs, &flags.MaxOutputs)
	boundFlag(cmd, &flags.inputs, "input-capacity", "", "use only traces that fit an input queue of this size")
	boundFlag(cmd, &flags.outputs, "output-capacity", "", "use only traces that fit an output queue of this size")
	boundFlag(cmd, &flags.Beam, "beam", "", "traces that the SAT engine tries at each depth before it calls the solver (default 64; 0 on small models)")
	cmd.Flags().StringVarP(&flags.suite, "output", "o", "", "write the test suite to this `file`")
	cmd.Flags().BoolVar(&flags.all, "all", false, "list every transition and every obstacle, however many there are")
	s.svgFlag(cmd)
	reportFlag(cmd, &flags.report)
	return cmd
}

func traceBoundFlags(cmd *cobra.Command, inputs *solver.Bound, outputs *int) {
	boundFlag(cmd, inputs, "max-inputs", "k", "the most inputs in a trace (default: twice the longest direct way, and at least 32)")
	cmd.Flags().IntVar(outputs, "max-outputs", 0, "at most `N` outputs in a row in a trace (default: twice the number of states)")
}

func (s *session) cover(operand string, flags *coverFlags) (err error) {
	spec, err := s.loadQueued(operand)
	if err != nil {
		return err
	}
	if flags.Settings, err = s.settings(); err != nil {
		return err
	}
	unbounded := int(queue.Unbounded)
	flags.Queues = &queue.Capacities{Input: queue.Capacity(flags.inputs.Or(unbounded)), Output: queue.Capacity(flags.outputs.Or(unbounded))}
	result, err := cover.Transitions(s.ctx, spec, flags.Options)
	if err != nil {
		return err
	}
	body := coverAnswer{
		envelope: verdictOf(result.Verdict, result.Stats), MaxInputs: result.MaxInputs, MaxOutputs: result.MaxOutputs,
		CoveredCount: len(result.Transitions) - len(result.Uncovered()),
	}
	if flags.suite != "" && result.Verdict != cover.Unknown {
		switch suite, err := result.Suite(s.ctx); {
		case err == nil:
			if err := s.saveQueueSuite(flags.suite, suite); err != nil {
				return err
			}
			body.TestCount = new(len(suite.Tests))
		case s.ctx.Err() == nil:
			return err
		default: // the statuses stand, but what was asked for is not done
			result.Verdict, body.Verdict = cover.Unknown, verdictUnknown
		}
	}
	if s.flags.json {
		body.Transitions = coverTransitions(&result)
	}
	pictures := coverage{&result, spec}
	if flags.report != "" {
		if err := s.saveReport(flags.report, pictures.report(), func(p *printer) { p.coverHeadline(&result, &body, s.stopReason()) }); err != nil {
			return err
		}
	}
	return s.answer(&body, func(p *printer) {
		if s.flags.svg != "" {
			pictures.offer(p)
		}
		p.coverHeadline(&result, &body, s.stopReason())
		p.coverage(&result, &body, flags)
	})
}

func coverTransitions(result *cover.Result) []coverTransition {
	transitions := make([]coverTransition, len(result.Transitions))
	for i, t := range result.Transitions {
		transitions[i] = coverTransition{Move: t.Move, Status: t.Status, Trace: t.Trace}
		switch t.Status {
		case cover.Covered:
			transitions[i].K = &t.K
		case cover.BeyondBound, cover.Never:
			transitions[i].Why = new(result.Why(t))
		}
	}
	return transitions
}
