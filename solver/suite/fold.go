package suite

import "slices"

// class is a set of prefixes of tests that are proved convergent: they lead any
// implementation that passes the tests, and is not too large, to equivalent states.
// Class s, for a state s, is that of the state's word in the cover: a basis class.
type class int32

const noClass class = -1

// testID is an index into [folded.tests].
type testID int32

const noTest testID = -1

// folded is a growing suite, seen as its tree of prefixes with convergent nodes
// merged. A transition between basis classes is verified. From each of the others
// hangs a tree. A path from a class is a word whose outputs the suite has fixed
// for all members of the class, although no single test need contain it.
type folded struct {
	machine *table
	tests   []word
	symbols int64

	nodes    []classNode
	edges    []class  // the successors of basis classes, by [table.at]
	spare    []class  // nodes to use again
	sameEnd  []testID // links the tests that end in one class
	transfer transfers
}

type classNode struct {
	child, sibling class // outside the basis, successors form a list
	input          symbol
	ending         testID // a test that ends here, and so can go on from here at no cost
	identified     bool
}

// newFolded starts with the words of the state cover as tests.
func newFolded(m *table) *folded {
	f := &folded{machine: m, edges: slices.Repeat([]class{noClass}, len(m.next)), transfer: newTransfers(m)}
	f.nodes = slices.Repeat([]classNode{{ending: noTest, identified: true}}, m.size())
	inner := make([]bool, m.size())
	for s := state(m.size() - 1); s > 0; s-- {
		parent, _ := m.transition(m.arrival[s])
		f.edges[m.arrival[s]], inner[parent] = class(s), true
		f.transfer.allow(m.arrival[s])
		if !inner[s] {
			f.finish(f.begin(s), class(s))
		}
	}
	return f
}

func (f *folded) inBasis(c class) bool { return c >= 0 && int(c) < f.machine.size() }

func (f *folded) successor(c class, x symbol) class {
	switch {
	case c == noClass:
		return noClass
	case f.inBasis(c):
		return f.edges[f.machine.at(state(c), x)]
	}
	child := f.nodes[c].child
	for child != noClass && f.nodes[child].input != x {
		child = f.nodes[child].sibling
	}
	return child
}

func (f *folded) follow(c class, w word) class {
	for _, x := range w {
		c = f.successor(c, x)
	}
	return c
}

func (f *folded) attach(parent, child class) {
	if f.inBasis(parent) {
		f.edges[f.machine.at(state(parent), f.nodes[child].input)] = child
		return
	}
	f.nodes[child].sibling, f.nodes[parent].child = f.nodes[parent].child, child
}

func (f *folded) grow(parent class, x symbol) class {
	child := class(len(f.nodes))
	if last := len(f.spare) - 1; last >= 0 {
		child, f.spare = f.spare[last], f.spare[:last]
	} else {
		f.nodes = append(f.nodes, classNode{})
	}
	f.nodes[child] = classNode{child: noClass, sibling: noClass, input: x, ending: noTest}
	f.attach(parent, child)
	return child
}

// begin starts a test with the word of s in the cover.
func (f *folded) begin(s state) testID {
	f.tests, f.sameEnd = append(f.tests, f.machine.appendAccess(nil, s)), append(f.sameEnd, noTest)
	f.symbols += int64(f.machine.depth[s])
	return testID(len(f.tests) - 1)
}

func (f *folded) finish(test testID, c class) {
	f.sameEnd[test], f.nodes[c].ending = f.nodes[c].ending, test
}

func (f *folded) resume(c class) testID {
	test := f.nodes[c].ending
	f.nodes[c].ending = f.sameEnd[test]
	return test
}

// route is the cheapest known way to make a word a path from a basis class.
type route struct {
	cost int   // in input symbols; 0 if the path is there
	from class // where a test must stand
	rest word  // what it applies from there
}

func (f *folded) route(s state, w word) route {
	r, c := route{from: class(s), rest: w}, class(s)
	for i, x := range w {
		if c = f.successor(c, x); c == noClass {
			if r.cost = len(r.rest); f.inBasis(r.from) {
				_, length := f.nearestEnding(state(r.from))
				r.cost += length
			}
			break
		}
		if f.inBasis(c) || f.nodes[c].ending != noTest {
			r.from, r.rest = c, w[i+1:]
		}
	}
	return r
}

// nearestEnding finds the state from which verified transitions take the end of a
// test to s soonest, or nowhere if a new test gets there sooner, and the length.
func (f *folded) nearestEnding(s state) (state, int) {
	return f.transfer.nearest(s, func(r state) bool { return f.nodes[r].ending != noTest })
}

// add makes w a path from the class of s.
func (f *folded) add(s state, w word) {
	r := f.route(s, w)
	if r.cost == 0 {
		return
	}
	var test testID
	if !f.inBasis(r.from) {
		test = f.resume(r.from)
	} else if near, length := f.nearestEnding(state(r.from)); near == nowhere {
		test = f.begin(state(r.from))
	} else {
		test = f.resume(class(near))
		f.tests[test] = f.transfer.appendWay(f.tests[test], near)
		f.symbols += int64(length)
	}
	f.tests[test] = append(f.tests[test], r.rest...)
	f.symbols += int64(len(r.rest))
	c := r.from
	for _, x := range r.rest {
		next := f.successor(c, x)
		if next == noClass {
			next = f.grow(c, x)
		}
		c = next
	}
	f.finish(test, c)
}

// converge records that a transition is verified, and folds its tree into its target.
func (f *folded) converge(transition int) {
	tree, target := f.edges[transition], class(f.machine.next[transition])
	f.edges[transition] = target
	f.transfer.allow(transition)
	f.merge(tree, target)
}

func (f *folded) merge(from, into class) {
	for f.nodes[from].ending != noTest {
		f.finish(f.resume(from), into)
	}
	f.nodes[into].identified = f.nodes[into].identified || f.nodes[from].identified
	for child := f.nodes[from].child; child != noClass; {
		sibling := f.nodes[child].sibling
		if twin := f.successor(into, f.nodes[child].input); twin == noClass {
			f.attach(into, child)
		} else {
			f.merge(child, twin)
		}
		child = sibling
	}
	f.spare = append(f.spare, from)
}

// apart reports whether some path from both classes, which stand for the states
// s and t, has different outputs. It takes the basis to be pairwise apart.
func (f *folded) apart(a, b class, s, t state) bool {
	if f.inBasis(a) {
		a, b, s, t = b, a, t, s
	}
	if s == t || f.inBasis(a) {
		return s != t
	}
	m := f.machine
	for child := f.nodes[a].child; child != noClass; child = f.nodes[child].sibling {
		x := f.nodes[child].input
		i, j := m.at(s, x), m.at(t, x)
		if twin := f.successor(b, x); twin != noClass && (m.output[i] != m.output[j] || f.apart(child, twin, m.next[i], m.next[j])) {
			return true
		}
	}
	return false
}
