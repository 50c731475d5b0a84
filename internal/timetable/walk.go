package timetable

import (
	"slices"

	"github.com/keyhole/keyhole/models"
)

// Clocks is a convex set of values that the clocks may have when an input is applied.
type Clocks interface {
	// Range gives the values that a component's clock takes in the set.
	Range(models.Component) Interval
	// Narrow keeps the part of the set in which the clock lies in a part of its range.
	Narrow(models.Component, Interval)
	// Restore undoes the latest Narrow.
	Restore()
}

// Hop is a piece that a component takes in a dialogue.
type Hop struct {
	*Piece
	Component models.Component
}

// Ending is what the tester observes of a dialogue. Without an output, only Outcome is set.
type Ending struct {
	Outcome models.Outcome
	Output  models.Symbol
	Delay   models.Ticks
}

// Idle marks a component that has taken no part in the dialogue.
const Idle models.Ticks = -1

// Walker follows all dialogues that one input can start from a set of clock values.
// A dialogue branches only where it first reaches a component, since that resets
// the component's clock. The fields show the dialogue in hand.
type Walker struct {
	*Table
	States []models.State
	Spoke  []models.Ticks // when each component last output, counted from the input, or Idle
	Hops   []Hop

	clocks Clocks
	undo   []before
}

type before struct {
	state models.State
	spoke models.Ticks
}

// Walker returns a walker in the initial states.
func (t *Table) Walker(clocks Clocks) *Walker {
	return &Walker{Table: t, States: t.Start().States, Spoke: slices.Repeat([]models.Ticks{Idle}, len(t.rows)), clocks: clocks}
}

// Walk calls visit at the end of each dialogue, in the order of time, with the
// clocks narrowed to the values that lead there. It stops, and returns false, once
// visit does. States and clocks are then as they were before.
func (w *Walker) Walk(input models.Port, visit func(Ending) bool) bool {
	return w.arrive(input, 0, visit)
}

// arrive hands a message to an idle component.
func (w *Walker) arrive(at models.Port, elapsed models.Ticks, visit func(Ending) bool) bool {
	c := at.Component
	pieces := w.Row(c, w.States[c]).On(at.Symbol)
	if len(pieces) == 1 {
		return w.follow(Hop{&pieces[0], c}, elapsed, visit)
	}
	possible := w.clocks.Range(c)
	for i := range pieces {
		part := pieces[i].Shift(-elapsed).Meet(possible)
		if part.Empty() {
			continue
		}
		if part == possible {
			return w.follow(Hop{&pieces[i], c}, elapsed, visit)
		}
		w.clocks.Narrow(c, part)
		more := w.follow(Hop{&pieces[i], c}, elapsed, visit)
		w.clocks.Restore()
		if !more {
			return false
		}
	}
	return true
}

// follow takes a hop, goes on from there, and takes it all back.
func (w *Walker) follow(hop Hop, elapsed models.Ticks, visit func(Ending) bool) bool {
	start := len(w.Hops)
	more := w.converse(hop, elapsed, visit)
	for i := len(w.Hops) - 1; i >= start; i-- {
		c := w.Hops[i].Component
		w.States[c], w.Spoke[c] = w.undo[i].state, w.undo[i].spoke
	}
	w.Hops, w.undo = w.Hops[:start], w.undo[:start]
	return more
}

// converse runs the dialogue while it stays among components whose clocks are known.
func (w *Walker) converse(hop Hop, elapsed models.Ticks, visit func(Ending) bool) bool {
	var saved moment
	for count := 1; ; count++ {
		c := hop.Component
		w.Hops, w.undo = append(w.Hops, hop), append(w.undo, before{w.States[c], w.Spoke[c]})
		if hop.Rule == Gap {
			return visit(Ending{Outcome: models.Undefined})
		}
		elapsed += hop.Delay
		w.States[c], w.Spoke[c] = hop.To, elapsed
		at := hop.Next
		switch {
		case at.Component == models.Tester:
			return visit(Ending{Output: at.Symbol, Delay: elapsed})
		case w.Spoke[at.Component] == Idle:
			return w.arrive(at, elapsed, visit)
		case saved.states != nil && w.repeats(&saved, at, elapsed):
			return visit(Ending{Outcome: models.Livelock})
		case Checkpoint(count):
			saved = moment{at, elapsed, len(w.Hops), slices.Clone(w.States), slices.Clone(w.Spoke)}
		}
		pieces := w.Row(at.Component, w.States[at.Component]).On(at.Symbol)
		for clock := At(elapsed - w.Spoke[at.Component]); pieces[0].High < clock; {
			pieces = pieces[1:]
		}
		hop = Hop{&pieces[0], at.Component}
	}
}

// Checkpoint reports whether to save a dialogue after so many hops, to see if it
// comes round again (Brent's method). Short dialogues never pay for it.
func Checkpoint(hops int) bool { return hops >= 8 && hops&(hops-1) == 0 }

type moment struct {
	at      models.Port
	elapsed models.Ticks
	hops    int
	states  []models.State
	spoke   []models.Ticks
}

func (w *Walker) repeats(m *moment, at models.Port, elapsed models.Ticks) bool {
	return at == m.at && slices.Equal(w.States, m.states) && !slices.ContainsFunc(w.Hops[m.hops:], func(h Hop) bool {
		return elapsed-w.Spoke[h.Component] != m.elapsed-m.spoke[h.Component]
	})
}
