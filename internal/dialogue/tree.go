package dialogue

import (
	"slices"

	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// Check is a step of a test, with what must be observed.
type Check struct {
	Stimulus Stimulus
	Output   models.Symbol
	Delay    models.Ticks
}

// Compile turns steps of the specification, each with an output, into checks.
func (x *Context) Compile(steps []models.Step) []Check {
	checks := make([]Check, len(steps))
	for i, step := range steps {
		var s stimulus
		if s.port, _ = x.network.Input(step.Input); !step.Wait.IsZero() {
			s.wait = x.fractions.split(step.Wait.Rat())
		}
		number, known := x.stimulusOf[s]
		if !known {
			number = Stimulus(len(x.stimuli))
			x.stimulusOf[s], x.stimuli = number, append(x.stimuli, s)
		}
		checks[i] = Check{number, models.Symbol(slices.Index(x.network.Outputs(), step.Output)), step.Delay}
	}
	return checks
}

// Step runs one check on a mutant, and appends the transitions that it takes to used.
func (x *Context) Step(mutant *Table, from Config, check Check, used *[]int) (next Config, passed bool) {
	type call struct {
		Config
		input models.Symbol
	}
	var saved call
	hop := x.Apply(from.Situation, check.Stimulus)
	state, elapsed := from.State, hop.Delay
	for count := 1; hop.Kind == Calls && elapsed <= check.Delay; count++ {
		// Brent's method finds the livelocks that take no time.
		now := call{Config{hop.Situation, state}, hop.Symbol}
		i := mutant.Find(state, hop.Symbol, hop.Clock)
		if i == timetable.Gap || count > 1 && now == saved {
			return Config{}, false
		}
		if count&(count-1) == 0 {
			saved = now
		}
		*used = append(*used, i)
		rule := &mutant.Rules[i]
		hop = x.Reply(hop.Situation, rule.Output, rule.Delay)
		state, elapsed = rule.To, elapsed+hop.Delay
	}
	return Config{hop.Situation, state}, hop.Kind == Outputs && hop.Symbol == check.Output && elapsed == check.Delay
}

// NodeID numbers the nodes of a [Tree], each after its parent. The root is 0.
type NodeID int32

// Node is a prefix of some test.
type Node struct {
	Check    // the last step
	Parent   NodeID
	Children []NodeID
}

// Tree is a suite with common prefixes shared.
type Tree struct{ Nodes []Node }

// NewTree makes a tree without tests.
func NewTree() *Tree { return &Tree{make([]Node, 1)} }

// Child is the node after one more stimulus, or 0 if there is none.
func (t *Tree) Child(parent NodeID, s Stimulus) NodeID {
	for _, child := range t.Nodes[parent].Children {
		if t.Nodes[child].Stimulus == s {
			return child
		}
	}
	return 0
}

// Add adds a test, and returns its last node.
func (t *Tree) Add(test []Check) (at NodeID) {
	for _, check := range test {
		child := t.Child(at, check.Stimulus)
		if child == 0 {
			child = NodeID(len(t.Nodes))
			t.Nodes = append(t.Nodes, Node{Check: check, Parent: at})
			t.Nodes[at].Children = append(t.Nodes[at].Children, child)
		}
		at = child
	}
	return at
}

// Apart reports whether some sequence follows both nodes with different
// observations, so that no machine that passes has one configuration at both.
func (t *Tree) Apart(a, b NodeID) bool {
	for _, here := range t.Nodes[a].Children {
		there := t.Child(b, t.Nodes[here].Stimulus)
		if there != 0 && (t.Nodes[here].Check != t.Nodes[there].Check || t.Apart(here, there)) {
			return true
		}
	}
	return false
}

// Kills runs every test on a mutant. If one fails, it also returns the
// transitions that the mutant took in that test: so does any mutant that has them.
func (x *Context) Kills(t *Tree, mutant *Table) (used []int, killed bool) {
	var below func(NodeID, Config) bool
	below = func(node NodeID, config Config) bool {
		mark := len(used)
		for _, child := range t.Nodes[node].Children {
			if next, passed := x.Step(mutant, config, t.Nodes[child].Check, &used); !passed || below(child, next) {
				return true
			}
			used = used[:mark]
		}
		return false
	}
	killed = below(0, x.Start())
	return used, killed
}
