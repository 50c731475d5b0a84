package cover

import (
	"cmp"
	"context"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
	"github.com/keyhole/keyhole/solver/internal/covering"
)

// lateActions is how many actions the traces of an answer may have in all, if the
// context has ended. Their sum grows with the square of a model's depth.
const lateActions = 2_000_000

// shared is a witness with the transitions that it covers, by index.
type shared struct {
	*covering.Witness
	transitions []int
}

// report turns the ledger into the answer. A witness that may not be the least is
// left out, so that nothing in the answer depends on how far a search got.
func (r *Result) report(ctx context.Context, ledger *covering.Ledger) error {
	p := r.problem
	r.witnesses = slices.Clone(ledger.Witnesses())
	spread := r.spread(ctx)
	r.Transitions = make([]Transition, len(r.witnesses))
	var distinct []shared
	numbers := make(map[*covering.Witness]int, len(r.witnesses))
	for i, t := range p.Transitions() {
		r.Transitions[i] = Transition{Move: p.Move(t), Status: Unsettled, index: i}
		// An output or an internal step is settled once no shorter way to it can turn up.
		w, least := r.witnesses[i], max(int(p.Distance[t.From]), ledger.Refuted()+1)
		settled := w != nil && w.Inputs <= least || least > r.MaxInputs && (w != nil || spread)
		if p.IsInput(t) {
			settled = !ledger.Open(i)
		}
		if settled && w != nil {
			n, known := numbers[w]
			if !known {
				n, numbers[w], distinct = len(distinct), len(distinct), append(distinct, shared{Witness: w})
			}
			distinct[n].transitions = append(distinct[n].transitions, i)
		} else if settled {
			r.Transitions[i].Status = BeyondBound
		}
	}
	err := r.confirm(ctx, distinct)
	r.Verdict = Complete
	for i, t := range r.Transitions {
		if t.Status == Unsettled {
			r.Verdict, r.witnesses[i] = Unknown, nil
		} else if t.Status == BeyondBound && r.Verdict == Complete {
			r.Verdict = Partial
		}
	}
	return err
}

// confirm replays the witnesses and marks their transitions covered. If the context
// ends, it keeps only as many of the shortest as can be printed at once.
func (r *Result) confirm(ctx context.Context, distinct []shared) error {
	p := r.problem
	r.replay = covering.NewReplay(p.LTS, p.Measured)
	slices.SortStableFunc(distinct, func(a, b shared) int { return len(a.Word) - len(b.Word) })
	var labels []models.Label
	var trace models.Word
	var transitions []models.Transition
	traces, actions, early := make([]models.Word, 0, len(distinct)), 0, 0
	for _, d := range distinct {
		if actions += len(d.Word); actions <= lateActions {
			early++
		} else if ctx.Err() != nil {
			traces = traces[:early]
			break
		}
		transitions = transitions[:0]
		for _, i := range d.transitions {
			transitions = append(transitions, p.Transitions()[i])
		}
		if _, err := r.replay.Check(d.Witness, r.limit, transitions...); err != nil {
			return err
		}
		// Along a chain each trace extends the last, and they share their memory.
		if len(labels) > 0 && slices.Equal(labels, d.Word[:len(labels)]) {
			trace = append(trace, p.Word(d.Word[len(labels):])...)
		} else {
			trace = p.Word(d.Word)
		}
		labels, traces = d.Word, append(traces, slices.Clip(trace))
	}
	for n, trace := range traces {
		for _, i := range distinct[n].transitions {
			t := &r.Transitions[i]
			t.Status, t.K, t.Trace = Covered, distinct[n].Inputs, trace
		}
	}
	return nil
}

// spread gives witnesses to outputs and internal steps. Seeing an output keeps a
// word safe and adds to neither queue, so each takes the first witness that leads
// to its source. It reports whether it came to an end before the context did.
func (r *Result) spread(ctx context.Context) (finished bool) {
	p, actions := r.problem, 0
	type arrival struct {
		state models.State
		row   int
		*covering.Witness
	}
	var arrivals []arrival
	empty := &covering.Witness{}
	for _, s := range r.starts {
		arrivals = append(arrivals, arrival{s, 0, empty})
	}
	for i, w := range r.witnesses {
		if w != nil {
			arrivals = append(arrivals, arrival{p.Transitions()[i].To, 0, w})
		}
	}
	slices.SortStableFunc(arrivals, func(a, b arrival) int { return cmp.Or(a.Inputs-b.Inputs, len(a.Word)-len(b.Word)) })
	rows := slices.Repeat([]int{covering.Far}, p.StateCount())
	for _, first := range arrivals {
		for pending := []arrival{first}; len(pending) > 0; pending = pending[1:] {
			at := pending[0]
			if rows[at.state] <= at.row || rows[at.state] != covering.Far && !p.Capped {
				continue
			}
			if actions > lateActions && ctx.Err() != nil {
				return false
			}
			rows[at.state] = at.row
			for i, t := range p.From(at.state) {
				next := arrival{t.To, at.row, at.Witness}
				if p.Kind(t.Label) == models.Output {
					next.row, actions = next.row+1, actions+len(at.Word)
					next.Witness = &covering.Witness{Inputs: at.Inputs, Word: append(slices.Clip(at.Word), t.Label)}
				}
				if index := p.Offset(at.state) + i; !p.IsInput(t) && next.row <= p.MaxOutputs {
					r.witnesses[index], pending = cmp.Or(r.witnesses[index], next.Witness), append(pending, next)
				}
			}
		}
	}
	return true
}

// proveNever looks for transitions that no bound would cover. It is the same
// search after either engine, so the statuses do not depend on which one ran. A
// user who names no bound has asked for such proofs, and gets a patient search.
func (r *Result) proveNever(ctx context.Context, ledger *covering.Ledger, patient bool) {
	p := r.problem
	hopeless, err := ledger.Hopeless(ctx, patient, &r.Stats)
	if err != nil {
		return // the bounded answer stands
	}
	// Any other transition may yet be covered if its source follows an input that may.
	sources := slices.Clone(r.starts)
	for i, t := range p.Transitions() {
		if p.IsInput(t) && !hopeless[i] {
			sources = append(sources, t.To)
		}
	}
	reached := graph.Of(p.LTS, models.Output, models.Internal).Reachable(sources)
	for i, t := range p.Transitions() {
		if !reached[t.From] || hopeless[i] {
			r.Transitions[i].Status = Never
		}
	}
}
