package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/capacity"
)

type suiteCapacityAnswer struct {
	envelope
	queue.Capacities
	InputWitness  models.Word `json:"input_witness"`
	OutputWitness models.Word `json:"output_witness"`
}

type frontAnswer struct {
	envelope
	MaxInputs int                `json:"max_inputs"`
	Front     []queue.Capacities `json:"front"`
}

func capacityCommand(s *session) *cobra.Command {
	var options capacity.Options
	var suite string
	cmd := &cobra.Command{
		Use: "capacity SPEC [--suite FILE | -k N]", GroupID: groupQueues,
		Short: "Find how small the queues can be",
		Long: `With --suite, find the least queue sizes that no trace of the suite can overflow.
Otherwise find the Pareto front: the least pairs of sizes with which every transition
that can be covered with k inputs still can.`,
		Example: "  keyhole capacity examples/pop3.dot -k 8\n  keyhole capacity examples/pop3.dot --suite suite.json",
		Args:    operandCount(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if suite != "" && options.MaxInputs != solver.NoBound {
				return errors.New("give --suite to size the queues of a suite, or -k for the front, but not both")
			}
			spec, err := s.loadQueued(args[0])
			if err != nil {
				return err
			}
			if options.Settings, err = s.settings(); err != nil {
				return err
			}
			if suite != "" {
				return s.suiteCapacity(spec, suite, options)
			}
			return s.front(spec, options)
		},
	}
	traceBoundFlags(cmd, &options.MaxInputs, &options.MaxOutputs)
	cmd.Flags().StringVar(&suite, "suite", "", "size the queues for the suite in this `file`")
	s.svgFlag(cmd)
	return cmd
}

func (s *session) suiteCapacity(spec *models.LTS, path string, options capacity.Options) error {
	suite, err := s.loadSuite(path, models.QueueKind)
	if err != nil {
		return err
	}
	result, err := capacity.OfSuite(s.ctx, spec, suite.Queue, options)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if result.Verdict == capacity.Unknown {
		return s.answerUnknown(result.Stats)
	}
	if result.Unfit != nil {
		s.warn("%s: %v is not a safe trace of this model, so only the runs that stay specified are counted", path, result.Unfit)
	}
	body := suiteCapacityAnswer{verdictOf(result.Verdict, result.Stats), result.Capacities, result.InputWitness, result.OutputWitness}
	return s.answer(&body, func(p *printer) { p.suiteCapacity(s.ctx, spec, result) })
}

func (s *session) front(spec *models.LTS, options capacity.Options) error {
	result, err := capacity.Front(s.ctx, spec, options)
	if err != nil {
		return err
	}
	body := frontAnswer{verdictOf(result.Verdict, result.Stats), result.MaxInputs, append([]queue.Capacities{}, result.Front...)}
	return s.answer(&body, func(p *printer) { p.front(result, &body) })
}
