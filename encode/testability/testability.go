// Package testability encodes which refusals of one state a test through the
// environment detects.
//
// Variables:
//
//	refused[a]  the implementation refuses action a, one for each that the state offers
//	detected    some probe shows that refusal
//
// Clauses define detected, in both directions, as the disjunction over the probes
// of: every gate of the probe is refused, and so is one action of each of its
// rivals. The caller then adds one clause for each set that it has found: no
// superset of a limit, no subset of a blind spot. Detection is monotone, so the
// first kind removes only detected sets and the second only undetected ones, and
// one solver serves both enumerations.
package testability

import "github.com/keyhole/keyhole/encode/cnf"

// Probe is one situation in which a test meets the state, with the environment
// stable. Actions are numbered from 0 among those that the state offers.
type Probe struct {
	// Gates are on offer from the environment. Unless all are refused, the system moves on.
	Gates []int
	// Rivals has one set for each way in which the correct system may stand still
	// after the same test: the outer actions that it would still accept. The fault
	// shows only if it refuses something from each.
	Rivals [][]int
}

// Encoding is the formula for one state.
type Encoding struct {
	// Detected is true exactly when a probe shows the refusal.
	Detected cnf.Lit
	formula  *cnf.Formula
	refused  []cnf.Lit
}

// New adds the clauses for a state that offers the given number of actions.
func New(f *cnf.Formula, actions int, probes []Probe) *Encoding {
	e := &Encoding{formula: f, refused: make([]cnf.Lit, actions)}
	for a := range e.refused {
		e.refused[a] = f.Fresh()
	}
	shows := make([]cnf.Lit, len(probes))
	for i, probe := range probes {
		needs := e.literals(probe.Gates)
		for _, rival := range probe.Rivals {
			needs = append(needs, f.Or(e.literals(rival)...))
		}
		shows[i] = f.And(needs...)
	}
	e.Detected = f.Or(shows...)
	return e
}

func (e *Encoding) literals(actions []int) []cnf.Lit {
	lits := make([]cnf.Lit, len(actions))
	for i, a := range actions {
		lits[i] = e.refused[a]
	}
	return lits
}

// AcceptOneOf rules out every refusal that holds all of the actions.
func (e *Encoding) AcceptOneOf(actions []int) {
	clause := e.literals(actions)
	for i, l := range clause {
		clause[i] = l.Not()
	}
	e.formula.Add(clause...)
}

// RefuseOneOf rules out every refusal that holds none of the actions.
func (e *Encoding) RefuseOneOf(actions []int) { e.formula.Add(e.literals(actions)...) }

// Refusal lists the actions that a solution refuses, in rising order.
func (e *Encoding) Refusal(solution cnf.Assignment) []int {
	var actions []int
	for a, l := range e.refused {
		if solution.Value(l) {
			actions = append(actions, a)
		}
	}
	return actions
}
