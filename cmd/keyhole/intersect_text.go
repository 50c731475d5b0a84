package main

import (
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/intersect"
)

var intersectProofs = map[intersect.Proof]string{
	intersect.Exhausted:   "the search ran out of new states",
	intersect.Alternating: "inputs and outputs alternate in both automata, and they share no word",
	intersect.Regular:     "no cycle mixes inputs and outputs, so a finite automaton has all the observations",
}

func (p *printer) intersection(model *models.LTS, result intersect.Result, options intersect.Options) {
	both := languageNames[options.Language] + "(model) and L(property)"
	if options.DelayProperty {
		both = languageNames[options.Language] + "(model) and Tr(property)"
	}
	switch result.Verdict {
	case intersect.Found:
		p.line("Found: %s share a word of %s, and none shorter.", both, count(len(result.Witness), "action"))
		p.witness(witness{Observed: result.Witness, Run: result.Run})
		p.sinkNote(model, result.Run)
	case intersect.Empty:
		p.line("Empty: %s share no word of any length.", both)
		p.line("Proof (%s): %s.", result.Proof, intersectProofs[result.Proof])
	default:
		p.line("Empty to the bound: %s share no word of at most %s.", both, count(result.Cleared, "action"))
		p.beyondBound("witness", result.Longer, options.MaxActions)
	}
}
