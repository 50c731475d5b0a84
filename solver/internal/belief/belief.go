// Package belief holds what a tester must take into account after a safe word:
// the runs that have read every input, each a state and a pending word of outputs
// not yet seen.
//
// A belief is a minimal deterministic automaton over pending words. A node lists
// the states of the runs with nothing pending, and has one child for each first
// pending output. Equal nodes are stored once, so seeing an output is taking a
// child, and equal beliefs have equal numbers. Output cycles in the model become
// cycles of nodes.
package belief

import (
	"math/bits"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// Belief numbers a belief of one [Store], densely from 0.
type Belief int32

// Store makes the beliefs of one model, within limits on its queues.
type Store struct {
	*nodes
	limit queue.Capacities
	// Under a limit on inputs a belief is a history: its own node, and then the
	// nodes of the runs that lag by one input, by two, and so on.
	histories subsets.Table[node]
	history   []node
}

// NewStore starts a store. Limits need a measured model. The caller promises to
// see only the observable outputs; runs that have another pending can then never
// be ruled out, and are lumped together. nil means all outputs.
func NewStore(m *Model, limit queue.Capacities, observable []bool) *Store {
	return &Store{nodes: newNodes(m, observable), limit: limit}
}

func (s *Store) lagged() bool { return s.limit.Input != queue.Unbounded }

func (s *Store) current(b Belief) node {
	if s.lagged() {
		return s.histories.Members(subsets.ID(b))[0]
	}
	return node(b)
}

func (s *Store) pack(history []node) (b Belief, fits bool) {
	s.history = history
	for len(history) > 1 && history[len(history)-1] == none {
		history = history[:len(history)-1]
	}
	if s.facts[history[0]].depth > s.limit.Output || queue.Capacity(len(history)-1) > s.limit.Input {
		return 0, false
	}
	if !s.lagged() {
		return Belief(history[0]), true
	}
	id, _ := s.histories.Intern(history)
	return Belief(id), true
}

// Start is the belief before any action, if that fits the queues.
func (s *Store) Start() (b Belief, fits bool) { return s.pack([]node{s.start()}) }

// SafeInputs appends to a list the inputs that no run lacks.
func (s *Store) SafeInputs(list []models.Label, b Belief) []models.Label {
	for w, unsafe := range s.lacks(s.current(b)) {
		for safe := ^unsafe; safe != 0; safe &= safe - 1 {
			i := 64*w + bits.TrailingZeros64(safe)
			if i >= len(s.model.inputs) {
				break
			}
			list = append(list, s.model.inputs[i])
		}
	}
	return list
}

// Send is the belief after a safe input, if that fits the queues.
func (s *Store) Send(b Belief, input models.Label) (next Belief, fits bool) {
	history := append(s.history[:0], s.send(s.current(b), input))
	if s.lagged() {
		history = append(history, s.histories.Members(subsets.ID(b))...)
	}
	return s.pack(history)
}

// Observe is the belief after an output.
func (s *Store) Observe(b Belief, output models.Label) Belief {
	if !s.lagged() {
		return Belief(s.child(node(b), output))
	}
	history := s.history[:0]
	for _, n := range s.histories.Members(subsets.ID(b)) {
		history = append(history, s.child(n, output))
	}
	next, _ := s.pack(history)
	return next
}

// Weight roughly counts the runs of a belief.
func (s *Store) Weight(b Belief) int32 { return s.facts[s.current(b)].weight }

// Signature has no bit for a belief that it lacks for a larger one.
func (s *Store) Signature(b Belief) uint64 { return s.facts[s.current(b)].signature }

// Within reports whether every run of small is one of large, so that whatever is
// safe after large is safe after small.
func (s *Store) Within(small, large Belief) bool {
	if !s.lagged() {
		return s.within(node(small), node(large))
	}
	a, b := s.histories.Members(subsets.ID(small)), s.histories.Members(subsets.ID(large))
	return len(a) <= len(b) && slices.EqualFunc(a, b[:len(a)], s.within)
}
