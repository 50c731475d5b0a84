package delayed

import (
	"context"
	"math"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/race"
)

// Work counts steps of search. A limit on it ends a search at the same place on
// every run and every machine, as a limit on time would not.
type Work int

const (
	// Unlimited is a limit that is never reached.
	Unlimited = math.MaxInt
	// A glance takes some milliseconds, and an effort some tenths of a second.
	glance Work = 200_000
	effort Work = 20_000_000
)

// AtLeastLinear raises a limit so that large automata which run in step get to their end.
func (w Work) AtLeastLinear(automata ...*models.LTS) Work {
	const perTransition = 128
	for _, m := range automata {
		w = max(w, perTransition*Work(len(m.Transitions())))
	}
	return w
}

// Exhausted is the proof of a search that ran out of new states.
const Exhausted = "exhausted"

// Finding is what an engine or an attempt at a proof has found out.
type Finding struct {
	Word  models.Word // a shortest witness, or nil
	Proof string      // why there is none of any length, or empty
	Clear int         // no witness has this many letters or fewer
}

// Settled reports whether there is a witness or a proof.
func (f Finding) Settled() bool { return f.Word != nil || f.Proof != "" }

// Attempt tries to settle a question for words of every length. It takes up
// [Unlimited] work only if it is then sure to succeed.
type Attempt func(ctx context.Context, maxWork Work) (Finding, error)

// Plan is how an undecidable question is approached.
type Plan struct {
	solver.Settings
	MaxActions solver.Bound // as the user gave it
	Bound      int          // the length to which the engines search in any case
	Explicit   func(ctx context.Context, bound int, maxWork Work, stats *solver.Stats) (Finding, error)
	SAT        func(ctx context.Context, bound int, stats *solver.Stats) (Finding, error)
	Proofs     []Attempt
}

// step is an attempt with the work that it may take.
type step struct {
	Attempt
	maxWork Work
}

func (p Plan) proofs(maxWork Work) []step {
	steps := make([]step, len(p.Proofs))
	for i, attempt := range p.Proofs {
		steps[i] = step{attempt, maxWork}
	}
	return steps
}

// schedule gives what is tried before the engines and after them. A named SAT engine
// goes first, so that a witness within the bound is its own. Whoever names a bound
// wants that answer soon, so the proofs then get only a glance.
func (p Plan) schedule(stats *solver.Stats) (before, after []step) {
	searchOn := func(ctx context.Context, maxWork Work) (Finding, error) {
		return p.Explicit(ctx, Unlimited, maxWork, stats)
	}
	switch {
	case p.BoundedOnly:
		return nil, nil
	case p.Engine == solver.SAT:
		after = p.proofs(glance)
	default:
		before = p.proofs(glance)
	}
	if p.MaxActions != solver.NoBound {
		return before, append(after, step{searchOn, glance})
	}
	after = append(append(after, p.proofs(effort)...), step{searchOn, effort})
	return before, append(after, p.proofs(Unlimited)...)
}

// Run carries the plan out. The witness may be longer than the bound. If the context
// ends before what was asked is settled, its cause is the error.
func (p Plan) Run(ctx context.Context, stats *solver.Stats) (Finding, error) {
	stats.Engine = solver.Explicit
	before, after := p.schedule(stats)
	if found, err := try(ctx, before, Finding{Clear: -1}); err != nil || found.Settled() {
		return found, err
	}
	found, raced, err := race.Run(ctx, p.Settings,
		func(ctx context.Context, stats *solver.Stats) (Finding, error) {
			return p.Explicit(ctx, p.Bound, Unlimited, stats)
		},
		func(ctx context.Context, stats *solver.Stats) (Finding, error) { return p.SAT(ctx, p.Bound, stats) })
	stats.Engine = raced.Engine
	stats.Add(raced)
	if p.BoundedOnly {
		found.Proof = ""
	}
	if err != nil || found.Settled() {
		return found, err
	}
	if found, err = try(ctx, after, found); found.Word != nil {
		stats.Engine = solver.Explicit
	}
	if p.MaxActions != solver.NoBound {
		if found.Clear = p.Bound; race.Stopped(ctx, err) {
			err = nil
		}
	}
	return found, err
}

// try takes the steps in turn until one settles the question.
func try(ctx context.Context, steps []step, known Finding) (Finding, error) {
	for _, s := range steps {
		found, err := s.Attempt(ctx, s.maxWork)
		if found.Settled() {
			return found, err
		}
		if found.Clear > 0 { // 0 is also what an attempt that found nothing says
			known.Clear = max(known.Clear, found.Clear)
		}
		if err != nil {
			return known, err
		}
	}
	return known, nil
}
