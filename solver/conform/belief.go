package conform

import (
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/internal/delayed"
)

// belief is what the specification can have done after a word: the runs that have
// emitted exactly the word's outputs. A run's lag is the number of inputs that it
// has yet to read.
//
// It is a sorted set of numbers. lag*stride + s stands for a run in state s, and
// lag*stride + states + l says that l is the next input for runs with that lag. So
// one belief allows no more than another if it is a subset, and the word is outside
// Tr if the belief is empty. Only a state that can emit is kept with a lag.
//
// Package belief cannot serve here: its runs have read every input of a safe word,
// while these may leave inputs unread for good.
type belief []member

type member int64

// observer takes beliefs from one action to the next.
type observer struct {
	model          *models.LTS
	states, stride member
	lags           []bool // the state can gain by leaving inputs unread
	universal      []bool // the state allows every word

	marked       []bool
	runs, next   []member
	built, lower belief
}

// newObserver is told whether the words that it will follow can hold a delta.
func newObserver(allowed *models.LTS, quiescence bool) *observer {
	n := allowed.StateCount()
	o := &observer{
		model: allowed, states: member(n), stride: member(n + len(allowed.Actions())),
		lags: make([]bool, n), universal: make([]bool, n), marked: make([]bool, n),
	}
	for s := range models.State(n) {
		o.lags[s] = lags(allowed, s)
		o.universal[s] = delayed.Absorbing(allowed, s) && (!quiescence || len(allowed.On(s, delayed.Delta)) > 0)
	}
	return o
}

func lags(m *models.LTS, s models.State) bool {
	return m.Offers(s, models.Output) && !delayed.Absorbing(m, s)
}

func (o *observer) start() belief {
	o.runs = o.runs[:0]
	for _, s := range o.model.Initial() {
		o.runs = append(o.runs, member(s))
	}
	return o.settle()
}

// prompt is the part of a belief with no lag.
func (o *observer) prompt(b belief) belief {
	end, _ := slices.BinarySearch(b, o.stride)
	return b[:end]
}

// allowsAll reports whether no continuation can be a counterexample.
func (o *observer) allowsAll(b belief) bool {
	return slices.ContainsFunc(o.prompt(b), func(s member) bool { return o.universal[s] })
}

// after is the belief one action later. The next call overwrites it.
func (o *observer) after(b belief, l models.Label) belief {
	if o.model.Kind(l) == models.Output && b[len(b)-1] >= o.stride {
		return o.emit(b, l)
	}
	prompt := o.prompt(b)
	o.runs = o.runs[:0]
	for _, s := range prompt {
		o.follow(s, l)
	}
	if o.settle(); o.model.Kind(l) != models.Input {
		return o.built
	}
	caughtUp := len(o.built)
	for _, s := range prompt {
		if o.lags[s] {
			o.built = append(o.built, o.stride+s)
		}
	}
	if len(o.built) > caughtUp || len(prompt) < len(b) {
		o.built = append(o.built, o.stride+o.states+member(l))
	}
	for _, older := range b[len(prompt):] {
		o.built = append(o.built, o.stride+older)
	}
	return o.built
}

// emit lets each run show an output and then read on, from the greatest lag down.
func (o *observer) emit(b belief, output models.Label) belief {
	o.runs, o.lower = o.runs[:0], o.lower[:0]
	for last := len(b) - 1; ; {
		base, input := b[last]/o.stride*o.stride, b[last]
		if base > 0 {
			last--
		}
		for ; last >= 0 && b[last] >= base; last-- {
			o.follow(b[last]-base, output)
		}
		if base == 0 {
			break
		}
		o.keepLagging(base, input)
		if last < 0 {
			break
		}
	}
	slices.Reverse(o.lower)
	o.built = append(o.settle(), o.lower...)
	return o.built
}

// keepLagging stores the runs of one lag, in falling order, and has them read their input.
func (o *observer) keepLagging(base, input member) {
	o.close()
	if len(o.lower) > 0 || slices.ContainsFunc(o.runs, func(s member) bool { return o.lags[s] }) {
		o.lower = append(o.lower, input)
	}
	o.next, o.runs = o.runs, o.next[:0]
	for _, s := range slices.Backward(o.next) {
		if o.lags[s] {
			o.lower = append(o.lower, base+s)
		}
		o.follow(s, models.Label(input-base-o.states))
	}
}

func (o *observer) follow(s member, l models.Label) {
	for _, t := range o.model.On(models.State(s), l) {
		o.runs = append(o.runs, member(t.To))
	}
}

// settle starts a new belief with the runs at hand, which have no lag.
func (o *observer) settle() belief {
	o.close()
	o.built = append(o.built[:0], o.runs...)
	return o.built
}

// close sorts the runs at hand, without repeats and with all that internal steps reach.
func (o *observer) close() {
	kept := 0
	for i := 0; i < len(o.runs); i++ {
		if s := o.runs[i]; !o.marked[s] {
			o.marked[s], o.runs[kept] = true, s
			kept++
			if from := o.model.From(models.State(s)); len(from) > 0 && from[0].Label == delayed.Tau {
				o.follow(s, delayed.Tau)
			}
		}
	}
	o.runs = o.runs[:kept]
	for _, s := range o.runs {
		o.marked[s] = false
	}
	slices.Sort(o.runs)
}
