package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/distinguish"
)

type distinguishAnswer struct {
	envelope
	Wiring      wiringJSON        `json:"wiring"`
	Time        models.TimeDomain `json:"time"`
	Component   string            `json:"component"`
	Steps       []models.Step     `json:"steps"`
	MutantSteps []models.Step     `json:"mutant_steps"`
	Cleared     *int              `json:"cleared,omitempty"` // absent once every length is cleared
	Masked      bool              `json:"masked"`
}

type distinguishFlags struct {
	networkFlags
	mutant, output string
	maxInputs      solver.Bound
}

func distinguishCommand(s *session) *cobra.Command {
	var flags distinguishFlags
	cmd := &cobra.Command{
		Use:     "distinguish MACHINE... --component NAME --mutant FILE",
		GroupID: groupNetworks,
		Short:   "Find a shortest timed sequence that shows a faulty component through its context",
		Long: `Distinguish puts the mutant in the place of one component, and looks for a shortest
sequence of inputs and waits on which the two networks differ: in an output, in a
delay, or because the mutant livelocks or has no transition. It builds no composed
machine, and is exact in dense time.

Without -k, explicit search goes on until it is settled or holds 512 MiB (with
guards, at most to 10,000 inputs), and the SAT engine to 32 inputs.`,
		Example: `  keyhole distinguish examples/timed/keypad.dot examples/timed/lock.dot \
    --component lock --mutant examples/timed/lock-faulty.dot`,
		Args: needMachines,
		RunE: func(_ *cobra.Command, operands []string) error { return s.distinguish(operands, &flags) },
	}
	flags.register(cmd)
	flags.registerComponent(cmd)
	cmd.Flags().StringVar(&flags.mutant, "mutant", "", "the `file` with the faulty component")
	boundFlag(cmd, &flags.maxInputs, "max-inputs", "k", "look at sequences of at most N inputs")
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write the sequence to this `file`, as a suite")
	s.svgFlag(cmd)
	return cmd
}

func (s *session) distinguish(operands []string, flags *distinguishFlags) error {
	if flags.mutant == "" {
		return errors.New("give the faulty component with --mutant FILE")
	}
	n, err := s.loadNetwork(operands, &flags.networkFlags)
	if err != nil {
		return err
	}
	c, err := n.underTest()
	if err != nil {
		return err
	}
	mutant, err := s.loadMutant(n, c, flags.mutant)
	if err != nil {
		return err
	}
	settings, err := s.settings()
	if err != nil {
		return err
	}
	if err := s.warnOfLivelock(n, flags.maxInputs); err != nil {
		return err
	}
	result, err := distinguish.Networks(s.ctx, n.Network, mutant, distinguish.Options{Settings: settings, MaxInputs: flags.maxInputs, Time: flags.time})
	if err != nil {
		return err
	}
	if flags.output != "" && result.Verdict != distinguish.Unknown {
		var tests []models.SequenceTest
		if result.Steps != nil {
			tests = append(tests, models.SequenceTest{Steps: result.Steps})
		}
		if err := s.saveSequences(flags.output, format.SuiteInfo{Time: flags.domain()}, slices.Values(tests)); err != nil {
			return err
		}
	}
	body := distinguishAnswer{
		envelope: verdictOf(result.Verdict, result.Stats), Wiring: n.wiring(), Time: flags.domain(), Component: n.Machine(c).Name(),
		Steps: append([]models.Step{}, result.Steps...), MutantSteps: append([]models.Step{}, result.MutantSteps...), Masked: result.Masked,
	}
	if result.Verdict != distinguish.Equivalent {
		body.Cleared = &result.Cleared
	}
	return s.answer(&body, func(p *printer) { p.distinction(n, n.Timed() || mutant.Timed(), result, &body, flags) })
}
