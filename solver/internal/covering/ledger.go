package covering

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver/internal/belief"
)

// Task says which input transitions to cover, and how.
type Task struct {
	Bound int
	Limit queue.Capacities
	// Wanted picks transitions by their index; nil means all.
	Wanted func(index int) bool
	// Any accepts any witness within the bound, and not only one with the fewest inputs.
	Any bool
}

// Witness is a safe trace. That of an input transition ends with the input.
type Witness struct {
	Inputs int
	Word   []models.Label
}

// Ledger records what is settled of a task. Engines may share it while they run.
type Ledger struct {
	*Problem
	Task
	// deadlines hold, for each transition, the most inputs that a witness may have
	// and still be news.
	deadlines []atomic.Int32
	// refuted says that no witness with so many inputs is still to be found.
	refuted atomic.Int32
	changes atomic.Int64

	mutex     sync.Mutex
	witnesses []*Witness
}

// NewLedger opens a task.
func (p *Problem) NewLedger(task Task) *Ledger {
	count := len(p.Transitions())
	l := &Ledger{Problem: p, Task: task, deadlines: make([]atomic.Int32, count), witnesses: make([]*Witness, count)}
	for i, t := range p.Transitions() {
		if p.IsInput(t) && (task.Wanted == nil || task.Wanted(i)) {
			l.deadlines[i].Store(int32(task.Bound))
		}
	}
	return l
}

// Witnesses gives the best witness of each transition so far, or nil. No engine may be running.
func (l *Ledger) Witnesses() []*Witness { return l.witnesses }

// Refuted is the number of inputs up to which every witness has been found.
func (l *Ledger) Refuted() int { return int(l.refuted.Load()) }

func (l *Ledger) wants(index, inputs int) bool { return int(l.deadlines[index].Load()) >= inputs }

// Open reports whether a better witness of a transition may yet be found.
func (l *Ledger) Open(index int) bool {
	return l.wants(index, max(int(l.Distance[l.Transitions()[index].From]), l.Refuted())+1)
}

// openAt reports whether a witness with exactly so many inputs would be news, and may exist.
func (l *Ledger) openAt(index, inputs int) bool {
	return l.wants(index, inputs) && inputs > l.Refuted() && int(l.Distance[l.Transitions()[index].From]) < inputs
}

func (l *Ledger) offer(index int, w *Witness) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.wants(index, w.Inputs) {
		deadline := w.Inputs - 1
		if l.Any {
			deadline = 0
		}
		l.witnesses[index] = w
		l.deadlines[index].Store(int32(deadline))
		l.changes.Add(1)
	}
}

// close records that a transition has no better witness.
func (l *Ledger) close(index int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.deadlines[index].Store(0)
	l.changes.Add(1)
}

func (l *Ledger) refute(inputs int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.refuted.Store(max(l.refuted.Load(), int32(inputs)))
	l.changes.Add(1)
}

// outlook says where a witness can still lead to news. It only ever narrows, so
// an old one is safe to use.
type outlook struct {
	// latest is the most inputs with which being in each state is of use, or -1.
	latest []int32
	// sources marks the states that open transitions leave.
	sources belief.Mask
	open    int
	changes int64
}

func (l *Ledger) outlook() outlook {
	o := outlook{latest: slices.Repeat([]int32{-1}, l.StateCount()), changes: l.changes.Load()}
	var sources []models.State
	for i, t := range l.Transitions() {
		// The deadline is read first: it may fall meanwhile, but never rises.
		if deadline := l.deadlines[i].Load(); deadline > 0 && l.Open(i) {
			if o.open++; o.latest[t.From] < 0 {
				sources = append(sources, t.From)
			}
			o.latest[t.From] = max(o.latest[t.From], deadline-1)
		}
	}
	own := slices.Clone(o.latest)
	o.sources = belief.NewMask(l.LTS, func(s models.State) bool { return own[s] >= 0 })
	slices.SortFunc(sources, func(a, b models.State) int { return cmp.Compare(own[b], own[a]) })
	var level, next []models.State
	for inputs := int32(0); len(level)+len(sources) > 0; inputs-- {
		if len(level) == 0 {
			inputs = own[sources[0]]
		}
		for ; len(sources) > 0 && own[sources[0]] == inputs; sources = sources[1:] {
			level = append(level, sources[0])
		}
		for i := 0; i < len(level); i++ {
			if o.latest[level[i]] != inputs {
				continue // it has a later one
			}
			for _, t := range l.entering[level[i]] {
				if !l.IsInput(t) && o.latest[t.From] < inputs {
					o.latest[t.From], level = inputs, append(level, t.From)
				} else if o.latest[t.From] < inputs-1 {
					o.latest[t.From], next = inputs-1, append(next, t.From)
				}
			}
		}
		level, next = next, level[:0]
	}
	return o
}

// observable marks the outputs that a useful witness can have, or is nil if
// queues are measured, since every pending word then counts.
func (l *Ledger) observable(o outlook) []bool {
	if l.Measured {
		return nil
	}
	observable := make([]bool, len(l.Actions()))
	for _, t := range l.Transitions() {
		if l.Kind(t.Label) == models.Output && o.latest[t.To] >= l.Distance[t.From] {
			observable[t.Label] = true
		}
	}
	return observable
}
