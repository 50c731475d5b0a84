package format

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
)

// names numbers strings in the order of their first mention.
type names struct {
	list    []string
	numbers map[string]int32
}

func (n *names) add(name string) int32 {
	number, known := n.numbers[name]
	if !known {
		if n.numbers == nil {
			n.numbers = map[string]int32{}
		}
		// A copy lets the file's text be freed, and keeps the keys close together.
		name, number = strings.Clone(name), int32(len(n.list))
		n.numbers[name], n.list = number, append(n.list, name)
	}
	return number
}

// draft is a model as a parser leaves it, before the options apply. It is a
// machine if mealy is set, and otherwise a transition system.
type draft struct {
	title   string // the name in the file, if any
	name    string
	line    int
	notes   []string
	states  names
	initial []models.State
	final   []models.State

	labels      []label
	transitions []models.Transition // Label indexes labels
	quietLoops  int

	mealy           bool
	inputs, outputs names
	rules           []models.Rule
	ruleLines       []int32 // the line of each rule; nil in a table that is deterministic by its shape
}

// label is a distinct action of a draft, and where it first stands.
type label struct {
	action models.Action
	line   int
}

func (d *draft) state(name string) models.State { return models.State(d.states.add(name)) }

// isolated reports whether no transition enters or leaves s.
func (d *draft) isolated(s models.State) bool {
	return !slices.ContainsFunc(d.transitions, func(t models.Transition) bool { return t.From == s || t.To == s })
}

// rule is an untimed transition; the caller adds it.
func (d *draft) rule(from models.State, input, output string, to models.State) models.Rule {
	return models.Rule{
		From: from, To: to, Guard: models.Always,
		Input: models.Symbol(d.inputs.add(input)), Output: models.Symbol(d.outputs.add(output)),
	}
}

func (d *draft) addRule(line int, rule models.Rule) {
	d.rules, d.ruleLines = append(d.rules, rule), append(d.ruleLines, int32(line))
}

// checkDeterministic places a machine's first overlap at the later of its two lines.
func (r *reader) checkDeterministic(d *draft, m *models.Machine) error {
	err := m.CheckDeterministic()
	if err == nil {
		return nil
	}
	overlap, ok := errors.AsType[*models.OverlapError](err)
	if !ok || d.ruleLines == nil {
		return r.errorf(0, "%w", err)
	}
	a, b := d.ruleLines[slices.Index(d.rules, overlap.Rules[0])], d.ruleLines[slices.Index(d.rules, overlap.Rules[1])]
	if a == b {
		return r.errorf(int(a), "%w", err)
	}
	return r.errorf(int(max(a, b)), "%w (lines %d and %d)", err, a, b)
}

// checkSize refuses a model, or a header's claim, that is past the limits.
func (r *reader) checkSize(line int, states, transitions int64) error {
	switch {
	case states > maxStates:
		return r.errorf(line, "too many states: the limit is %d", maxStates)
	case transitions > maxTransitions:
		return r.errorf(line, "too many transitions: the limit is %d", maxTransitions)
	}
	return nil
}

// checkCount warns of a header that disagrees with the rest of its file.
func (r *reader) checkCount(line int, what string, claimed int64, found int) {
	switch {
	case claimed > int64(found):
		r.warnf(line, "the header says %d %s, but the file has %d: it may be cut short", claimed, what, found)
	case claimed < int64(found):
		r.warnf(line, "the header says %d %s, but the file has %d", claimed, what, found)
	}
}

func (r *reader) build(d *draft) (*Model, error) {
	if len(d.states.list) == 0 {
		return nil, r.errorf(d.line, "the model has no states")
	}
	if err := r.checkSize(d.line, int64(len(d.states.list)), int64(len(d.transitions)+len(d.rules))); err != nil {
		return nil, err
	}
	if err := r.settleInitial(d); err != nil {
		return nil, err
	}
	m := &Model{Name: d.name, Notes: d.notes, source: r.source, silent: r.options.Silent}
	if d.mealy {
		return m, r.buildMachine(d, m)
	}
	return m, r.buildSystem(d, m)
}

func (r *reader) settleInitial(d *draft) error {
	if len(r.options.Initial) > 0 {
		d.initial = nil
	}
	for _, name := range r.options.Initial {
		s := slices.Index(d.states.list, name)
		if s < 0 {
			return r.errorf(0, "there is no state %s to start from: the states are %s", phrase.Excerpt(name), some(d.states.list))
		}
		d.initial = append(d.initial, models.State(s))
	}
	if len(d.initial) == 0 {
		d.initial = []models.State{0}
		r.warnf(0, "no initial state is marked, so the first state mentioned, %s, is taken; --initial chooses another", models.Quote(d.states.list[0]))
	}
	return nil
}

func (r *reader) buildMachine(d *draft, m *Model) (err error) {
	b := models.MachineBuilder{Name: d.name}
	for _, name := range d.states.list {
		b.State(name)
	}
	for _, name := range d.inputs.list {
		b.Input(name)
	}
	for _, name := range d.outputs.list {
		b.Output(name)
	}
	for _, s := range d.initial {
		b.MarkInitial(s)
	}
	b.Add(d.rules...)
	if m.machine, err = b.Build(); err != nil {
		return r.errorf(0, "%w", err)
	}
	m.ambiguous = r.checkDeterministic(d, m.machine)
	if m.Kind = Mealy; m.machine.Timed() {
		m.Kind = Timed
	}
	if len(d.final) > 0 {
		m.Notes = append(m.Notes, "a Mealy machine has no final states, so doublecircle is passed over")
	}
	for _, name := range r.options.Silent {
		if _, known := m.machine.Output(name); !known {
			r.warnf(0, "the silent output %s is not among the outputs: %s", phrase.Excerpt(name), some(d.outputs.list))
		}
	}
	return nil
}

func (r *reader) buildSystem(d *draft, m *Model) error {
	b := models.Builder{Name: d.name}
	for _, name := range d.states.list {
		b.NewState(name)
	}
	for _, s := range d.initial {
		b.MarkInitial(s)
	}
	for _, s := range d.final {
		b.MarkFinal(s)
	}
	m.Kind = IOTS
	var unmarked label
	numbers := make([]models.Label, len(d.labels))
	for i, l := range d.labels {
		action, err := r.direct(l)
		if err != nil {
			return err
		}
		// A label such as a_i is unmarked only because another one is, which is the one to name.
		if action.Kind == models.Plain && (m.Kind == IOTS || hasSuffixMark(unmarked.action) && !hasSuffixMark(action)) {
			m.Kind, unmarked = LTS, l
		}
		numbers[i] = b.Label(action)
	}
	if m.Kind == LTS {
		m.undirected = r.errorf(unmarked.line, "action %s has no direction: mark it as an input (?) or an output (!), or use --inputs-match and --outputs-match", phrase.Excerpt(unmarked.action.Name))
	}
	if d.quietLoops > 0 {
		m.Notes = append(m.Notes, fmt.Sprintf("self-loops that only restate quiescence are left out: %d", d.quietLoops))
	}
	b.Grow(len(d.transitions))
	for _, t := range d.transitions {
		b.Add(t.From, numbers[t.Label], t.To)
	}
	m.system = b.Build()
	return nil
}

// imply counts transitions that a shorthand adds, since a short file could otherwise fill the memory.
func (r *reader) imply(line int, transitions int64) error {
	if r.implied += max(transitions, 0); r.implied > maxImplied {
		return r.errorf(line, "written out, the shorthands up to here pass the limit of %d transitions", maxImplied)
	}
	return nil
}
