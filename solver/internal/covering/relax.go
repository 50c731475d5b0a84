package covering

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/internal/belief"
)

// certain is the runs that every trace to one state, with one number of inputs, has.
type certain struct {
	level belief.Set // their states, if they have nothing pending
	all   belief.Set
}

// relaxation is a search that merges all the traces of a level that reach the same
// state, and keeps only the runs that they have in common. It takes polynomial
// time, and errs only by taking an unsafe input for safe. So it cannot miss a
// transition that some trace covers in time.
type relaxation struct {
	*Ledger
	view     outlook
	gatherer belief.Gatherer
	reached  []bool
	work     int
}

// stratum is one level of a relaxation.
type stratum struct {
	inputs  int
	runs    map[models.State]certain
	states  []models.State
	changed []models.State
}

// relax closes the transitions that the relaxation misses, unless it takes more than the budget.
func (l *Ledger) relax(ctx context.Context, budget int) {
	r := &relaxation{Ledger: l, view: l.outlook(), gatherer: belief.NewGatherer(l.LTS), reached: make([]bool, len(l.Transitions()))}
	for _, s := range l.Initial() {
		r.gatherer.Add(s)
	}
	level, start := &stratum{runs: map[models.State]certain{}}, r.ahead(r.Close(nil, &r.gatherer, false))
	for _, s := range l.Initial() {
		r.meet(level, s, start)
	}
	for len(level.states) > 0 {
		if r.work > budget || ctx.Err() != nil {
			return
		}
		r.observe(level)
		level = r.send(level)
	}
	for index, reached := range r.reached {
		if !reached {
			l.close(index)
		}
	}
}

func (r *relaxation) after(states belief.Set, l models.Label, emitting bool) belief.Set {
	r.work += 8 + 8*len(states)
	r.Step(&r.gatherer, states, l)
	return r.Close(nil, &r.gatherer, emitting)
}

func (r *relaxation) ahead(level belief.Set) certain {
	r.gatherer.AddSet(level)
	return certain{level, r.Close(nil, &r.gatherer, true)}
}

func (r *relaxation) meet(in *stratum, s models.State, runs certain) {
	if int(r.view.latest[s]) < in.inputs {
		return
	}
	old, known := in.runs[s]
	switch {
	case !known:
		in.states = append(in.states, s)
	case old.level.Within(runs.level) && old.all.Within(runs.all):
		return
	default:
		runs = certain{common(old.level, runs.level), common(old.all, runs.all)}
	}
	in.runs[s], in.changed = runs, append(in.changed, s)
}

func common(a, b belief.Set) belief.Set {
	return slices.Clone(a).Without(slices.Clone(a).Without(b))
}

func (r *relaxation) observe(level *stratum) {
	for ; len(level.changed) > 0; level.changed = level.changed[1:] {
		for _, t := range r.From(level.changed[0]) {
			if runs := level.runs[t.From]; r.Kind(t.Label) == models.Internal {
				r.meet(level, t.To, runs)
			} else if r.Kind(t.Label) == models.Output {
				r.meet(level, t.To, r.ahead(r.after(runs.level, t.Label, false)))
			}
		}
	}
}

func (r *relaxation) send(level *stratum) *stratum {
	next := &stratum{inputs: level.inputs + 1, runs: map[models.State]certain{}}
	for _, s := range level.states {
		runs := level.runs[s]
		for i, t := range r.From(s) {
			if !r.IsInput(t) || r.Lacks(runs.all, t.Label) {
				continue
			}
			if index := r.Offset(s) + i; r.wants(index, next.inputs) {
				r.reached[index] = true
			}
			if int(r.view.latest[t.To]) >= next.inputs {
				r.meet(next, t.To, certain{r.after(runs.level, t.Label, false), r.after(runs.all, t.Label, true)})
			}
		}
	}
	return next
}
