package main

import (
	"github.com/keyhole/keyhole/solver"
)

// reach says how far an answer without a witness or a proof goes.
type reach struct {
	MaxActions *int `json:"max_actions,omitempty"`
	Longer     int  `json:"longer_action_count,omitempty"`
}

func reachOf(bounded bool, cleared, longer int) reach {
	if !bounded || cleared < 0 {
		return reach{}
	}
	return reach{&cleared, longer}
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
		p.line("There is no %s of at most %s.", evidence, count(*settled.MaxActions, "action"))
	}
}
