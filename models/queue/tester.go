package queue

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/keyhole/keyhole/models"
)

// Group shares words out among the fewest tests, as Steps 2 and 3 of Huo and
// Petrenko's procedures do. A word that is a prefix of another is dropped, and
// two words go together only if they part at an observation, since there the
// system chooses and not the tester.
func Group(words []models.Word) [][]models.Word { return group(words, 0) }

func group(words []models.Word, depth int) [][]models.Word {
	if len(words) == 1 {
		return [][]models.Word{words}
	}
	var observing, sending [][]models.Word
	branches := branch(words, depth)
	if len(branches) == 0 && len(words) > 0 {
		return [][]models.Word{words[:1:1]}
	}
	for _, same := range branches {
		tests := group(same, depth+1)
		if same[0][depth].Kind == models.Input {
			sending = append(sending, tests...)
			continue
		}
		for i, test := range tests {
			if i == len(observing) {
				observing = append(observing, nil)
			}
			observing[i] = append(observing[i], test...)
		}
	}
	return append(observing, sending...)
}

// branch splits the words that go on past depth by their action there.
func branch(words []models.Word, depth int) [][]models.Word {
	var branches [][]models.Word
	index := map[models.Action]int{}
	for _, word := range words {
		if len(word) <= depth {
			continue
		}
		i, known := index[word[depth]]
		if !known {
			i, index[word[depth]] = len(branches), len(branches)
			branches = append(branches, nil)
		}
		branches[i] = append(branches[i], word)
	}
	return branches
}

// Test builds the tester of Definition 3 for one group of words. It follows the
// words; off them, and past their ends, it reads outputs until the system is
// silent. It fails whatever the specification cannot show, so a word that ends
// in such an action gives a test for that very fault. Once an input was unsafe,
// only the words themselves can fail.
func (s *System) Test(ctx context.Context, words []models.Word) (models.QueueTest, error) {
	b := &testBuilder{System: s, ctx: ctx, actions: map[models.Action]int{}, shared: map[string]models.NodeID{}, tails: map[string]models.NodeID{}}
	root := b.follow(s.Start(), words, 0, false)
	if ctx.Err() != nil {
		return models.QueueTest{}, context.Cause(ctx)
	}
	return models.QueueTest{Traces: words, Nodes: b.renumber(root)}, nil
}

type testBuilder struct {
	*System
	ctx     context.Context
	nodes   []models.Node
	actions map[models.Action]int
	shared  map[string]models.NodeID // by a node's contents
	tails   map[string]models.NodeID // by view
}

// unbuilt marks a tail that is being built, and that no cycle has come back to yet.
const unbuilt models.NodeID = -1

// edge packs an action, which need not be the model's, with the node that it leads to.
func (b *testBuilder) edge(a models.Action, next models.NodeID) uint64 {
	number, known := b.actions[a]
	if !known {
		number, b.actions[a] = len(b.actions), len(b.actions)
	}
	return uint64(number)<<32 | uint64(next)
}

func (b *testBuilder) add(node models.Node) models.NodeID {
	edges := make([]uint64, 0, len(node.Observe)+1)
	if !node.Passes() {
		edges = append(edges, b.edge(node.Send, node.Next))
	}
	for a, next := range node.Observe {
		edges = append(edges, b.edge(a, next))
	}
	slices.Sort(edges)
	bytes, _ := binary.Append(nil, binary.LittleEndian, edges) // numbers always encode
	key := string(bytes)
	id, known := b.shared[key]
	if !known {
		id = models.NodeID(len(b.nodes))
		b.nodes, b.shared[key] = append(b.nodes, node), id
	}
	return id
}

func (b *testBuilder) follow(view View, words []models.Word, depth int, unsafe bool) models.NodeID {
	branches := branch(words, depth)
	if len(branches) == 0 {
		return b.leave(view, unsafe || depth > 0 && words[0][depth-1] == models.Delta)
	}
	if first := branches[0][0][depth]; first.Kind == models.Input {
		view = view.After(first)
		return b.add(models.Node{Send: first, Next: b.follow(view, branches[0], depth+1, unsafe || view.Exception())})
	}
	observe := map[models.Action]models.NodeID{}
	allowed := view.Expected()
	if unsafe {
		allowed = []models.Action{models.Delta}
		for _, l := range b.model.Labels(models.Output) {
			allowed = append(allowed, b.model.Action(l))
		}
	}
	for _, a := range allowed {
		if !slices.ContainsFunc(branches, func(same []models.Word) bool { return same[0][depth] == a }) {
			observe[a] = b.leave(view.After(a), unsafe || a == models.Delta)
		}
	}
	for _, same := range branches {
		if next := view.After(same[0][depth]); next.Possible() {
			observe[same[0][depth]] = b.follow(next, same, depth+1, unsafe)
		}
	}
	return b.add(models.Node{Observe: observe})
}

// leave is the tester off its words: it passes at once, or drains the output queue.
func (b *testBuilder) leave(view View, pass bool) models.NodeID {
	if pass || b.ctx.Err() != nil {
		return b.add(models.Node{})
	}
	key := view.Key()
	if id, known := b.tails[key]; known {
		if id == unbuilt {
			id = models.NodeID(len(b.nodes))
			b.nodes, b.tails[key] = append(b.nodes, models.Node{}), id
		}
		return id
	}
	b.tails[key] = unbuilt
	node := models.Node{Observe: map[models.Action]models.NodeID{}}
	for _, a := range view.Expected() {
		node.Observe[a] = b.leave(view.After(a), a == models.Delta)
	}
	if id := b.tails[key]; id != unbuilt {
		b.nodes[id] = node
	} else {
		b.tails[key] = b.add(node)
	}
	return b.tails[key]
}

// Key is equal for views of one system that have the same runs outside the trap.
func (v View) Key() string {
	var key []byte
	for _, l := range v.levels() {
		key = binary.AppendVarint(binary.AppendVarint(key, int64(l.label)), int64(len(l.states)))
		for _, state := range slices.Sorted(slices.Values(l.states)) {
			key = binary.AppendVarint(key, int64(state))
		}
	}
	return string(key)
}

// renumber puts the root first. It was built last, unless a cycle leads back to it.
func (b *testBuilder) renumber(root models.NodeID) []models.Node {
	last := models.NodeID(len(b.nodes) - 1)
	number := func(id models.NodeID) models.NodeID {
		switch id {
		case root:
			return 0
		case last:
			return last - root
		}
		return last - id
	}
	nodes := make([]models.Node, len(b.nodes))
	for id, node := range b.nodes {
		if node.Sends() {
			node.Next = number(node.Next)
		}
		for a, next := range node.Observe {
			node.Observe[a] = number(next)
		}
		nodes[number(models.NodeID(id))] = node
	}
	return nodes
}
