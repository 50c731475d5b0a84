package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver/interop"
)

type interopFlags struct {
	networkFlags
	options           interop.Options
	output, composite string
}

type interopAnswer struct {
	envelope
	Wiring         *wiringJSON       `json:"wiring,omitempty"`
	StateCount     int               `json:"state_count"`
	Local          int               `json:"local_count"`
	Interoperating int               `json:"interoperating_count"`
	Criterion      interop.Criterion `json:"criterion"`
	TestCount      uint64            `json:"test_count"`
	SymbolCount    uint64            `json:"symbol_count"`
	Sizes          []interop.Size    `json:"sizes"`
	FaultCount     int               `json:"fault_count"`
	Faults         []interop.Fault   `json:"faults"`
}

var interopGuarantees = map[interop.Criterion]string{
	interop.Exhaustive:  "every maximal acyclic path and simple cycle",
	interop.Complete:    "every maximal acyclic path and simple cycle that interoperates",
	interop.Minimal:     "the interactions of every acyclic path and simple cycle",
	interop.Transitions: "every interoperating transition",
}

func interopCommand(s *session) *cobra.Command {
	var f interopFlags
	cmd := &cobra.Command{
		Use: "interop MACHINE...", GroupID: groupNetworks, Args: needMachines,
		Short: "Generate tests of every way in which peers interact",
		Long: `Build the composite of two or more Mealy machines, report the faults of the design
itself, and generate an interoperability suite. A single operand is a ready composite,
with interop=true on its interoperating transitions.

  exhaustive   every maximal acyclic path and simple cycle
  complete     those of them with an interoperating transition
  minimal      as complete, but local detours make no further test
  transitions  each interoperating transition at least once`,
		Example: `  keyhole interop examples/interop/caller.dot examples/interop/callee.dot -o suite.json
  keyhole interop examples/interop/paper.dot --criterion complete`,
		RunE: func(_ *cobra.Command, operands []string) error { return s.interop(operands, &f) },
	}
	f.register(cmd)
	choiceFlag(cmd, &f.options.Criterion, "criterion", "what to cover", interop.Minimal, interop.Complete, interop.Exhaustive, interop.Transitions)
	flags := cmd.Flags()
	flags.BoolVar(&f.options.DropPrefixes, "drop-prefixes", false, "drop each test that is a prefix of another; under minimal, by its interactions")
	flags.Uint64Var(&f.options.MaxTests, "max-tests", interop.DefaultMaxTests, "refuse a suite of more than `N` tests")
	flags.Uint64Var(&f.options.MaxSymbols, "max-symbols", interop.DefaultMaxSymbols, "refuse a suite of more than `N` input symbols, one for each step")
	flags.StringVarP(&f.output, "output", "o", "", "write the suite to this `file`")
	flags.StringVar(&f.composite, "composite", "", "write the composite machine to this `file`")
	s.svgFlag(cmd)
	return cmd
}

func (s *session) interop(operands []string, f *interopFlags) (err error) {
	if f.options.MaxTests == 0 || f.options.MaxSymbols == 0 {
		return errors.New("--max-tests and --max-symbols must be at least 1")
	}
	if f.options.Settings, err = s.settings(); err != nil {
		return err
	}
	n, composite, err := s.loadComposite(operands, f)
	if err != nil {
		return err
	}
	result, err := interop.Generate(s.ctx, composite, f.options)
	onlyCounted := errors.Is(err, interop.ErrTooLarge)
	if onlyCounted {
		err = s.weighOversize(err, &result, f)
	}
	if err == nil {
		err = s.saveInterop(composite, result, f)
	}
	if err != nil {
		return err
	}
	if result.Interoperating == 0 && len(operands) == 1 {
		s.warn("no reachable transition is marked interop=true: give a ready composite with such marks, or each machine as an operand")
	}
	a := &interopAnswer{
		envelope: verdictOf(result.Verdict, result.Stats), StateCount: result.States, Local: result.Local, Interoperating: result.Interoperating,
		Criterion: f.options.Criterion, TestCount: result.Size.Tests, SymbolCount: result.Size.Symbols, Sizes: result.Sizes,
		FaultCount: composite.FaultCount, Faults: append([]interop.Fault{}, composite.Faults...),
	}
	if len(operands) > 1 {
		wiring := n.wiring()
		a.Wiring = &wiring
	}
	return s.answer(a, func(p *printer) {
		if result.Verdict == interop.Unknown {
			p.line("Unknown: %s. The suite of --criterion transitions stays small.", s.stopReason())
		} else {
			p.line("Generated: %s with %s, for %s.", count(a.TestCount, "test"), count(a.SymbolCount, "step"), interopGuarantees[a.Criterion])
		}
		a.print(p)
		p.wiring(n)
		if result.Verdict == interop.Generated && !onlyCounted {
			p.interopTests(result, f)
		}
	})
}

func (s *session) loadComposite(operands []string, f *interopFlags) (n *network, composite *interop.Composite, err error) {
	if n, err = s.loadNetwork(operands, &f.networkFlags); err != nil {
		return nil, nil, err
	}
	if len(operands) == 1 {
		composite, err = interop.Ready(n.Machine(0))
		return n, composite, err
	}
	if composite, err = interop.Compose(s.ctx, n.Network, f.options.Settings); err == nil && composite.FaultCount > 0 {
		s.warn("the design has %s, which no test applies; the nearest is that %s", count(composite.FaultCount, "fault"), designFault(composite.Faults[0]))
	}
	return n, composite, err
}

// weighOversize lets a suite beyond the limits pass if only its size is wanted, and that is known.
func (s *session) weighOversize(cause error, result *interop.Result, f *interopFlags) error {
	advice := "raise --max-tests or --max-symbols"
	if small := result.Sizes[len(result.Sizes)-1]; f.options.Criterion != interop.Transitions {
		advice = fmt.Sprintf("use --criterion transitions (%s), or %s", atLeast(small, count(small.Tests, "test")), advice)
	}
	if f.output != "" || !result.Size.Exact {
		size := atLeast(result.Size, count(result.Size.Tests, "test")+" with "+count(result.Size.Symbols, "step"))
		return fmt.Errorf("%w; %s needs %s: %s", cause, f.options.Criterion, size, advice)
	}
	s.warn("%v, so it is only counted; to write one, %s", cause, advice)
	result.Verdict = interop.Generated
	return nil
}

func (s *session) saveInterop(composite *interop.Composite, result interop.Result, f *interopFlags) error {
	if f.output != "" && result.Verdict == interop.Generated {
		if err := s.saveSequences(f.output, format.SuiteInfo{Guarantee: interopGuarantees[f.options.Criterion]}, result.Tests()); err != nil {
			return err
		}
	}
	if f.composite == "" {
		return nil
	}
	return s.saveMachine(f.composite, composite.Machine)
}
