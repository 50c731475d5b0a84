package main

import (
	"cmp"
	"fmt"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver/conform"
	"github.com/keyhole/keyhole/solver/trace"
)

func (p *printer) counterexample(impl, spec *models.LTS, result conform.Result, judged trace.MemberResult, flags conformFlags) {
	culprit, judge := "implementation", "specification"
	if result.Reversed {
		culprit, judge, impl = judge, culprit, spec
	}
	word := result.Counterexample
	fault := fmt.Sprintf("can show a word of %s that the %s cannot", count(len(word), "action"), judge)
	lastForbidden := len(word) > 0 && word[len(word)-1].Kind != models.Input
	if flags.relation == conform.AsyncQuiescent {
		lastForbidden = lastForbidden && judged.At == len(word) && !judged.Unfinished
		fault = fmt.Sprintf("can be silent after a word of %s, and the %s cannot", count(len(word), "action"), judge)
	}
	p.line("Fails %s: the %s %s.", flags.relation, culprit, fault)
	p.witness(witness{Observed: word, Run: result.Run, Forbidden: lastForbidden})
	switch {
	case judged.Verdict != trace.Forbidden:
	case judged.Unfinished && len(judged.Expected) == 0:
		p.line("The %s shows this word too, but then only steps internally.", judge)
	case judged.Unfinished:
		p.line("The %s shows this word too, but still has an output to give: %s.", judge, alternatives(judged.Expected))
	case len(judged.Expected) == 0:
		p.line("At action %d the %s allows no output.", judged.At, judge)
	default:
		p.line("At action %d the %s allows %s.", judged.At, judge, alternatives(judged.Expected))
	}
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
		p.line("Holds to the bound: %s has no counterexample of at most %s.", relation, count(result.Cleared, "action"))
		p.beyondBound("counterexample", result.Longer, flags.options.MaxActions)
		return
	}
	p.line("Holds: %s has no counterexample of any length.", relation)
	p.line("Proof (%s): %s.", result.Proof, conformProofs[result.Proof])
	if reverse := cmp.Or(result.ReverseProof, result.Proof); reverse != result.Proof {
		p.line("Proof of the reverse (%s): %s.", reverse, conformProofs[reverse])
	}
}

// refusalVerdict prints an answer for trace, conf or one of their family.
func (p *printer) refusalVerdict(result conform.Result, flags conformFlags) {
	relation, culprit, judge := string(flags.relation), "implementation", "specification"
	if flags.env.operand != "" {
		relation += " through the environment"
	}
	if result.Reversed {
		culprit, judge = judge, culprit
	}
	refuses := func(word models.Word) string {
		return fmt.Sprintf("%s the %s may refuse %s, and the %s may not", afterWord(word), culprit, format.ActionSet(result.Refusal), judge)
	}
	switch {
	case result.Verdict != conform.Fails:
		flags.relation = conform.Relation(relation)
		p.assurance(result, flags)
		if result.Witness != nil {
			p.offer(func() witness { return witness{Observed: result.Witness, Refusal: result.Refusal} })
			p.line("The fault that makes it so: %s.", refuses(result.Witness))
		}
		return
	case result.Counterexample == nil:
		p.line("Fails %s: the %s has no fault, since conf holds.", relation, culprit)
		return
	case result.Refusal == nil:
		p.line("Fails %s: the %s has a trace of %s that the %s lacks.", relation, culprit, count(len(result.Counterexample), "action"), judge)
	default:
		p.line("Fails %s: %s.", relation, refuses(result.Counterexample))
	}
	p.witness(witness{Observed: result.Counterexample, Run: result.Run, Forbidden: result.Refusal == nil, Refusal: result.Refusal})
	if result.Refusal != nil && len(result.Run) > 0 {
		p.line("The %s is then in state %s.", culprit, result.Run[len(result.Run)-1].To)
	}
	if result.Refusal != nil && flags.env.operand == "" {
		p.line("No counterexample is shorter. Add --env to see whether an environment hides the fault.")
	}
}
