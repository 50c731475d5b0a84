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

func init() { commands = append(commands, capacityCommand) }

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
	return s.answer(&body, func(p *printer) {
		p.line("Minimal: input capacity %v, output capacity %v. No trace of the suite overflows these queues.", result.Input, result.Output)
		p.offer(func() witness { return backlogWitness(s.ctx, spec, result.InputWitness, result.Input) })
		p.fullest("input", result.Input, result.InputWitness)
		p.fullest("output", result.Output, result.OutputWitness)
		p.line("Without --suite, 'keyhole capacity' looks for other traces that need less.")
	})
}

func (p *printer) fullest(name string, size queue.Capacity, word models.Word) {
	when := "after " + word.String()
	if len(word) == 0 {
		when = "before the first input"
	}
	if size == queue.Unbounded {
		p.line("  A cycle can fill any %s queue %s", name, when)
	} else if size > 0 {
		p.line("  The %s queue can hold %v %s", name, size, when)
	}
}

func (s *session) front(spec *models.LTS, options capacity.Options) error {
	result, err := capacity.Front(s.ctx, spec, options)
	if err != nil {
		return err
	}
	body := frontAnswer{verdictOf(result.Verdict, result.Stats), result.MaxInputs, append([]queue.Capacities{}, result.Front...)}
	return s.answer(&body, func(p *printer) {
		if result.Verdict == capacity.Unknown {
			p.line("Unknown: %s. The front has %s so far.", body.Stopped, count(len(result.Front), "point"))
		} else {
			p.line("Minimal: these queues lose no transition that can be tested with %s, and no smaller ones do.", count(result.MaxInputs, "input"))
		}
		for _, point := range result.Front {
			p.line("  input %v, output %v", point.Input, point.Output)
		}
		if len(result.Front) > 0 {
			p.line("'keyhole cover' with --input-capacity and --output-capacity gives the tests for a pair.")
		}
	})
}
