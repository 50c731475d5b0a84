package cover

import (
	"cmp"
	"context"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
	"github.com/keyhole/keyhole/solver/internal/covering"
)

// report turns the ledger into the answer. A witness that may not be the least is
// left out, so that nothing in the answer depends on how far a search got.
func (r *Result) report(ledger *covering.Ledger) error {
	p := r.problem
	r.witnesses = slices.Clone(ledger.Witnesses())
	r.spread()
	r.replay = covering.NewReplay(p.LTS, p.Measured)
	r.Transitions, r.Verdict = make([]Transition, len(r.witnesses)), Complete
	// Transitions that share a witness share its word and its replay.
	type shared struct {
		witness     *covering.Witness
		word        models.Word
		transitions []models.Transition
	}
	var distinct []shared
	numbers := make(map[*covering.Witness]int, len(r.witnesses))
	for i, t := range p.Transitions() {
		answer, w := Transition{Move: p.Move(t), Status: Unsettled, index: i}, r.witnesses[i]
		// An output or an internal step is settled once no shorter way to it can turn up.
		least := max(int(p.Distance[t.From]), ledger.Refuted()+1)
		settled := w != nil && w.Inputs <= least || least > r.MaxInputs
		if p.IsInput(t) {
			settled = !ledger.Open(i)
		}
		switch {
		case settled && w != nil:
			n, known := numbers[w]
			if !known {
				n, numbers[w], distinct = len(distinct), len(distinct), append(distinct, shared{witness: w, word: p.Word(w.Word)})
			}
			distinct[n].transitions = append(distinct[n].transitions, t)
			answer.Status, answer.K, answer.Trace = Covered, w.Inputs, distinct[n].word
		case settled:
			answer.Status = BeyondBound
			if r.Verdict == Complete {
				r.Verdict = Partial
			}
		default:
			r.Verdict, r.witnesses[i] = Unknown, nil
		}
		r.Transitions[i] = answer
	}
	for _, d := range distinct {
		if _, err := r.replay.Check(d.witness, r.limit, d.transitions...); err != nil {
			return err
		}
	}
	return nil
}

// spread gives witnesses to outputs and internal steps. Seeing an output keeps a
// word safe and adds to neither queue, so each takes the first witness that leads
// to its source.
func (r *Result) spread() {
	p := r.problem
	type arrival struct {
		state models.State
		row   int
		*covering.Witness
	}
	var arrivals []arrival
	if p.StartFits(r.limit) {
		empty := &covering.Witness{}
		for _, s := range p.Initial() {
			arrivals = append(arrivals, arrival{s, 0, empty})
		}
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
			rows[at.state] = at.row
			for i, t := range p.From(at.state) {
				next := arrival{t.To, at.row, at.Witness}
				if p.Kind(t.Label) == models.Output {
					next.row++
					next.Witness = &covering.Witness{Inputs: at.Inputs, Word: append(slices.Clip(at.Word), t.Label)}
				}
				if index := p.Offset(at.state) + i; !p.IsInput(t) && next.row <= p.MaxOutputs {
					r.witnesses[index], pending = cmp.Or(r.witnesses[index], next.Witness), append(pending, next)
				}
			}
		}
	}
}

// The budgets of the search for proofs without bound, in states of beliefs. A user
// who names no bound has asked for such proofs, and gets the larger.
const (
	boundedBudget   = 30_000
	unboundedBudget = 10_000_000
)

// proveNever looks for transitions that no bound would cover. It is the same
// search after either engine, so the statuses do not depend on which one ran.
func (r *Result) proveNever(ctx context.Context, patient bool) {
	p, budget := r.problem, boundedBudget
	if patient {
		budget = unboundedBudget
	}
	ledger := p.NewLedger(covering.Task{
		Bound: covering.Far, Limit: r.limit, Any: true,
		Wanted: func(i int) bool { return r.witnesses[i] == nil },
	})
	unexplored, err := ledger.Exhaust(ctx, budget, &r.Stats)
	if err != nil {
		return // the bounded answer stands
	}
	// An input may yet be covered if its source may yet be reached; any other
	// transition, if its source follows such an input without another.
	possible := func(i int) bool {
		return r.witnesses[i] != nil || ledger.Witnesses()[i] != nil || unexplored[p.Transitions()[i].From]
	}
	var sources []models.State
	if p.StartFits(r.limit) {
		sources = slices.Clone(p.Initial())
	}
	for i, t := range p.Transitions() {
		if p.IsInput(t) && possible(i) {
			sources = append(sources, t.To)
		}
	}
	reached := graph.Of(p.LTS, models.Output, models.Internal).Reachable(sources)
	for i, t := range p.Transitions() {
		if !reached[t.From] || p.IsInput(t) && !possible(i) {
			r.Transitions[i].Status = Never
		}
	}
}
