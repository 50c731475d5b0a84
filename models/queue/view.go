package queue

import (
	"cmp"
	"slices"

	"github.com/keyhole/keyhole/models"
)

// View is what a tester knows after a word: the runs that have emitted exactly
// the outputs seen, grouped by how many of the inputs they have read. A run that
// is further ahead extends one of these. A view never changes.
//
// An input costs time in the size of the model. An output or quiescence costs
// that much for each input of the backlog.
type View struct {
	system  *System
	top     *level // the runs that have read every input; nil if there is no run
	trapped bool   // a run is in the trap, where it can show any input or output
}

// level holds the runs that have read the same number of inputs. The lowest
// level of a view has a run; the others need not.
type level struct {
	below   *level
	backlog int           // the number of levels below
	input   models.Action // what a run reads to come here from below
	label   models.Label
	states  []models.State
	initial []models.State // of the first level: its states before any internal step

	// These count the runs that go on to emit outputs not yet seen. They are
	// filled in on demand.
	ahead     []models.State
	aheadTrap bool
	lead      *lead
}

// Start is the view before any action.
func (s *System) Start() View { return s.StartIn(s.model.Initial()) }

// StartIn is the view with empty queues and the model in any of the given states.
func (s *System) StartIn(states []models.State) View {
	g := s.gather(len(states))
	g.addAll(states)
	return View{system: s, top: &level{states: g.closed(false), initial: states}}
}

// stack puts states on top of below, on the input of like. Empty levels at the
// bottom are left out.
func stack(below, like *level, states []models.State) *level {
	if below != nil {
		return &level{below: below, backlog: below.backlog + 1, input: like.input, label: like.label, states: states}
	}
	if len(states) == 0 {
		return nil
	}
	return &level{states: states}
}

// levels lists the levels from the bottom up.
func (v View) levels() []*level {
	if v.top == nil {
		return nil
	}
	levels := make([]*level, v.top.backlog+1)
	for l := v.top; l != nil; l = l.below {
		levels[l.backlog] = l
	}
	return levels
}

// After is the view once the tester has sent an input, or seen an output or [models.Delta].
func (v View) After(a models.Action) View {
	switch {
	case a.Kind == models.Input:
		return v.send(a)
	case a == models.Delta:
		return v.quiet()
	}
	return v.observe(v.system.label(a))
}

// Follow is the view after each action of the word in turn.
func (v View) Follow(word models.Word) View {
	for _, a := range word {
		v = v.After(a)
	}
	return v
}

func (v View) send(input models.Action) View {
	if v.top == nil {
		return v
	}
	like := level{input: input, label: v.system.label(input)}
	g := v.system.gather(len(v.top.states))
	v.trapped = g.step(v.top.states, like.label) || v.trapped
	v.top = stack(v.top, &like, g.closed(false))
	return v
}

func (v View) observe(output models.Label) View {
	var top *level
	for _, l := range v.levels() {
		g := v.system.gather(0)
		g.step(l.states, output)
		if top != nil {
			v.trapped = g.step(top.states, l.label) || v.trapped
		}
		top = stack(top, l, g.closed(false))
	}
	v.top = top
	return v
}

// quiet keeps the runs that can do nothing. The trap can always emit.
func (v View) quiet() View {
	var top *level
	levels := append(v.levels(), nil)
	for i, l := range levels[:len(levels)-1] {
		busy := func(s models.State) bool { return !v.system.rests(s, levels[i+1]) }
		top = stack(top, l, slices.DeleteFunc(slices.Clone(l.states), busy))
	}
	return View{system: v.system, top: top}
}

// Possible reports whether the system can show the word that led here.
func (v View) Possible() bool { return v.top != nil || v.trapped }

// Exception reports whether the word that led here is an exception trace: some
// run that is consistent with it is in the trap. A longer word need not be one.
func (v View) Exception() bool {
	if v.trapped || v.top == nil {
		return v.trapped
	}
	v.system.lookAhead(v.top)
	return v.top.aheadTrap
}

func (s *System) lookAhead(top *level) {
	var pending []*level
	for l := top; l != nil && l.ahead == nil; l = l.below {
		pending = append(pending, l)
	}
	for _, l := range slices.Backward(pending) {
		g := s.gather(len(l.states))
		g.addAll(l.states)
		if l.below != nil {
			l.aheadTrap = g.step(l.below.ahead, l.label) || l.below.aheadTrap
		}
		l.ahead = g.closed(true)
	}
}

// Expected lists what the tester may see next, outside the trap: outputs by
// name, and then [models.Delta] if the system may be silent.
func (v View) Expected() []models.Action {
	m := v.system.model
	expected := []models.Action{}
	for _, l := range v.levels() {
		for _, state := range l.states {
			for _, t := range m.From(state) {
				if m.Kind(t.Label) == models.Output {
					expected = append(expected, m.Action(t.Label))
				}
			}
		}
	}
	slices.SortFunc(expected, func(a, b models.Action) int { return cmp.Compare(a.Name, b.Name) })
	if expected = slices.Compact(expected); v.quiet().Possible() {
		expected = append(expected, models.Delta)
	}
	return expected
}

// Backlog lists the inputs that the slowest run has yet to read.
func (v View) Backlog() models.Word {
	backlog := models.Word{}
	for _, l := range v.levels() {
		if l.below != nil {
			backlog = append(backlog, l.input)
		}
	}
	return backlog
}
