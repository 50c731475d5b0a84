package models

import (
	"cmp"
	"fmt"
	"slices"
)

// State numbers a state of one model, from 0.
type State int32

// Label numbers an action of one [LTS], from 0.
type Label int32

// Transition is an edge of an [LTS].
type Transition struct {
	From  State
	Label Label
	To    State
}

// Move is a transition by its names, as answers report it.
type Move struct {
	From   string `json:"from"`
	Action Action `json:"action"`
	To     string `json:"to"`
}

func (m Move) String() string {
	return fmt.Sprintf("%s -%s-> %s", Quote(m.From), Quote(m.Action.String()), Quote(m.To))
}

// Run is a path through an [LTS], internal steps included.
type Run []Move

// Word lists the visible actions of the run.
func (r Run) Word() Word {
	word := Word{}
	for _, move := range r {
		if move.Action != Tau {
			word = append(word, move.Action)
		}
	}
	return word
}

// LTS is a labelled transition system. It may be nondeterministic, and have
// internal steps and several initial states. If no action is [Plain] it is an
// input/output transition system. An LTS never changes once built: callers must
// not write to the slices that its methods return.
type LTS struct {
	name        string
	states      []string
	actions     numbering[Action, Label]
	initial     []State
	final       []bool
	transitions []Transition
	first       []int32
}

// Name is the model's name, which may be empty.
func (m *LTS) Name() string { return m.name }

// StateCount is the number of states.
func (m *LTS) StateCount() int { return len(m.states) }

// StateName is what the model's author calls s.
func (m *LTS) StateName(s State) string { return m.states[s] }

// Initial lists the initial states in rising order.
func (m *LTS) Initial() []State { return m.initial }

// Final lists the final states in rising order.
func (m *LTS) Final() []State { return statesWhere(m.StateCount(), m.IsFinal) }

// IsFinal reports whether s accepts, in a property automaton.
func (m *LTS) IsFinal(s State) bool { return m.final[s] }

// Actions is the alphabet, indexed by [Label]. It has [Tau] if the model does.
func (m *LTS) Actions() []Action { return m.actions.values }

// Action is the action that l stands for.
func (m *LTS) Action(l Label) Action { return m.actions.values[l] }

// Kind is the kind of the action that l stands for.
func (m *LTS) Kind(l Label) Kind { return m.actions.values[l].Kind }

// Label finds an action in the alphabet.
func (m *LTS) Label(a Action) (Label, bool) { return m.actions.find(a) }

// Labels lists the labels of one kind in rising order.
func (m *LTS) Labels(kind Kind) []Label {
	var labels []Label
	for l, a := range m.actions.values {
		if a.Kind == kind {
			labels = append(labels, Label(l))
		}
	}
	return labels
}

// Transitions lists all transitions, sorted by source, label and target.
func (m *LTS) Transitions() []Transition { return m.transitions }

// From lists the transitions that leave s.
func (m *LTS) From(s State) []Transition { return m.transitions[m.first[s]:m.first[s+1]] }

// Offset is the index in [LTS.Transitions] at which those of s begin.
func (m *LTS) Offset(s State) int { return int(m.first[s]) }

// On lists the transitions that leave s with label l.
func (m *LTS) On(s State, l Label) []Transition {
	from := m.From(s)
	low, high := 0, len(from)
	for low < high {
		if middle := (low + high) / 2; from[middle].Label < l {
			low = middle + 1
		} else {
			high = middle
		}
	}
	for high < len(from) && from[high].Label == l {
		high++
	}
	return from[low:high]
}

// Offering lists the states that a transition of the given kind leaves.
func (m *LTS) Offering(kind Kind) []State {
	return statesWhere(m.StateCount(), func(s State) bool { return m.Offers(s, kind) })
}

// Offers reports whether a transition of the given kind leaves s.
func (m *LTS) Offers(s State, kind Kind) bool {
	return slices.ContainsFunc(m.From(s), func(t Transition) bool { return m.Kind(t.Label) == kind })
}

// Move names the parts of t.
func (m *LTS) Move(t Transition) Move {
	return Move{m.states[t.From], m.Action(t.Label), m.states[t.To]}
}

