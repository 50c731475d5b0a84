// Package distinguish encodes "these inputs and waits tell the two networks apart"
// as a circuit that grows by one external input at a time. No composed machine is
// built: a step costs the sum of the components' sizes, for each round of its dialogue.
//
// The free variables of step d are:
//
//   - its input, one literal for each external input;
//   - W, in binary: how many whole numbers the sum of the waits passes in this wait;
//   - in dense time, how the fraction of that sum compares with the one at each earlier step.
//
// The clauses on them say that there is one input, that the fractions are in a total
// preorder, and that the wait is not negative. All else is gates, for each network:
//
//   - A state is one literal for each state of a component, and the message in transit
//     one for each input of a component.
//   - A clock is a saturating binary number I, which gains W and the delays, and the
//     step at which it was last reset. It is just below, at or just above I as the
//     fraction now is below, at or above the fraction then. That decides any guard.
//   - A dialogue runs in rounds. In a round each component takes its turns, in the
//     order of the wiring, and fires the transition that fits state, message and clock.
//   - A dialogue has looped if a round ends as an earlier one did. One that has neither
//     ended nor looped is unfinished, and needs more rounds.
//
// Redundant clauses say that each component is in one state, trace each difference
// between the networks back to a changed transition, and rule out steps that a
// shortest sequence would not have.
package distinguish

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// Encoding is a specification and a mutant, unrolled side by side.
type Encoding struct {
	f      *cnf.Formula
	time   *timeline
	stages []timetable.Stage
	sides  [2]*side
	inputs [][]cnf.Lit // by step
	rounds int         // that the dialogues of the last step have
	trail  *trail
	needs  *needs // nil if there are guards
}

// New starts an encoding with no steps. It is exact for up to maxInputs of them.
// The mutant must come from [models.Network.WithMutant].
func New(f *cnf.Formula, spec, mutant *models.Network, time models.TimeDomain, maxInputs int) *Encoding {
	e := &Encoding{f: f, time: newTimeline(f, spec, mutant, time, maxInputs), rounds: 1}
	e.stages, _ = timetable.Stages(spec, mutant)
	table := timetable.New(spec, e.time.domain)
	e.sides = [2]*side{newSide(f, e.time, table, e.stages), newSide(f, e.time, table.Mutant(mutant), e.stages)}
	e.trail = newTrail(f, e.sides[0], e.sides[1])
	if slices.Max(e.time.widths) == 0 {
		e.needs = &needs{f: f}
	}
	return e
}

// Extend adds a step. The goal of the one before must have been refuted: from now
// on it is taken to give the same output in both networks. If the context ends,
// the error is its cause and the encoding is of no further use.
func (e *Encoding) Extend(ctx context.Context) error {
	if len(e.inputs) > 0 {
		e.settle()
	}
	input := e.f.FreshNumber(len(e.sides[0].Inputs()))
	e.f.ExactlyOne(input...)
	e.inputs = append(e.inputs, input)
	wait := e.time.tick()
	for _, s := range e.sides {
		s.begin(input, wait)
	}
	e.trail.begin()
	return e.converse(ctx, e.rounds)
}

// Prolong gives the dialogues of the last step more rounds, and ends as Extend does.
func (e *Encoding) Prolong(ctx context.Context) error {
	more := (e.rounds + 1) / 2
	e.rounds += more
	return e.converse(ctx, more)
}

func (e *Encoding) converse(ctx context.Context, rounds int) error {
	spec, mutant := e.sides[0], e.sides[1]
	for range rounds {
		for _, stage := range e.stages {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			e.trail.follow(stage, spec.take(stage), mutant.take(stage))
		}
		spec.endRound()
		mutant.endRound()
	}
	spec.conclude()
	mutant.conclude()
	return nil
}

// settle states what the refutation of the last step has shown.
func (e *Encoding) settle() {
	spec, mutant := e.sides[0], e.sides[1]
	e.f.Add(spec.answered())
	e.f.Add(e.f.Equal(spec.outputs, mutant.outputs))
	e.f.Add(e.f.Equal(spec.delay(), mutant.delay()))
	e.trail.settle()
	if e.needs != nil {
		e.needs.add(e.trail.visited, e.trail.moved())
	}
}

// Goal is true if the last step distinguishes the networks, or may yet do so because
// a dialogue is unfinished. It may leave out sequences that are not shortest.
func (e *Encoding) Goal() cnf.Lit {
	f, spec, mutant := e.f, e.sides[0], e.sides[1]
	differ := e.trail.shows()
	if e.needs != nil {
		differ = f.And(differ, e.needs.metBy(e.trail.visited))
	}
	return f.Or(spec.unfinished, f.And(spec.answered(), f.Or(differ, mutant.unfinished)))
}

// Unfinished reports whether a solution of the goal needs [Encoding.Prolong] before it can be judged.
func (e *Encoding) Unfinished(solution cnf.Assignment) bool {
	return solution.Value(e.sides[0].unfinished) || solution.Value(e.sides[1].unfinished)
}

// Decode gives the inputs of a solution, with simple waits that cause its dialogues.
// It fails only if the assignment is no solution.
func (e *Encoding) Decode(solution cnf.Assignment) ([]models.Step, bool) {
	moves := make([]timetable.Move, len(e.inputs))
	for d, input := range e.inputs {
		for i, chosen := range input {
			if solution.Value(chosen) {
				moves[d].Input = e.sides[0].Inputs()[i]
			}
		}
		for i, s := range e.sides {
			for _, option := range s.firings[d] {
				if solution.Value(option.fires) {
					moves[d].Hops[i] = append(moves[d].Hops[i], option.Hop)
				}
			}
		}
	}
	return timetable.Schedule(e.sides[0].Network, moves)
}
