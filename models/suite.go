package models

// SuiteKind tells the two kinds of suite apart.
type SuiteKind string

// The kinds of suite.
const (
	QueueKind    SuiteKind = "queue"    // adaptive tests of a system behind queues
	SequenceKind SuiteKind = "sequence" // fixed sequences for a machine or a network
)

// QueueSuite tests a system behind FIFO queues.
type QueueSuite struct {
	// MaxOutputs, if positive, lets a test pass once it has read that many
	// allowed outputs beyond its traces. It ends tests of output cycles.
	MaxOutputs int         `json:"max_outputs,omitempty"`
	Tests      []QueueTest `json:"tests"`
}

// QueueTest is a test case in the sense of Huo and Petrenko's Definition 3.
type QueueTest struct {
	// Traces are the words that the test tries to make the system show.
	Traces []Word `json:"traces"`
	// Targets says what each trace is for.
	Targets []Target `json:"targets,omitempty"`
	// Nodes is the tester, starting at node 0, with equal subtrees shared.
	Nodes []Node `json:"nodes,omitempty"`
}

// Target is a transition that counts as exercised once the tester has seen the
// first Length actions of trace number Trace.
type Target struct {
	Move
	Trace  int `json:"trace"`
	Length int `json:"length"`
}

// NodeID is an index into [QueueTest.Nodes].
type NodeID int32

// Node is a state of a tester. It sends one input and goes on to Next, or it
// waits for an output or for quiescence and goes where Observe says; whatever
// Observe does not list fails the test. A node that does neither passes it.
type Node struct {
	Send    Action            `json:"send,omitzero"`
	Next    NodeID            `json:"next,omitempty"`
	Observe map[Action]NodeID `json:"observe,omitzero"`
}

// Sends reports whether the node sends an input.
func (n Node) Sends() bool { return n.Send.Kind == Input }

// Passes reports whether the test is over, and passed, at this node.
func (n Node) Passes() bool { return !n.Sends() && n.Observe == nil }

// SequenceTest is a fixed sequence of inputs, with what must be observed.
type SequenceTest struct {
	Steps []Step `json:"steps"`
}

// Outcome is how a step ends when it gives no external output.
type Outcome string

// The outcomes of a step. The zero value means that it gave an output.
const (
	Livelock  Outcome = "livelock"
	Undefined Outcome = "undefined"
)

// Step is one external input to a machine or a network, and what comes of it.
type Step struct {
	Input     string   `json:"input"`
	Wait      Time     `json:"wait,omitzero"`       // since the previous output
	Side      string   `json:"side,omitempty"`      // the component that gets the input, in a network
	Messages  []string `json:"messages,omitempty"`  // the internal dialogue
	Receivers []string `json:"receivers,omitempty"` // the component that gets each message
	Output    string   `json:"output,omitempty"`
	Delay     Ticks    `json:"delay,omitempty"` // from the input to the output
	ID        string   `json:"id,omitempty"`    // the transition's
	Outcome   Outcome  `json:"outcome,omitempty"`
}
