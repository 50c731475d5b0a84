package suite

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
)

// splittingTree refines the set of all states until only equivalent ones share a
// leaf. Each inner node has a shortest word on which its children answer
// differently. A missing transition counts as an output of its own.
//
// It is built in O(m log n) steps for m transitions, as by Smetsers, Moerman and
// Jansen, "Minimal separating sequences for all pairs of states".
type splittingTree struct {
	machine  *table
	order    []state // every node is a range of this
	position []int32 // the inverse of order
	leaf     []int32 // each state's block
	blocks   []block
	splits   []split // the inner nodes, by rising length of word
	// lowest[j][i] is the earliest split that parts two of the states order[i:i+1+1<<j].
	lowest [][]int32
}

// block is a leaf: the states order[start:end], below a split.
type block struct{ start, end, parent int32 }

// split is an inner node. Its word is the input, then the word of the split rest.
type split struct {
	input        symbol
	rest, length int32
	parent       int32
	cuts         []int32 // child c is order[cuts[c]:cuts[c+1]]
}

const noSplit = -1

// marked is a state that leaves its block, along with those of the same key.
type marked struct {
	input      symbol
	block, key int32
	state      state
}

func newSplittingTree(ctx context.Context, m *table) (*splittingTree, error) {
	n := m.size()
	t := &splittingTree{machine: m, order: make([]state, n), position: make([]int32, n), leaf: make([]int32, n), blocks: []block{{0, int32(n), noSplit}}}
	for s := range n {
		t.order[s], t.position[s] = state(s), int32(s)
	}
	var marks []marked
	for x := range symbol(m.inputs) {
		marks = marks[:0]
		for s := range state(n) {
			// Only states that differ from the first of their block need to move.
			if output := m.output[m.at(s, x)]; output != m.output[m.at(t.order[t.blocks[t.leaf[s]].start], x)] {
				marks = append(marks, marked{input: x, key: int32(output), state: s})
			}
		}
		t.refine(marks, noSplit)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	into := m.incoming()
	for v := 0; v < len(t.splits) && len(t.blocks) < n; v++ {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		marks = t.predecessors(marks[:0], t.splits[v].cuts, into)
		slices.SortFunc(marks, func(a, b marked) int { return cmp.Compare(a.input, b.input) })
		for group := range runs(marks, func(m marked) symbol { return m.input }) {
			t.refine(group, int32(v))
		}
	}
	return t, nil
}

// predecessors marks the sources of the transitions into all children of a split
// but the largest. Splits are taken in order, so an input leads a block either
// wholly into this split or wholly past it.
func (t *splittingTree) predecessors(marks []marked, cuts []int32, into [][]int32) []marked {
	largest := 0
	for c := range len(cuts) - 1 {
		if cuts[c+1]-cuts[c] > cuts[largest+1]-cuts[largest] {
			largest = c
		}
	}
	for c := range len(cuts) - 1 {
		if c == largest {
			continue
		}
		for _, target := range t.order[cuts[c]:cuts[c+1]] {
			for _, i := range into[target] {
				s, x := t.machine.transition(int(i))
				if b := t.blocks[t.leaf[s]]; b.end-b.start > 1 {
					marks = append(marks, marked{input: x, key: int32(c), state: s})
				}
			}
		}
	}
	return marks
}

// refine splits every block by the keys of its marked states, which share an input.
func (t *splittingTree) refine(marks []marked, rest int32) {
	for i := range marks {
		marks[i].block = t.leaf[marks[i].state]
	}
	slices.SortFunc(marks, func(a, b marked) int {
		return cmp.Or(cmp.Compare(a.block, b.block), cmp.Compare(a.key, b.key), cmp.Compare(a.state, b.state))
	})
	for group := range runs(marks, func(m marked) int32 { return m.block }) {
		old := group[0].block
		cuts := []int32{t.blocks[old].start}
		for child := range runs(group, func(m marked) int32 { return m.key }) {
			if b := t.blocks[old]; int(b.end-b.start) > len(child) {
				cuts = append(cuts, t.detach(old, child))
			}
		}
		if len(cuts) > 1 {
			length := int32(1)
			if rest != noSplit {
				length += t.splits[rest].length
			}
			t.splits = append(t.splits, split{group[0].input, rest, length, t.blocks[old].parent, append(cuts, t.blocks[old].end)})
			t.blocks[old].parent = int32(len(t.splits) - 1)
		}
	}
}

// detach moves states to a new block at the front of the old one, and returns the boundary.
func (t *splittingTree) detach(old int32, states []marked) int32 {
	start := t.blocks[old].start
	end := start
	for _, m := range states {
		other := t.order[end]
		t.order[t.position[m.state]], t.position[other] = other, t.position[m.state]
		t.order[end], t.position[m.state], t.leaf[m.state] = m.state, end, int32(len(t.blocks))
		end++
	}
	t.blocks[old].start = end
	t.blocks = append(t.blocks, block{start, end, int32(len(t.splits))})
	return end
}

// quotient is the machine with one state for each leaf.
func (t *splittingTree) quotient() *table {
	m := t.machine
	first := slices.Repeat([]state{nowhere}, len(t.blocks))
	for s := state(m.size() - 1); s >= 0; s-- {
		first[t.leaf[s]] = s
	}
	// The quotient is no larger than a table that was within the limit.
	q, _ := explore(m.size(), m.inputs, 0, func(s state, x symbol) (state, symbol) {
		i := m.at(s, x)
		if m.next[i] == nowhere {
			return nowhere, unspecified
		}
		return first[t.leaf[m.next[i]]], m.output[i]
	})
	for s, representative := range q.origin {
		q.origin[s] = m.origin[representative]
	}
	return q
}

// index prepares [splittingTree.over], for a machine that is minimal.
func (t *splittingTree) index() {
	level := make([]int32, len(t.order)-1)
	for v, s := range t.splits {
		for _, cut := range s.cuts[1 : len(s.cuts)-1] {
			level[cut-1] = int32(v)
		}
	}
	for width := 1; len(level) > 0; width *= 2 {
		t.lowest = append(t.lowest, level)
		wider := make([]int32, max(0, len(level)-width))
		for i := range wider {
			wider[i] = min(level[i], level[i+width])
		}
		level = wider
	}
}

// over is the lowest node above the states at two positions, low < high. That is
// the earliest split between them, because a node splits before its children.
func (t *splittingTree) over(low, high int32) int32 {
	j := bits.Len32(uint32(high-low)) - 1
	return min(t.lowest[j][low], t.lowest[j][high-1<<j])
}

func (t *splittingTree) between(a, b state) int32 {
	return t.over(min(t.position[a], t.position[b]), max(t.position[a], t.position[b]))
}

func (t *splittingTree) appendWord(w word, v int32) word {
	for ; v != noSplit; v = t.splits[v].rest {
		w = append(w, t.splits[v].input)
	}
	return w
}

func (t *splittingTree) distance(a, b state) int {
	if a == b {
		return 0
	}
	return int(t.splits[t.between(a, b)].length)
}

func (t *splittingTree) appendSeparator(w word, a, b state) word {
	return t.appendWord(w, t.between(a, b))
}

func (t *splittingTree) farthest(s state) int {
	if v := t.blocks[t.leaf[s]].parent; v != noSplit {
		return int(t.splits[v].length)
	}
	return 0
}

// words lists the word of each split. Together they are a characterisation set.
func (t *splittingTree) words() []word {
	words := make([]word, len(t.splits))
	for v := range words {
		words[v] = t.appendWord(nil, int32(v))
	}
	return words
}

// above picks the words on the way from s to the root, which identify s.
func (t *splittingTree) above(s state, words []word) (own []word) {
	for v := t.blocks[t.leaf[s]].parent; v != noSplit; v = t.splits[v].parent {
		own = append(own, words[v])
	}
	return own
}
