// Package lead encodes "a safe trace with so many inputs covers this transition".
//
// The word is block 0, input 1, block 1, input 2, and so on, where a block is a
// row of slots that each hold an output or nothing. Layer i has block i and the
// input after it.
//
// The witness is one exact run of the word. Its variables have support clauses
// only: if the witness is in a state, it came along some transition.
//
// Safety is a closure over all runs, with implications only. Just after input i, a
// run that has read it is in some state and has queued some outputs, of which the
// first few match what the tester goes on to see. Such a run forbids the inputs
// that its state lacks, for as long as the tester has seen nothing that rules it out.
//
// A run's lead is the number of matching outputs that are still unseen when the
// next input is sent. Runs beyond a lead are left out, which only drops
// constraints: "no solution" is always right, and a solution must be replayed. If
// it is unsafe, [Encoding.Widen] lets more runs in.
package lead

import (
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
)

// Options shape an encoding.
type Options struct {
	// MaxOutputs is the most outputs in a row.
	MaxOutputs int
	// Matters marks the states whose runs are followed. It must include every state
	// that can reach one that lacks an input, and all states if queues are measured.
	Matters func(models.State) bool
	// Measured makes [Encoding.Fits] available, for output capacities up to Counted.
	Measured bool
	Counted  int
}

// Encoding writes one layer after another.
type Encoding struct {
	f       *cnf.Formula
	spec    *models.LTS
	options Options
	// silent gives each state its component under internal steps. The witness has
	// one variable for a component, so that no cycle supports itself.
	silent  []int32
	bundled [][]bundle // by state, made on demand
	clause  []cnf.Lit
	layers  []*layer
	lead    int
	pending []placedRun // runs whose consequences are not written yet
	gauges
}

// layer is a block of outputs and the input after it.
type layer struct {
	index int
	slots []choice
	// ended[l] says that the block has at most l outputs, and length[l] exactly l.
	ended, length []cnf.Lit
	input         choice
	sent          cnf.Lit // the input is sent; without it the word ends before this layer
	// waiting holds the witness at the end of the block, in a state that reads.
	waiting *positions
	runs    table[run] // just after the input before this layer
	carried table[run] // at the end of the block
	future  table[observation]
}

// table gives keys variables, and remembers their order.
type table[K comparable] struct {
	keys []K
	lits map[K]cnf.Lit
}

func (t *table[K]) put(key K, lit cnf.Lit) {
	if t.lits == nil {
		t.lits = map[K]cnf.Lit{}
	}
	t.keys, t.lits[key] = append(t.keys, key), lit
}

// choice has a variable for each letter that may stand in one place of the word.
type choice struct{ table[models.Label] }

func (c *choice) letter(f *cnf.Formula, l models.Label) cnf.Lit {
	if c.lits[l] == 0 {
		c.put(l, f.Fresh())
	}
	return c.lits[l]
}

func (c *choice) all() []cnf.Lit { return c.of(c.keys) }

// of gives the variables of those labels that have one.
func (c *choice) of(labels []models.Label) []cnf.Lit {
	lits := make([]cnf.Lit, 0, len(labels)+1)
	for _, l := range labels {
		if lit := c.lits[l]; lit != 0 {
			lits = append(lits, lit)
		}
	}
	return lits
}

// New starts an encoding with no layer.
func New(formula *cnf.Formula, spec *models.LTS, options Options) *Encoding {
	e := &Encoding{f: formula, spec: spec, options: options, silent: graph.Of(spec, models.Internal).Components().Of}
	e.bundled = make([][]bundle, spec.StateCount())
	if options.Measured {
		e.pumping, e.pumps = graph.Pumping(spec), formula.Fresh()
	}
	return e
}

// LayerCount is the number of layers so far.
func (e *Encoding) LayerCount() int { return len(e.layers) }

// AddLayer adds a block and an input. The witness keeps to the useful states there.
func (e *Encoding) AddLayer(useful func(models.State) bool) {
	l := &layer{index: len(e.layers), sent: e.f.Fresh()}
	entry := e.enter(l, useful)
	e.fillBlock(l, entry, useful)
	e.layers = append(e.layers, l)
	if l.index == 0 {
		for _, s := range e.spec.Initial() {
			e.implyRun(l, run{state: s}, cnf.False)
		}
	} else {
		before := e.layers[l.index-1]
		e.f.Add(l.sent.Not(), before.sent)
		for _, r := range before.carried.keys {
			e.read(before, r)
		}
		for _, o := range before.future.keys {
			e.foresee(before, o, 0)
		}
	}
	e.closeRuns()
	// The witness is one of the runs. Saying so is redundant, and speeds up proofs.
	for _, s := range entry.states {
		if lit := l.runs.lits[run{state: s}]; lit != 0 {
			e.f.Add(entry.at(s).Not(), lit)
		}
	}
}

// Sent is the assumption that the word has at least so many inputs.
func (e *Encoding) Sent(inputs int) cnf.Lit {
	if inputs == 0 {
		return cnf.True
	}
	return e.layers[inputs-1].sent
}

// Goal returns a new literal that makes the witness take t as the word's input
// number inputs, or false if it cannot be there.
func (e *Encoding) Goal(inputs int, t models.Transition) (goal cnf.Lit, possible bool) {
	l := e.layers[inputs-1]
	if !l.waiting.has[t.From] {
		return 0, false
	}
	goal = e.f.Fresh()
	e.f.Add(goal.Not(), l.waiting.at(t.From))
	e.f.Add(goal.Not(), l.input.lits[t.Label])
	return goal, true
}

// Word reads the word of a solution, up to its input number inputs.
func (e *Encoding) Word(solution cnf.Assignment, inputs int) []models.Label {
	var word []models.Label
	for _, l := range e.layers[:inputs] {
		for _, c := range append(slices.Clip(l.slots), l.input) {
			if i := slices.IndexFunc(c.all(), solution.Value); i >= 0 {
				word = append(word, c.keys[i])
			}
		}
	}
	return word
}

// Widen doubles the lead up to which runs are followed. It reports false if no
// word of these layers can have a longer one.
func (e *Encoding) Widen() bool {
	slots := 0
	for _, l := range e.layers {
		slots += len(l.slots)
	}
	if e.lead > slots {
		return false
	}
	from := e.lead + 1
	e.lead = max(1, 2*e.lead)
	type known struct {
		runs   []run
		future []observation
	}
	before := make([]known, len(e.layers))
	for i, l := range e.layers {
		before[i] = known{l.runs.keys, l.future.keys}
	}
	for i, l := range e.layers {
		for _, r := range before[i].runs {
			e.advance(l, r, from)
		}
		for _, o := range before[i].future {
			e.foresee(l, o, from)
		}
	}
	e.closeRuns()
	return true
}
