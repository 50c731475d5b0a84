// Package delayed holds what the questions about delayed outputs share: automata
// on a common alphabet, their completion, and a finite automaton for Tr(M).
//
// Tr(M) is the set of words that arise from those of M by letting inputs overtake
// outputs. Nothing overtakes delta, which labels transitions here.
package delayed

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
)

// Every automaton of this package gives these two actions these labels.
const (
	Tau models.Label = iota
	Delta
)

// Alphabet lists actions by label: tau, delta, then the inputs and outputs.
type Alphabet []models.Action

// Union is the alphabet of all the models together.
func Union(all ...*models.LTS) Alphabet {
	b := Alphabet{models.Tau, models.Delta}.Builder()
	for _, m := range all {
		for _, a := range m.Actions() {
			b.Label(a)
		}
	}
	return b.Build().Actions()
}

// Builder starts a model with these labels.
func (a Alphabet) Builder() *models.Builder {
	var b models.Builder
	for _, action := range a {
		b.Label(action)
	}
	return &b
}

// Draft is a copy of a model on a common alphabet, to which a question adds sinks
// and quiescence. The model's states keep their numbers; none has a name.
type Draft struct {
	*models.Builder
	// Labels gives the label here of each label of the model.
	Labels []models.Label

	model    *models.LTS
	alphabet Alphabet
	inputs   []models.Label
	offered  []bool
	key      []byte
	relays   map[string]models.State
	added    int
}

// Copy starts a draft with the transitions and initial states of m, and no final state.
func (a Alphabet) Copy(m *models.LTS) *Draft {
	d := &Draft{Builder: a.Builder(), model: m, alphabet: a, offered: make([]bool, len(a)), relays: map[string]models.State{}}
	for l, action := range a {
		if action.Kind == models.Input {
			d.inputs = append(d.inputs, models.Label(l))
		}
	}
	for _, action := range m.Actions() {
		d.Labels = append(d.Labels, d.Label(action))
	}
	for range m.StateCount() {
		d.NewState("")
	}
	for _, s := range m.Initial() {
		d.MarkInitial(s)
	}
	for _, t := range m.Transitions() {
		d.Add(t.From, d.Labels[t.Label], t.To)
	}
	return d
}

// Sink adds a state that loops on every action of the given kinds.
func (d *Draft) Sink(kinds ...models.Kind) models.State {
	s := d.NewState("")
	for l, action := range d.alphabet {
		if slices.Contains(kinds, action.Kind) {
			d.Add(s, models.Label(l), s)
		}
	}
	return s
}

const (
	// directLimit is the most missing inputs that get a transition each. States that
	// lack more share a relay, so a Mealy machine with many inputs keeps its size.
	directLimit = 4
	// completionLimit keeps the transitions that a completion adds within about a gigabyte.
	completionLimit = 40_000_000
)

// CheckCompletion returns an error if a completion adds too many transitions.
func CheckCompletion(added int) error {
	if added > completionLimit {
		return fmt.Errorf("making every state accept every input takes more than the limit of %d transitions", completionLimit)
	}
	return nil
}

// Complete leads from a state to target on each input that the model lacks in like.
func (d *Draft) Complete(from, like, target models.State) {
	if d.added > completionLimit {
		return
	}
	d.key = binary.AppendUvarint(d.key[:0], uint64(target))
	offered := 0
	for _, t := range d.model.From(like) {
		if l := d.Labels[t.Label]; d.alphabet[l].Kind == models.Input && !d.offered[l] {
			d.offered[l] = true
			d.key = binary.AppendUvarint(d.key, uint64(l))
			offered++
		}
	}
	if len(d.inputs)-offered <= directLimit {
		d.addMissing(from, target)
	} else {
		relay, known := d.relays[string(d.key)]
		if !known {
			relay = d.NewState("")
			d.relays[string(d.key)] = relay
			d.addMissing(relay, target)
			d.added += len(d.inputs) - offered
		}
		d.Add(from, Tau, relay)
	}
	for _, t := range d.model.From(like) {
		d.offered[d.Labels[t.Label]] = false
	}
}

func (d *Draft) addMissing(from, target models.State) {
	for _, l := range d.inputs {
		if !d.offered[l] {
			d.Add(from, l, target)
		}
	}
}

// Finish builds the automaton.
func (d *Draft) Finish() (*models.LTS, error) {
	if err := CheckCompletion(d.added); err != nil {
		return nil, err
	}
	return d.Build(), nil
}

// Completed is Hierons' completion of m, in which a missing input leads to a sink.
// All states are final, or only the quiescent ones.
func (a Alphabet) Completed(m *models.LTS, quiescent bool) (*models.LTS, error) {
	d := a.Copy(m)
	sink := d.Sink(models.Input)
	d.MarkFinal(sink)
	for s := range models.State(m.StateCount()) {
		d.Complete(s, s, sink)
		if !quiescent || Stable(m, s) {
			d.MarkFinal(s)
		}
	}
	return d.Finish()
}

// Stable reports whether s can neither emit nor step internally.
func Stable(m *models.LTS, s models.State) bool {
	return !m.Offers(s, models.Output) && !m.Offers(s, models.Internal)
}

// Absorbing reports whether s loops on every input and output, and leads nowhere
// else. What follows it is then the same in any order.
func Absorbing(m *models.LTS, s models.State) bool {
	loops := 0
	for _, t := range m.From(s) {
		if t.To != s {
			return false
		}
		if t.Label > Delta {
			loops++
		}
	}
	return loops == len(m.Actions())-int(Delta+1)
}
