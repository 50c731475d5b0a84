package testmodel

import (
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
)

// Trap is the state of a run that has read an unspecified input.
const Trap models.State = -1

// Configuration is a state with the contents of both queues, one byte a label.
type Configuration struct {
	State   models.State
	In, Out string
}

// Queues is the definition of a completed specification between two queues, read
// literally: the set of all configurations after a word. It is the oracle for
// the questions about queues.
type Queues struct {
	Model *models.LTS
	// Room cuts output queues off, so that cycles end. Once a queue is this long
	// further outputs are dropped, which no word with fewer outputs can tell.
	Room int
	// Blocking makes the model an implementation, which a missing input blocks.
	Blocking       bool
	Configurations map[Configuration]bool
}

// NewQueues is the set before any action.
func NewQueues(m *models.LTS, room int) Queues {
	var start []Configuration
	for _, s := range m.Initial() {
		start = append(start, Configuration{State: s})
	}
	return Queues{Model: m, Room: room}.closure(start)
}

func (q Queues) steps(c Configuration) []Configuration {
	var next []Configuration
	if c.State == Trap {
		return nil
	}
	if !q.Blocking && c.In != "" && q.Model.Offers(c.State, models.Input) && len(q.Model.On(c.State, models.Label(c.In[0]))) == 0 {
		next = append(next, Configuration{Trap, "", c.Out})
	}
	for _, t := range q.Model.From(c.State) {
		switch kind := q.Model.Kind(t.Label); {
		case kind == models.Input && c.In != "" && c.In[0] == byte(t.Label):
			next = append(next, Configuration{t.To, c.In[1:], c.Out})
		case kind == models.Output && len(c.Out) < q.Room:
			next = append(next, Configuration{t.To, c.In, c.Out + string(rune(t.Label))})
		case kind != models.Input:
			next = append(next, Configuration{t.To, c.In, c.Out})
		}
	}
	return next
}

func (q Queues) closure(work []Configuration) Queues {
	q.Configurations = map[Configuration]bool{}
	for len(work) > 0 {
		c := work[len(work)-1]
		if work = work[:len(work)-1]; !q.Configurations[c] {
			q.Configurations[c] = true
			work = append(work, q.steps(c)...)
		}
	}
	return q
}

// After is the set after one more action.
func (q Queues) After(a models.Action) Queues {
	l, _ := q.Model.Label(a)
	var next []Configuration
	for c := range q.Configurations {
		switch {
		case a.Kind == models.Input:
			next = append(next, Configuration{c.State, c.In + string(rune(l)), c.Out})
		case a == models.Delta:
			if c.State != Trap && c.Out == "" && len(q.steps(c)) == 0 {
				next = append(next, c)
			}
		case c.Out == "":
			if c.State == Trap {
				next = append(next, c)
			}
		case c.Out[0] == byte(l):
			next = append(next, Configuration{c.State, c.In, c.Out[1:]})
		}
	}
	if a.Kind == models.Output {
		q.Room-- // or a dropped output would leave a gap in the queue
	}
	return q.closure(next)
}

// Exception reports whether some run is in the trap.
func (q Queues) Exception() bool {
	for c := range q.Configurations {
		if c.State == Trap {
			return true
		}
	}
	return false
}

// Load is the greatest length of each queue outside the trap.
func (q Queues) Load() (in, out int) {
	for c := range q.Configurations {
		if c.State != Trap {
			in, out = max(in, len(c.In)), max(out, len(c.Out))
		}
	}
	return in, out
}

// CheckRun returns an error unless the run is a path from an initial state that
// is consistent with the word, but for a last move to the trap. It ignores quiescence.
func CheckRun(m *models.LTS, word models.Word, run models.Run) error {
	moves := map[models.Move]bool{}
	for _, t := range m.Transitions() {
		moves[m.Move(t)] = true
	}
	for i, move := range run {
		starts := i > 0 && move.From == run[i-1].To
		starts = starts || i == 0 && slices.ContainsFunc(m.Initial(), func(s models.State) bool { return m.StateName(s) == move.From })
		if !starts || !moves[move] && (i < len(run)-1 || move.To != "trap") {
			return fmt.Errorf("%v is no step of the run %v", move, run)
		}
	}
	inputs, outputs := word.Only(models.Input), word.Only(models.Output)
	read, emitted := run.Word().Only(models.Input), run.Word().Only(models.Output)
	common := min(len(outputs), len(emitted))
	if len(read) > len(inputs) || !slices.Equal(read, inputs[:len(read)]) || !slices.Equal(outputs[:common], emitted[:common]) {
		return fmt.Errorf("the run %v does not fit %v", run, word)
	}
	return nil
}
