package covering

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/encode/lead"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/belief"
	"github.com/keyhole/keyhole/solver/internal/deepen"
)

// Prover is the SAT engine. It keeps one solver for all depths. A prover of a
// measured problem also keeps it for all tasks, whose limits are only assumptions.
type Prover struct {
	session *deepen.Session
	encoder *lead.Encoding
	counted queue.Capacity
	// boundedOnly also holds where queues are measured, since a search without
	// bound then keeps every pending word.
	boundedOnly bool
}

// bounded is the output capacity that admits any queue that no cycle can fill.
const bounded = queue.Unbounded - 1

// NewProver opens a solver, which the caller closes, for output capacities up to the given one.
func (p *Problem) NewProver(settings solver.Settings, stats *solver.Stats, outputs queue.Capacity) *Prover {
	if outputs >= bounded {
		outputs = 0 // there is nothing to count
	}
	session := deepen.Open(settings, stats)
	options := lead.Options{MaxOutputs: p.MaxOutputs, Matters: p.Matters.Has, Measured: p.Measured, Counted: int(outputs)}
	return &Prover{session, lead.New(session.Formula, p.LTS, options), outputs, settings.BoundedOnly || p.Measured}
}

// Takes reports whether the prover can be asked about an output capacity.
func (p *Prover) Takes(outputs queue.Capacity) bool {
	return outputs <= p.counted || outputs >= bounded
}

// Close frees the solver.
func (p *Prover) Close() { p.session.Close() }

// One call of the solver for each transition is too dear on a large model, so a
// beam goes with it. A small model is left to the solver alone.
const (
	defaultBeam = 64
	smallModel  = 120 // transitions
)

// proof is one task on a prover.
type proof struct {
	*Prover
	ledger *Ledger
	// beam replays each solution and harvests around it. If it has a width it also
	// proposes witnesses of its own, but never says "no".
	beam   *search
	depth  int // of the goals
	goals  map[int]cnf.Lit
	order  []int
	asking cnf.Lit
	// open is the number of open transitions at the last depth, and patience the
	// depth before which no proof without bound is tried again.
	open, patience int
}

// Prove settles a task, with a beam of at most the given width beside the solver.
func (p *Prover) Prove(ctx context.Context, l *Ledger, beam solver.Bound, stats *solver.Stats) error {
	width := beam.Or(0)
	if len(l.Transitions()) > smallModel {
		width = beam.Or(defaultBeam)
	}
	f := &proof{Prover: p, ledger: l, beam: l.newSearch(width)}
	defer func() { stats.Nodes += f.beam.nodeCount }()
	_, err := p.session.Run(ctx, l.Bound, deepen.Question{
		Extend: func(depth int) {
			if f.beam.level = max(depth-1, 0); width == 0 {
				f.beam.frontier = nil
			} else if depth > 0 {
				_ = f.beam.step(ctx) // Goal and Refuted see the context's end too
			}
		},
		Goal: func(depth int) ([]cnf.Lit, bool) { return f.goal(ctx, depth) }, Found: f.found,
		Refuted: func(depth int) bool {
			if ctx.Err() != nil {
				return true
			}
			l.refute(depth)
			f.review(ctx, depth, stats)
			return f.beam.view.open == 0
		},
	})
	if err = cmp.Or(err, context.Cause(ctx)); err == nil {
		l.refute(l.Bound)
	}
	return err
}

// review narrows the outlook. If a whole depth has settled nothing, what is left may
// be beyond any bound, and a brief proof of that spares the solver the other depths.
func (f *proof) review(ctx context.Context, depth int, stats *solver.Stats) {
	f.beam.view = f.ledger.outlook()
	stalled := f.beam.view.open == f.open
	if f.open = f.beam.view.open; !stalled || f.open == 0 || f.boundedOnly || depth < f.patience || depth == f.ledger.Bound {
		return
	}
	f.patience = 2 * depth
	hopeless, _ := f.ledger.Hopeless(ctx, false, stats) // Prove sees the context's end
	for index, never := range hopeless {
		if never {
			f.ledger.close(index)
		}
	}
	f.beam.view = f.ledger.outlook()
}

