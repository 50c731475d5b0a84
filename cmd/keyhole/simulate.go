package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
)

type simulateAnswer struct {
	envelope
	Wiring wiringJSON    `json:"wiring"`
	Steps  []models.Step `json:"steps"`
}

func simulateCommand(s *session) *cobra.Command {
	var flags networkFlags
	var text string
	cmd := &cobra.Command{
		Use:     "simulate MACHINE... --steps 'INPUT@WAIT ...'",
		GroupID: groupNetworks,
		Short:   "Run a timed sequence on a network, and show the internal dialogue",
		Long: `Simulate applies external inputs to one or more machines. Each input comes a wait
after the previous output: i@2, i@1/3 or i@0.5, and a bare i at once. It stops at a
livelock, or where no transition applies.`,
		Example: "  keyhole simulate examples/timed/context.dot examples/timed/embedded.dot --steps 'i@1 i@1/2'",
		Args:    needMachines,
		RunE: func(cmd *cobra.Command, operands []string) error {
			if !cmd.Flags().Changed("steps") {
				return errors.New("give the inputs with --steps, as in --steps 'i@1 j@1/2'")
			}
			return s.simulate(operands, &flags, text)
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&text, "steps", "", "the `inputs`, separated by spaces, each with its wait after an @")
	s.svgFlag(cmd)
	return cmd
}

func (s *session) simulate(operands []string, flags *networkFlags, text string) error {
	n, err := s.loadNetwork(operands, flags)
	if err != nil {
		return err
	}
	inputs, err := n.ParseInputs(text)
	if err != nil {
		return fmt.Errorf("--steps: %w", err)
	}
	for i, input := range inputs {
		if flags.time == models.TickTime && !input.Wait.IsWhole() {
			return fmt.Errorf("--steps: step %d: with --time ticks a wait is whole, and %v is not", i+1, input.Wait)
		}
	}
	steps := n.Run(inputs)
	return s.answer(&simulateAnswer{verdictOf("ran", solver.Stats{}), n.wiring(), steps}, func(p *printer) {
		if last := len(steps) - 1; last >= 0 && steps[last].Outcome != "" {
			p.line("Ran to step %d of %d, which %s.", len(steps), len(inputs), ending(steps[last], true))
		} else {
			p.line("Ran %s.", count(len(steps), "step"))
		}
		p.witness(witness{Steps: steps, Network: n.Network})
		p.wiring(n)
	})
}
