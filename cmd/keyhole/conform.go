package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/conform"
)

func init() { commands = append(commands, conformCommand) }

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

// reach says how far an answer without a witness or a proof goes.
type reach struct {
	MaxActions *solver.Bound `json:"max_actions,omitempty"`
	Longer     int           `json:"longer_action_count,omitempty"`
}

func reachOf(bounded bool, bound solver.Bound, longer int) reach {
	if !bounded || bound < 0 {
		return reach{}
	}
	return reach{&bound, longer}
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
		Args:    cobra.ExactArgs(2),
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
		return fmt.Errorf("give --relation: choose from %s", strings.ReplaceAll(strings.Trim(fmt.Sprint(conform.Relations()), "[]"), " ", ", "))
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
	body := conformAnswer{
		envelope: verdictOf(result.Verdict, result.Stats), Relation: flags.relation,
		Counterexample: result.Counterexample, Witness: result.Witness, Run: result.Run, Refusal: result.Refusal, Reversed: result.Reversed,
		Proof: result.Proof, ReverseProof: result.ReverseProof,
		reach: reachOf(result.Verdict == conform.HoldsToBound || result.Verdict == conform.Unknown, result.Bound, result.Longer),
	}
	return s.answer(&body, func(p *printer) {
		switch {
		case result.Verdict == conform.Unknown:
			p.unknownBeyond(s.stopReason(), "counterexample", body.reach)
		case !flags.relation.Directed():
			p.refusalVerdict(result, flags)
		case result.Verdict == conform.Fails:
			p.counterexample(impl, spec, result, flags)
		default:
			p.assurance(result, flags)
		}
	})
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

func (p *printer) counterexample(impl, spec *models.LTS, result conform.Result, flags conformFlags) {
	culprit, judge := "implementation", "specification"
	if result.Reversed {
		culprit, judge, impl = judge, culprit, spec
	}
	word := result.Counterexample
	fault := fmt.Sprintf("can show a word of %s that the %s cannot", count(len(word), "action"), judge)
	if flags.relation == conform.AsyncQuiescent {
		fault = fmt.Sprintf("can be silent after a word of %s, and the %s cannot", count(len(word), "action"), judge)
	}
	p.line("Fails %s: the %s %s.", flags.relation, culprit, fault)
	p.witness(witness{Observed: word, Run: result.Run, Forbidden: len(word) > 0 && word[len(word)-1].Kind != models.Input})
	p.sinkNote(impl, result.Run)
	switch {
	case flags.output != "":
		p.line("Wrote a test for it to %s. Apply it with 'keyhole run'.", flags.output)
	case flags.relation.Delayed():
		p.line("No counterexample is shorter. Add -o test.json to make a test of it.")
	case flags.relation == conform.Ioco:
		p.line("No counterexample is shorter. --relation queue-suspension tells whether queues hide the fault.")
	}
}

var conformProofs = map[conform.Proof]string{
	conform.Exhausted:      "the search ran out of new states",
	conform.TraceInclusion: "the models conform even with no delay",
	conform.Alternating:    "inputs and outputs alternate in both models, and their traces conform",
	conform.Regular:        "no cycle mixes inputs and outputs, so a finite automaton has all that is allowed",
	conform.BoundedDelay:   "every word is allowed with at most two blocks of outputs under way",
}

func (p *printer) assurance(result conform.Result, flags conformFlags) {
	relation := string(flags.relation)
	if flags.options.BothWays {
		relation += " both ways"
	}
	if result.Verdict == conform.HoldsToBound {
		p.line("Holds to the bound: %s has no counterexample of at most %s.", relation, count(int(result.Bound), "action"))
		p.beyondBound("counterexample", result.Longer, flags.options.MaxActions)
		return
	}
	p.line("Holds: %s has no counterexample of any length.", relation)
	p.line("Proof (%s): %s.", result.Proof, conformProofs[result.Proof])
	if reverse := cmp.Or(result.ReverseProof, result.Proof); reverse != result.Proof {
		p.line("Proof of the reverse (%s): %s.", reverse, conformProofs[reverse])
	}
}

// beyondBound says what a bounded answer leaves open.
func (p *printer) beyondBound(evidence string, longer int, given solver.Bound) {
	switch {
	case longer > 0:
		p.line("There is a longer %s: see it with --max-actions %d.", evidence, longer)
	case given == solver.NoBound:
		p.line("This is no proof: the search stopped at its default. Give --max-actions to go further.")
	default:
		p.line("This is no proof: a longer %s may exist. Raise --max-actions, or leave it out to try harder for a proof.", evidence)
	}
}

func (p *printer) unknownBeyond(reason, evidence string, settled reach) {
	p.line("Unknown: %s.", reason)
	if settled.MaxActions != nil {
		p.line("There is no %s of at most %s.", evidence, count(int(*settled.MaxActions), "action"))
	}
}
