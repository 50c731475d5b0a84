package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver/compose"
	"github.com/keyhole/keyhole/solver/suite"
)

type suiteAnswer struct {
	envelope
	Wiring        wiringJSON        `json:"wiring"`
	Method        suite.Method      `json:"method"`
	Guarantee     string            `json:"guarantee"`
	Complete      bool              `json:"complete"`
	Time          models.TimeDomain `json:"time"`
	States        int               `json:"state_count"`
	MinimalStates int               `json:"minimal_state_count,omitempty"`
	Tests         int               `json:"test_count"`
	Symbols       int64             `json:"symbol_count"`
	*reductionJSON
}

type reductionJSON struct {
	Component   string `json:"component"`
	FullTests   int    `json:"full_test_count"`
	FullSymbols int64  `json:"full_symbol_count"`
}

type suiteFlags struct {
	networkFlags
	options suite.Options
	output  string
}

func suiteCommand(s *session) *cobra.Command {
	var flags suiteFlags
	cmd := &cobra.Command{
		Use:     "suite MACHINE...",
		GroupID: groupNetworks,
		Short:   "Make a black-box suite with guaranteed fault coverage",
		Long: `Suite makes tests that detect every faulty implementation with at most as many states
as the minimised specification, plus --extra-states. The methods best, hsi, wp and w
all guarantee that, and best makes the smallest suites. A tour only takes every
transition, which detects wrong outputs and delays.

The specification is one deterministic machine or a network, timed or not. With
--component the other machines are taken to be correct, and needless tests are dropped.`,
		Example: `  keyhole suite examples/suites/session.dot --extra-states 1 -o suite.json
  keyhole suite examples/suites/panel.dot examples/suites/lock.dot --component lock`,
		Args: needMachines,
		RunE: func(cmd *cobra.Command, operands []string) error {
			if cmd.Flags().Changed("max-symbols") && flags.options.MaxSymbols < 1 {
				return errors.New("--max-symbols must be at least 1")
			}
			return s.suite(operands, &flags)
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&flags.component, "component", "", "reduce the suite for faults in the component with this `name`")
	choiceFlag(cmd, &flags.options.Method, "method", "how to make the suite", suite.Best, suite.Tour, suite.W, suite.Wp, suite.HSI)
	cmd.Flags().IntVar(&flags.options.ExtraStates, "extra-states", 0, "allow for implementations with `N` more states")
	cmd.Flags().Int64Var(&flags.options.MaxSymbols, "max-symbols", 0, fmt.Sprintf("refuse a suite of more than `N` input symbols (default %d)", suite.DefaultMaxSymbols))
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write the suite to this `file`; to a .txt file, its inputs only")
	return cmd
}

func (s *session) suite(operands []string, flags *suiteFlags) error {
	n, err := s.loadNetwork(operands, &flags.networkFlags)
	if err != nil {
		return err
	}
	result, err := s.generateSuite(n, flags)
	if err != nil {
		return err
	}
	if result.Verdict == suite.Unknown {
		return s.ctx.Err() // part of a suite guarantees nothing
	}
	if flags.output != "" {
		if err := s.saveSequences(flags.output, format.SuiteInfo{Guarantee: result.Guarantee, Time: result.Time}, result.Tests()); err != nil {
			return err
		}
	}
	body := suiteAnswer{
		envelope: verdictOf(result.Verdict, result.Stats), Wiring: n.wiring(), Method: flags.options.Method,
		Guarantee: result.Guarantee, Time: result.Time, States: result.States, MinimalStates: result.MinimalStates,
		Tests: result.Size.Tests, Symbols: result.Size.Symbols, Complete: flags.options.Method != suite.Tour && result.Shortfall == nil,
	}
	if flags.component != "" {
		body.reductionJSON = &reductionJSON{flags.component, result.FullSize.Tests, result.FullSize.Symbols}
	}
	return s.answer(&body, func(p *printer) { p.blackBoxSuite(n, &result, flags) })
}

// generateSuite makes the suite, with warnings for what it leaves out and advice in its errors.
func (s *session) generateSuite(n *network, flags *suiteFlags) (result suite.Result, err error) {
	options := flags.options
	options.Time, options.Component = flags.time, flags.component
	if options.Settings, err = s.settings(); err == nil && flags.component != "" {
		_, err = n.underTest()
	}
	if err != nil {
		return result, err
	}
	result, err = suite.Generate(s.ctx, n.Network, options)
	switch _, oversized := errors.AsType[*suite.SizeError](err); {
	case oversized:
		return result, fmt.Errorf("%w; %s", err, smallerSuite(options))
	case errors.Is(err, compose.ErrTooLarge):
		return result, fmt.Errorf("%w; try --method tour, or mutate, which needs no composed machine", err)
	case errors.Is(err, compose.ErrInexact):
		return result, fmt.Errorf("%w; use --time ticks, or mutate, which is exact in dense time", err)
	case err != nil:
		return result, err
	}
	if result.Inexact != nil {
		s.warn("the suite is in ticks, since %v", result.Inexact)
	}
	if result.Livelock != nil {
		s.warn("the specification livelocks on %s, so no test goes there", models.FormatInputs(result.Livelock))
	}
	if short := result.Shortfall; short != nil {
		s.warn("the suite is not complete, since no defined sequence tells %s from %s: to be complete %v; specify more transitions, or give a larger --max-symbols",
			models.Quote(short.Compatible[0]), models.Quote(short.Compatible[1]), &short.Cost)
	}
	if options.Method == suite.Tour && options.ExtraStates > 0 {
		s.warn("a tour identifies no state, so --extra-states has no effect")
	}
	return result, nil
}

func smallerSuite(options suite.Options) string {
	switch {
	case options.Method == suite.Tour:
		return "raise --max-symbols"
	case options.Method != suite.Best:
		return "use --method best, or raise --max-symbols"
	case options.ExtraStates > 0:
		return "use fewer --extra-states, or raise --max-symbols"
	}
	return "use --method tour, or raise --max-symbols"
}
