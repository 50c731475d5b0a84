package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/compose"
)

type composeAnswer struct {
	envelope
	Wiring      wiringJSON        `json:"wiring"`
	Time        models.TimeDomain `json:"time"`
	States      int               `json:"state_count"`
	Transitions int               `json:"transition_count"`
	Steps       []models.Step     `json:"steps"`
}

type composeFlags struct {
	networkFlags
	abstract       bool
	maxTransitions int
	output         string
}

func composeCommand(s *session) *cobra.Command {
	var flags composeFlags
	cmd := &cobra.Command{
		Use:     "compose MACHINE...",
		GroupID: groupNetworks,
		Short:   "Build the one machine that behaves as a network does, or find a livelock",
		Long: `Compose builds the reachable part of the composed timed machine, or with --abstract
its FSM abstraction, a plain Mealy machine. If a dialogue can go on for ever, it shows
a shortest sequence that causes it.

Where an idle component's clock can keep the fraction of a wait, the network may not
be one timed machine. Compose then uses ticks and warns, or refuses --time dense.`,
		Example: "  keyhole compose examples/timed/context.dot examples/timed/embedded.dot -o composed.dot",
		Args:    needMachines,
		RunE:    func(_ *cobra.Command, operands []string) error { return s.compose(operands, &flags) },
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&flags.abstract, "abstract", false, "give the FSM abstraction, with waits and delays in the names")
	cmd.Flags().IntVar(&flags.maxTransitions, "max-transitions", compose.DefaultMaxTransitions, "refuse a machine with more than `N` transitions")
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write the machine to this `file`")
	s.svgFlag(cmd)
	return cmd
}

func (s *session) compose(operands []string, flags *composeFlags) error {
	if flags.maxTransitions < 1 {
		return errors.New("--max-transitions must be at least 1")
	}
	n, err := s.loadNetwork(operands, &flags.networkFlags)
	if err != nil {
		return err
	}
	result, err := s.composed(n, flags)
	switch {
	case errors.Is(err, compose.ErrTooLarge):
		return fmt.Errorf("%w; raise --max-transitions, or use distinguish or mutate, which need no composed machine", err)
	case errors.Is(err, compose.ErrInexact):
		return fmt.Errorf("%w; use --time ticks, or distinguish or mutate, which are exact in dense time", err)
	case err != nil:
		return err
	}
	body := composeAnswer{envelope: verdictOf(result.Verdict, result.Stats), Wiring: n.wiring(), Time: result.Time, Steps: append([]models.Step{}, result.Steps...)}
	if m := result.Machine; m != nil {
		body.States, body.Transitions = m.StateCount(), len(m.Rules())
	}
	if result.Verdict == compose.Composed && flags.output != "" {
		if err := s.saveMachine(flags.output, result.Machine); err != nil {
			return err
		}
	}
	return s.answer(&body, func(p *printer) { p.composition(n, result, &body, flags, s.stopReason()) })
}

// composed gives the machine that the flags ask for, and warns of what it leaves out.
func (s *session) composed(n *network, flags *composeFlags) (compose.Result, error) {
	settings, err := s.settings()
	if err != nil {
		return compose.Result{}, err
	}
	options := compose.Options{Settings: settings, Time: flags.time, MaxTransitions: flags.maxTransitions}
	result, err := compose.Network(s.ctx, n.Network, options)
	if result.Inexact != nil {
		s.warn("%v; composed in ticks instead", result.Inexact)
	}
	if err != nil || result.Verdict != compose.Composed {
		return result, err
	}
	if result.Inexact != nil {
		err = s.warnOfLivelock(n, solver.NoBound)
	}
	if err == nil && flags.abstract {
		var abstraction compose.Abstraction
		options.Time = result.Time
		abstraction, err = compose.Abstract(s.ctx, result.Machine, 0, options)
		result.Machine = abstraction.Machine
	}
	return result, err
}
