package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/conform"
	"github.com/keyhole/keyhole/solver/refusal"
	"github.com/keyhole/keyhole/solver/trace"
)

type conformFlags struct {
	relation conform.Relation
	options  conform.Options
	output   string
	env      environmentFlags
}

type conformAnswer struct {
	envelope
	Relation       conform.Relation `json:"relation"`
	Counterexample models.Word      `json:"counterexample,omitzero"`
	Witness        models.Word      `json:"witness,omitzero"`
	Run            models.Run       `json:"run,omitzero"`
	Refusal        []models.Action  `json:"refusal,omitzero"`
	Reversed       bool             `json:"reversed,omitempty"`
	Proof          conform.Proof    `json:"proof,omitempty"`
	ReverseProof   conform.Proof    `json:"reverse_proof,omitempty"`
	reach
}

func conformCommand(s *session) *cobra.Command {
	var flags conformFlags
	cmd := &cobra.Command{
		Use: "conform IMPL SPEC --relation R", GroupID: groupQueues,
		Short: "Check that an implementation conforms to a specification",
		Long: `Check that IMPL conforms to SPEC. The answer is a shortest counterexample (fails),
a proof for words of every length (holds), or an assurance up to a length (holds-to-bound).

  queue-trace, queue-quiescent, queue-suspension
      through FIFO queues; what SPEC leaves unspecified is not judged
  async, async-partial, async-quiescent
      with delayed outputs; an input that a state lacks leads to a silent sink
  ioco
      without queues, as a baseline
  trace, conf, red, ext, te, improvement, degradation, distortion
      on traces and refusals; actions need no direction, and --env puts both
      models in an environment`,
		Example: "  keyhole conform examples/async/booking-forgetful.dot examples/async/booking.dot --relation queue-suspension",
		Args:    operandCount(2, 2),
		RunE:    func(_ *cobra.Command, args []string) error { return s.conform(args[0], args[1], flags) },
	}
	choiceFlag(cmd, &flags.relation, "relation", "what conforming means", append([]conform.Relation{""}, conform.Relations()...)...)
	boundFlag(cmd, &flags.options.MaxActions, "max-actions", "", "look for counterexamples of at most N actions")
	cmd.Flags().BoolVar(&flags.options.BothWays, "both-ways", false, "check the equivalence: also SPEC against IMPL")
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write a test that detects the counterexample to this `file`")
	flags.env.register(cmd)
	s.svgFlag(cmd)
	return cmd
}

func (f conformFlags) check() error {
	if f.relation == "" {
		return fmt.Errorf("give --relation: choose from %s", strings.Join(wordsOf(conform.Relations()), ", "))
	}
	if f.output != "" && !f.relation.Delayed() {
		return errors.New("-o writes a test that works through queues, so it needs one of the queue or async relations")
	}
	return nil
}

func (s *session) conform(implOperand, specOperand string, flags conformFlags) error {
	if err := flags.check(); err != nil {
		return err
	}
	load := s.loadLTS
	if flags.relation.Directed() {
		load = s.loadIOTS
	}
	impl, err := load(implOperand)
	if err != nil {
		return err
	}
	spec, err := load(specOperand)
	if err != nil {
		return err
	}
	if flags.options.Settings, err = s.settings(); err != nil {
		return err
	}
	if impl, spec, err = s.embedBoth(impl, spec, flags); err != nil {
		return err
	}
	result, err := conform.Check(s.ctx, impl, spec, flags.relation, flags.options)
	if err != nil {
		return err
	}
	if err := s.saveCounterexample(impl, spec, result, flags); err != nil {
		return err
	}
	var judged trace.MemberResult
	if result.Verdict == conform.Fails && flags.relation.Delayed() && (!s.flags.json || s.flags.svg != "") {
		judged = s.judgeCounterexample(impl, spec, result, flags.relation)
	}
	body := conformAnswer{
		envelope: verdictOf(result.Verdict, result.Stats), Relation: flags.relation,
		Counterexample: result.Counterexample, Witness: result.Witness, Run: result.Run, Refusal: result.Refusal, Reversed: result.Reversed,
		Proof: result.Proof, ReverseProof: result.ReverseProof,
		reach: reachOf(result.Verdict == conform.HoldsToBound || result.Verdict == conform.Unknown, result.Cleared, result.Longer),
	}
	return s.answer(&body, func(p *printer) {
		switch {
		case result.Verdict == conform.Unknown:
			p.unknownBeyond(s.stopReason(), "counterexample", body.reach)
		case !flags.relation.Directed():
			p.refusalVerdict(result, flags)
		case result.Verdict == conform.Fails:
			p.counterexample(impl, spec, result, judged, flags)
		default:
			p.assurance(result, flags)
		}
	})
}

// judgeCounterexample finds where the other model parts from a counterexample, and what
// it allows there. The verdict stands without that, so a limit only leaves it empty.
func (s *session) judgeCounterexample(impl, spec *models.LTS, result conform.Result, relation conform.Relation) (judged trace.MemberResult) {
	if result.Reversed {
		impl, spec = spec, impl
	}
	b := spec.Edit()
	for _, a := range impl.Actions() {
		b.Label(a)
	}
	var err error
	settings := solver.Settings{Engine: solver.Explicit}
	if language := queue.Language(relation); language.Check() == nil {
		judged, err = trace.Member(s.ctx, b.Build(), result.Counterexample, trace.MemberOptions{Settings: settings, Language: language})
	} else {
		judged.Result, err = trace.Word(s.ctx, b.Build(), result.Counterexample, trace.Options{Settings: settings})
	}
	if err != nil {
		return trace.MemberResult{}
	}
	return judged
}

func (s *session) saveCounterexample(impl, spec *models.LTS, result conform.Result, flags conformFlags) error {
	if flags.output == "" {
		return nil
	}
	if result.Verdict != conform.Fails {
		s.warn("%s is not written, since there is no counterexample to make a test of", flags.output)
		return nil
	}
	suite, err := conform.Suite(s.ctx, impl, spec, flags.relation, result)
	if err != nil {
		return err
	}
	return s.saveQueueSuite(flags.output, suite)
}

// embedBoth puts both models in the environment, if the flags name one.
func (s *session) embedBoth(impl, spec *models.LTS, flags conformFlags) (_, _ *models.LTS, err error) {
	if flags.env.operand == "" && flags.env.gates == nil {
		return impl, spec, nil
	}
	if flags.relation.Directed() {
		return nil, nil, fmt.Errorf("--env and --gates go with trace, conf and their family, not with %s", flags.relation)
	}
	env, err := s.loadEnvironment(flags.env, spec, impl)
	if err != nil {
		return nil, nil, err
	}
	embed := func(role string, m *models.LTS) (*models.LTS, error) {
		system, err := env.Embed(s.ctx, m)
		if _, diverges := errors.AsType[*refusal.DivergenceError](err); diverges && flags.relation == conform.Trace || err == nil {
			return system.LTS, nil
		}
		return nil, fmt.Errorf("with the %s in the environment, %w", role, err)
	}
	embeddedSpec, err := embed("specification", spec)
	if err != nil {
		return nil, nil, err
	}
	embeddedImpl, err := embed("implementation", impl)
	if err != nil {
		return nil, nil, err
	}
	for _, a := range models.Shared(impl, env.Model) {
		if !env.IsGate(a) {
			s.warn("the implementation and the environment share %v, which the specification lacks: it is no gate unless --gates names it", a)
		}
	}
	return embeddedImpl, embeddedSpec, s.warnOfExcess(env, spec)
}