// goal asks for any open transition at this depth. Layers are only written once
// there is something to ask, when fewer states are of use.
func (f *proof) goal(ctx context.Context, depth int) (assumptions []cnf.Lit, ask bool) {
	l := f.ledger
	open := func(index int) bool { return l.openAt(index, depth) }
	if f.depth != depth {
		f.retire(func(int) bool { return false })
		f.depth, f.goals = depth, map[int]cnf.Lit{}
		var goals []cnf.Lit
		for i, t := range l.Transitions() {
			if !open(i) || !f.encode(ctx, depth) {
				continue
			}
			if goal, possible := f.encoder.Goal(depth, t); possible {
				f.goals[i], f.order, goals = goal, append(f.order, i), append(goals, goal)
			}
		}
		f.asking = f.session.Fresh()
		f.session.Implies(f.asking, goals...)
	}
	if f.retire(open); len(f.order) == 0 {
		return nil, false
	}
	if l.Measured {
		return append(f.encoder.Fits(l.Limit), f.asking, f.encoder.Sent(depth)), true
	}
	// With one task, words only get longer. As a fact this stays out of learnt clauses.
	f.session.Add(f.encoder.Sent(depth))
	return []cnf.Lit{f.asking}, true
}

func (f *proof) retire(keep func(index int) bool) {
	f.order = slices.DeleteFunc(f.order, func(index int) bool {
		if keep(index) {
			return false
		}
		f.session.Add(f.goals[index].Not())
		return true
	})
}

// encode writes the layers for a depth, and reports false if the context ended first.
func (f *proof) encode(ctx context.Context, depth int) bool {
	measured := f.ledger.Measured
	if measured {
		depth++ // the last input may fill the output queue
	}
	if f.encoder.LayerCount() < depth {
		f.beam.view = f.ledger.outlook()
	}
	for f.encoder.LayerCount() < depth && ctx.Err() == nil {
		inputs := f.encoder.LayerCount()
		f.encoder.AddLayer(func(s models.State) bool { return measured || int(f.beam.view.latest[s]) >= inputs })
	}
	return ctx.Err() == nil
}

func (f *proof) found(depth int, solution cnf.Assignment) (bool, error) {
	word := f.encoder.Word(solution, depth)
	last, states, safe := f.beam.follow(word)
	if !safe {
		if !f.encoder.Widen() {
			return false, fmt.Errorf("%w: the solver's word %v is unsafe", solver.ErrInternal, f.ledger.Word(word))
		}
		return false, nil
	}
	f.beam.level = depth - 1
	f.beam.send(last, states)
	if slices.ContainsFunc(f.order, func(i int) bool { return solution.Value(f.goals[i]) && f.ledger.openAt(i, depth) }) {
		return false, fmt.Errorf("%w: the solver's word %v misses its goal", solver.ErrInternal, f.ledger.Word(word))
	}
	return false, nil
}

// follow reports whether a word that ends in an input is safe and fits the queues.
// If so it gives the node before that input, and the states of its witness.
func (s *search) follow(word []models.Label) (last node, states belief.Set, safe bool) {
	current, safe := s.beliefs.Start()
	states, inputs := slices.Clone(s.begin()), 0
	for i, l := range word {
		last.belief = current
		if s.Kind(l) != models.Input {
			current = s.beliefs.Observe(current, l)
		} else if safe = safe && slices.Contains(s.beliefs.SafeInputs(s.labels[:0], current), l); safe {
			current, safe = s.beliefs.Send(current, l)
			inputs++
		}
		if !safe || i == len(word)-1 {
			break
		}
		states, last.trail = append(states[:0], s.targets(states, l, inputs)...), s.extend(last.trail, l)
	}
	return last, states, safe
}
