package interop

import "slices"

// targets are projections that must each occur in a test, in some rotation.
type targets struct {
	graph   *digraph
	edges   []edge
	first   []int32          // where each target starts in edges, and the last one ends
	single  []int32          // for each edge, the target that is just that edge, plus 1
	byHash  map[uint64]int32 // the longer targets
	lengths []int            // of the longer targets, rising
}

func newTargets(g *digraph) *targets {
	return &targets{graph: g, first: []int32{0}, single: make([]int32, len(g.to)), byHash: map[uint64]int32{}}
}

func (t *targets) count() int          { return len(t.first) - 1 }
func (t *targets) get(id int32) []edge { return t.edges[t.first[id]:t.first[id+1]] }

// link hashes two edges in a row. A target's hash is the sum over its ring, and
// so the same for every rotation.
func link(a, b edge) uint64 {
	h := (uint64(a)<<32 | uint64(b) + 1) * 0x9e3779b97f4a7c15
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	return h ^ h>>32
}

// add makes a target of a walk's projection.
func (t *targets) add(walk []edge) {
	id := int32(t.count())
	for _, e := range walk {
		if t.graph.isBlack(e) {
			t.edges = append(t.edges, e)
		}
	}
	t.first = append(t.first, int32(len(t.edges)))
	ring := t.get(id)
	if len(ring) == 1 {
		t.single[ring[0]] = id + 1
		return
	}
	var hash uint64
	for i, e := range ring {
		hash += link(e, ring[(i+1)%len(ring)])
	}
	t.byHash[hash] = id
	if i, known := slices.BinarySearch(t.lengths, len(ring)); !known {
		t.lengths = slices.Insert(t.lengths, i, len(ring))
	}
}

// watch follows a test edge by edge, and notes each target as it goes by.
type watch struct {
	*targets
	seen    []bool
	pending int
	inside  []int // for each component, the pending targets that lie within it

	test       []edge
	projection []edge
	sums       []uint64 // of the links of the projection, up to each of its edges
}

func newWatch(t *targets, seen []bool) *watch {
	w := &watch{targets: t, seen: make([]bool, t.count()), inside: make([]int, len(t.graph.parts.Members))}
	copy(w.seen, seen)
	for id := range int32(t.count()) {
		if !w.seen[id] {
			w.tally(id, 1)
		}
	}
	return w
}

func (w *watch) tally(id int32, change int) {
	w.pending += change
	if e := w.get(id)[0]; w.graph.onCycle(e) {
		w.inside[w.graph.parts.Of[w.graph.from[e]]] += change
	}
}

func (w *watch) note(id int32) {
	if !w.seen[id] {
		w.seen[id] = true
		w.tally(id, -1)
	}
}

// follow starts on another test. What it shares with the last is not read again.
func (w *watch) follow(walk []edge) {
	shared, blacks := 0, 0
	for ; shared < min(len(walk), len(w.test)) && walk[shared] == w.test[shared]; shared++ {
		if w.graph.isBlack(walk[shared]) {
			blacks++
		}
	}
	w.test, w.projection, w.sums = w.test[:shared], w.projection[:blacks], w.sums[:blacks]
	w.take(walk[shared:])
}

// take lengthens the test.
func (w *watch) take(edges []edge) {
	w.test = append(w.test, edges...)
	for _, e := range edges {
		if w.graph.isBlack(e) {
			w.pass(e)
		}
	}
}

func (w *watch) pass(e edge) {
	var sum uint64
	if n := len(w.projection); n > 0 {
		sum = w.sums[n-1] + link(w.projection[n-1], e)
	}
	w.projection, w.sums = append(w.projection, e), append(w.sums, sum)
	if w.single[e] > 0 {
		w.note(w.single[e] - 1)
	}
	for _, length := range w.lengths {
		start := len(w.projection) - length
		if start < 0 {
			break
		}
		if id, ok := w.byHash[sum-w.sums[start]+link(e, w.projection[start])]; ok && !w.seen[id] && isRotation(w.projection[start:], w.get(id)) {
			w.note(id)
		}
	}
}

// isRotation compares a sequence with a ring of distinct edges.
func isRotation(sequence, ring []edge) bool {
	turn := slices.Index(ring, sequence[0])
	return turn >= 0 && len(sequence) == len(ring) &&
		slices.Equal(sequence[:len(ring)-turn], ring[turn:]) && slices.Equal(sequence[len(ring)-turn:], ring[:turn])
}