// CheckDirected returns an error if a visible action is neither an input nor an output.
func (m *LTS) CheckDirected() error {
	for _, a := range m.Actions() {
		if a.Kind == Plain {
			return fmt.Errorf("action %q has no direction: mark it as an input (?) or an output (!)", a.Name)
		}
	}
	return nil
}

// Builder collects the parts of an [LTS]. The zero value is ready to use.
type Builder struct {
	Name        string
	states      []string
	byName      map[string]State
	actions     numbering[Action, Label]
	initial     []State
	final       []State
	transitions []Transition
}

// NewState adds a state without looking its name up, which is faster than
// [Builder.State]. The caller keeps the names distinct.
func (b *Builder) NewState(name string) State {
	s := State(len(b.states))
	b.states = append(b.states, name)
	if b.byName != nil {
		b.byName[name] = s
	}
	return s
}

// State finds the state with this name, adding it if it is new.
func (b *Builder) State(name string) State {
	if s, known := b.find(name); known {
		return s
	}
	return b.NewState(name)
}

// FreshState adds a state, with primes after its name if that is taken.
func (b *Builder) FreshState(name string) State {
	for {
		if _, taken := b.find(name); !taken {
			return b.NewState(name)
		}
		name += "'"
	}
}

func (b *Builder) find(name string) (State, bool) {
	if b.byName == nil {
		b.byName = make(map[string]State, len(b.states))
		for s, known := range b.states {
			b.byName[known] = State(s)
		}
	}
	s, known := b.byName[name]
	return s, known
}

// StateCount is the number of states so far.
func (b *Builder) StateCount() int { return len(b.states) }

// Label puts an action in the alphabet.
func (b *Builder) Label(a Action) Label { return b.actions.add(a) }

// Grow makes room for n more transitions.
func (b *Builder) Grow(n int) { b.transitions = slices.Grow(b.transitions, n) }

// Add adds a transition. A repeated one counts once.
func (b *Builder) Add(from State, label Label, to State) {
	b.transitions = append(b.transitions, Transition{from, label, to})
}

// Edge adds a transition by its names; see [ParseAction].
func (b *Builder) Edge(from, action, to string) {
	b.Add(b.State(from), b.Label(ParseAction(action)), b.State(to))
}

// MarkInitial makes s an initial state.
func (b *Builder) MarkInitial(s State) { b.initial = append(b.initial, s) }

// MarkFinal makes s a final state.
func (b *Builder) MarkFinal(s State) { b.final = append(b.final, s) }

// Build returns the model and empties the builder. If no state was marked
// initial, the first one is.
func (b *Builder) Build() *LTS {
	if len(b.states) == 0 {
		b.NewState("0")
	}
	if len(b.initial) == 0 {
		b.MarkInitial(0)
	}
	slices.Sort(b.initial)
	m := &LTS{name: b.Name, states: b.states, actions: b.actions, initial: slices.Compact(b.initial), final: make([]bool, len(b.states))}
	for _, s := range b.final {
		m.final[s] = true
	}
	sorted, first := groupBySource(b.transitions, len(b.states), func(t *Transition) State { return t.From })
	m.transitions, m.first = sorted[:0], first
	for s := range b.states {
		from := sorted[first[s]:first[s+1]]
		slices.SortFunc(from, func(x, y Transition) int { return cmp.Or(int(x.Label-y.Label), int(x.To-y.To)) })
		first[s] = int32(len(m.transitions))
		m.transitions = append(m.transitions, slices.Compact(from)...)
	}
	first[len(b.states)] = int32(len(m.transitions))
	*b = Builder{}
	return m
}

// Edit returns a builder that holds a copy of m, with the same numbering.
func (m *LTS) Edit() *Builder {
	b := &Builder{Name: m.name, states: slices.Clone(m.states), initial: slices.Clone(m.initial), transitions: slices.Clone(m.transitions)}
	for _, a := range m.Actions() {
		b.Label(a)
	}
	for s, final := range m.final {
		if final {
			b.MarkFinal(State(s))
		}
	}
	return b
}
