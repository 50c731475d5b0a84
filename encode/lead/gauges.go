package lead

import (
	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/models/queue"
)

// gauges are the facts that a queue reaches a length somewhere along the word.
// A queue grows by one at a time, so ruling out one length rules out all above it.
type gauges struct {
	inputs, outputs table[int32]
	pumping         []bool
	pumps           cnf.Lit // a run is on a cycle of outputs
}

func (e *Encoding) gauge(t *table[int32], length int32) cnf.Lit {
	if t.lits[length] == 0 {
		t.put(length, e.f.Fresh())
	}
	return t.lits[length]
}

func (e *Encoding) measure(l *layer, r run, lit cnf.Lit) {
	reached := e.Sent(l.index)
	if r.behind > 0 {
		e.f.Add(lit.Not(), reached.Not(), e.gauge(&e.inputs, r.behind))
		return
	}
	if r.queued > 0 {
		e.f.Add(lit.Not(), reached.Not(), e.gauge(&e.outputs, r.queued))
	}
	if e.pumping[r.state] {
		e.f.Add(lit.Not(), reached.Not(), e.pumps)
	}
}

// Fits gives the assumptions that keep a word within the capacities. The layer
// after the word's last input must exist. An output capacity beyond
// [Options.Counted] only asks that the queue be bounded.
func (e *Encoding) Fits(limit queue.Capacities) []cnf.Lit {
	var assumptions []cnf.Lit
	if limit.Input != queue.Unbounded {
		assumptions = append(assumptions, e.gauge(&e.inputs, int32(limit.Input)+1).Not())
	}
	if limit.Output != queue.Unbounded {
		assumptions = append(assumptions, e.pumps.Not())
	}
	if int(limit.Output) <= e.options.Counted {
		assumptions = append(assumptions, e.gauge(&e.outputs, int32(limit.Output)+1).Not())
	}
	return assumptions
}
