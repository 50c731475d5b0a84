package lead

import (
	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/models"
)

// run stands for the runs in a state with so many outputs queued, of which the
// first so many match what the tester goes on to see. If more are queued than
// match, the run counts until the tester has seen more than those.
type run struct {
	state           models.State
	matched, queued int32
	// behind, if positive, makes this a run of any state that has stopped reading
	// so many inputs ago. Such runs only measure the input queue.
	behind int32
}

type placedRun struct {
	*layer
	run
}

// observation says that this output is the one seen after so many others, counted
// from the start of a layer.
type observation struct {
	after int
	label models.Label
}

// implyRun adds the clause "unless, or the run exists at the start of the layer".
func (e *Encoding) implyRun(l *layer, r run, unless ...cnf.Lit) {
	if r.behind == 0 && !e.options.Matters(r.state) {
		return
	}
	lit := l.runs.lits[r]
	if lit == 0 {
		lit = e.f.Fresh()
		l.runs.put(r, lit)
		e.pending = append(e.pending, placedRun{l, r})
	}
	e.clause = append(append(e.clause[:0], unless...), lit)
	e.f.Add(e.clause...)
}

func (e *Encoding) closeRuns() {
	for i := 0; i < len(e.pending); i++ {
		e.advance(e.pending[i].layer, e.pending[i].run, 0)
	}
	e.pending = e.pending[:0]
}

// advance writes what follows from a run within its layer, for the leads from the
// given one to the current limit.
func (e *Encoding) advance(l *layer, r run, from int) {
	lit := l.runs.lits[r]
	if from == 0 && e.options.Measured {
		e.measure(l, r, lit)
	}
	if r.behind == 0 {
		e.move(l, r, from)
	}
	if r.behind == 0 && !e.spec.Offers(r.state, models.Input) && (!e.options.Measured || r.queued > r.matched) {
		return
	}
	for lead := max(from, int(r.matched)-len(l.slots)); lead <= min(e.lead, int(r.matched)); lead++ {
		seen := r.matched - int32(lead)
		next, condition := run{r.state, r.matched - seen, r.queued - seen, r.behind}, l.length[seen]
		if r.queued > r.matched {
			condition = l.ended[seen] // claiming a shorter lead than the true one does no harm
		}
		e.carry(l, next, lit, condition)
	}
}

// move follows a run's outputs and internal steps.
func (e *Encoding) move(l *layer, r run, from int) {
	lit := l.runs.lits[r]
	lead := max(0, int(r.matched)+1-len(l.slots))
	for _, t := range e.spec.From(r.state) {
		kind := e.spec.Kind(t.Label)
		if kind == models.Internal && from == 0 {
			e.implyRun(l, run{state: t.To, matched: r.matched, queued: r.queued}, lit.Not())
		}
		if kind != models.Output || !e.options.Matters(t.To) {
			continue
		}
		if from == 0 {
			queued := min(r.queued, max(r.matched, int32(e.options.Counted))) + 1
			e.implyRun(l, run{state: t.To, matched: r.matched, queued: queued}, lit.Not())
		}
		if r.queued == r.matched && from <= lead && lead <= e.lead {
			seen := e.sees(l, observation{int(r.matched), t.Label})
			e.implyRun(l, run{state: t.To, matched: r.matched + 1, queued: r.matched + 1}, lit.Not(), seen.Not())
		}
	}
}

// sees returns the literal that follows from the observation.
func (e *Encoding) sees(l *layer, o observation) cnf.Lit {
	lit := l.future.lits[o]
	if lit == 0 {
		lit = e.f.Fresh()
		l.future.put(o, lit)
		if o.after < len(l.slots) && l.slots[o.after].lits[o.label] != 0 {
			e.f.Add(l.slots[o.after].lits[o.label].Not(), lit)
		}
		e.foresee(l, o, 0)
	}
	return lit
}

// foresee lets an observation come from a later block, once there is one.
func (e *Encoding) foresee(l *layer, o observation, from int) {
	if l.index+1 == len(e.layers) {
		return
	}
	for lead := max(from, o.after+1-len(l.slots), 1); lead <= min(e.lead, o.after+1); lead++ {
		later := e.sees(e.layers[l.index+1], observation{lead - 1, o.label})
		e.f.Add(l.length[o.after+1-lead].Not(), later.Not(), l.future.lits[o])
	}
}

// carry takes a run to the end of the block, where it meets the input.
func (e *Encoding) carry(l *layer, r run, cause, condition cnf.Lit) {
	lit, known := l.carried.lits[r]
	if !known {
		if lit = cause; len(l.slots) > 0 {
			lit = e.f.Fresh()
		}
		l.carried.put(r, lit)
		e.forbid(l, r, lit)
		if l.index+1 < len(e.layers) {
			e.read(l, r)
		}
	}
	if lit != cause {
		e.f.Add(cause.Not(), condition.Not(), lit)
	}
}

func (e *Encoding) forbid(l *layer, r run, lit cnf.Lit) {
	if r.behind > 0 || !e.spec.Offers(r.state, models.Input) {
		return
	}
	for _, input := range l.input.keys {
		if len(e.spec.On(r.state, input)) == 0 {
			e.f.Add(lit.Not(), l.input.lits[input].Not())
		}
	}
}

// read takes a carried run over the input, into the next layer.
func (e *Encoding) read(l *layer, r run) {
	lit, next := l.carried.lits[r], e.layers[l.index+1]
	if e.options.Measured && r.queued == r.matched {
		e.implyRun(next, run{matched: r.matched, queued: r.matched, behind: r.behind + 1}, lit.Not())
	}
	if r.behind > 0 {
		return
	}
	for _, b := range e.bundles(r.state) {
		target, letters := run{state: b.to, matched: r.matched, queued: r.queued}, l.input.of(b.inputs)
		if b.most && len(letters) > 0 {
			e.implyRun(next, target, append(l.input.of(b.others), lit.Not())...)
			continue
		}
		for _, letter := range letters {
			e.implyRun(next, target, lit.Not(), letter.Not())
		}
	}
}
