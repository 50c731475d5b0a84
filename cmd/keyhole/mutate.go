package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/mutate"
)

type mutateFlags struct {
	networkFlags
	faults                                  []string
	domain, suite, output, survivor, report string
	maxInputs                               solver.Bound
	all                                     bool
}

func mutateCommand(s *session) *cobra.Command {
	var flags mutateFlags
	cmd := &cobra.Command{
		Use:     "mutate MACHINE... --component NAME [--faults LIST | --domain FILE]",
		GroupID: groupNetworks,
		Short:   "Tell which faults of a component can be seen, and build or score a suite for them",
		Long: `Mutate lists the single faults of one component as killed (with a test), masked by
the context, or equivalent, and builds a small suite that kills all that can be killed.

With --domain the mutants are those of a mutation machine: the component plus
alternative transitions, and perhaps spare states. The suite is then complete for
all of them, however many there are.

With --suite it scores that suite, and -o writes it with what it lacks added.`,
		Example: `  keyhole mutate examples/mutation/gateway.dot examples/mutation/mailbox.dot --component mailbox
  keyhole mutate examples/mutation/gateway.dot examples/mutation/mailbox.dot --component mailbox \
    --domain examples/mutation/mailbox-domain.dot -o suite.json`,
		Args: needMachines,
		RunE: func(_ *cobra.Command, operands []string) error { return s.mutate(operands, &flags) },
	}
	flags.register(cmd)
	flags.registerComponent(cmd)
	listFlag(cmd, &flags.faults, "faults", "the `kinds` of single fault: output, transfer, delay, guard (default: all, or the first two if nothing is timed)")
	cmd.Flags().StringVar(&flags.domain, "domain", "", "the `file` with a mutation machine")
	cmd.Flags().StringVar(&flags.suite, "suite", "", "score the suite in this `file`")
	cmd.Flags().StringVar(&flags.survivor, "survivor", "", "write a mutant of the domain that the suite misses to this `file`")
	cmd.Flags().BoolVar(&flags.all, "all", false, "print every transition, fault and test, however many there are")
	boundFlag(cmd, &flags.maxInputs, "max-inputs", "k", "use tests of at most N inputs")
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write the suite to this `file`")
	s.svgFlag(cmd)
	reportFlag(cmd, &flags.report)
	return cmd
}

// mutation is a question about a component, and the keys that both kinds of answer have.
type mutation struct {
	envelope
	Wiring      wiringJSON            `json:"wiring"`
	Time        models.TimeDomain     `json:"time"`
	Component   string                `json:"component"`
	MutantCount string                `json:"mutant_count"`
	MaxInputs   *int                  `json:"max_inputs,omitempty"`
	GivenCount  int                   `json:"given_count"`
	TestCount   int                   `json:"test_count"`
	SymbolCount int                   `json:"symbol_count"`
	Tests       []models.SequenceTest `json:"tests"`

	network   *network
	component models.Component
	flags     *mutateFlags
	options   mutate.Options
}

func (s *session) mutate(operands []string, flags *mutateFlags) (err error) {
	switch {
	case flags.faults != nil && flags.domain != "":
		return errors.New("give either --faults or --domain, not both")
	case flags.report != "" && flags.domain != "":
		return errors.New("--report shows single faults by transition, so it does not go with --domain")
	case flags.survivor != "" && (flags.domain == "" || flags.suite == ""):
		return errors.New("--survivor needs --domain and --suite")
	}
	m := &mutation{flags: flags, options: mutate.Options{MaxInputs: flags.maxInputs, Time: flags.time, Extend: flags.output != ""}}
	if m.network, err = s.loadNetwork(operands, &flags.networkFlags); err != nil {
		return err
	}
	if m.component, err = m.network.underTest(); err != nil {
		return err
	}
	if m.options.Settings, err = s.settings(); err != nil {
		return err
	}
	if flags.suite != "" {
		suite, err := s.loadSuite(flags.suite, models.SequenceKind)
		if err != nil {
			return err
		}
		m.options.Suite = append([]models.SequenceTest{}, suite.Sequences...)
	}
	if err := s.warnOfLivelock(m.network, flags.maxInputs); err != nil {
		return err
	}
	if flags.domain != "" {
		err = s.mutateDomain(m)
	} else {
		err = s.mutateFaults(m)
	}
	if errors.Is(err, mutate.ErrSuite) {
		return fmt.Errorf("%s: %w", flags.suite, err)
	}
	return err
}

// settleMutation fills in the common keys, and writes the suite. If it is whole, it kills
// every one of the mutants that can be killed.
func (s *session) settleMutation(m *mutation, result mutate.Result, whole bool, mutants string) error {
	m.envelope, m.Wiring, m.Time = verdictOf(result.Verdict, result.Stats), m.network.wiring(), m.flags.networkFlags.domain()
	m.Component, m.GivenCount = m.network.Machine(m.component).Name(), len(m.options.Suite)
	m.Tests, m.TestCount, m.SymbolCount = append([]models.SequenceTest{}, result.Tests...), len(result.Tests), inputsIn(result.Tests)
	guarantee := fmt.Sprintf("kills every %s of %s that any test kills", mutants, models.Quote(m.Component))
	if result.Bound != solver.NoBound {
		m.MaxInputs = new(result.Bound.Or(0))
		guarantee = strings.Replace(guarantee, "any test", "a test of up to "+count(*m.MaxInputs, "input"), 1)
	}
	number := func(i int) string { return fmt.Sprint(i + 1) }
	if len(result.Truncated) > 0 {
		s.warn("%s: where the specification stops defining a test, the rest is left out: test %s", m.flags.suite, firstFew(result.Truncated, ", ", number))
	}
	if len(result.Corrected) > 0 {
		s.warn("%s: where a test expects something else than the specification does, the specification counts: test %s", m.flags.suite, firstFew(result.Corrected, ", ", number))
	}
	if m.flags.output == "" {
		return nil
	}
	info := format.SuiteInfo{Time: m.Time}
	if whole {
		info.Guarantee = guarantee
	}
	return s.saveSequences(m.flags.output, info, slices.Values(result.Tests))
}

func inputsIn(tests []models.SequenceTest) (inputs int) {
	for _, test := range tests {
		inputs += len(test.Steps)
	}
	return inputs
}
