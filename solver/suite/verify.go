package suite

import (
	"context"
	"math"
	"slices"
)

// A verifier builds a complete suite by proving one transition after another, in
// the manner of the SPY and S methods. What it has proved shortens later tests.
//
// The argument. Let the specification have n pairwise separable states, and let M
// be an implementation with at most n+k states that passes the suite. Two states
// of M are t-equivalent if they answer alike every word that the state t defines.
// By induction, the members of a class of [folded] that stands for t lead M to
// t-equivalent states. So classes that are apart never share a state of M.
//
// The basis classes are made pairwise apart first; their n states of M leave at
// most k spare ones. To verify a transition from s on x to t, take every word u of
// at most k inputs that t defines, and the classes a(u) of s·x·u and b(u) of t·u.
// The suite is extended until
//
//  1. a(u) and b(u) exist, and are apart from every basis class but that of t·u;
//  2. a(u) and b(u) are apart from a(v) and b(v), for each prefix v of u that
//     leads to another state of the specification.
//
// Suppose that s·x and t lead M to states that are not t-equivalent, and let w be
// a shortest word that shows it. By 1, w is longer than k. Its k+1 prefixes u of at
// most k inputs give k+1 pairs of states of M, after s·x·u and t·u. Take these as
// the edges of a graph. By 2, connected edges stand for the same state r of the
// specification. The shortest word of r that separates the ends of the edge u has
// exactly |w|-|u| inputs, a different number for each edge. So there is no cycle:
// its edge with the shortest such word would join two states that, by way of the
// other edges, agree on all words of that length. The graph is a forest, and by 1
// each of its trees has at most one state of the basis. Then k+1 edges need k+1
// spare states, one too many. So s·x and t converge.
//
// Once all transitions are verified, every defined word leads M to a state that
// is equivalent to one of the basis, with the right outputs on the way.
type verifier struct {
	*folded
	separators separators
	extra      int
	trial

	scratch word
}

func newVerifier(s *specification, extra int, t trial) *verifier {
	return &verifier{folded: newFolded(s.table), separators: s.separators, extra: extra, trial: t}
}

// prefix is a word from a basis class, and the state that it leads to.
type prefix struct {
	start state
	word  word
	end   state
}

// run verifies the transitions in the given order. It gives up when the suite has
// more symbols than the limit or ctx ends, and returns how many it had done.
func (v *verifier) run(ctx context.Context, order []int, limit int64, report func(done int)) (done int, finished bool) {
	going := func() bool { return v.symbols <= limit && ctx.Err() == nil }
	for s := range state(v.machine.size()) {
		if !going() {
			return 0, false
		}
		v.separateBasis(s)
	}
	for done, transition := range order {
		if done%64 == 0 {
			report(done)
		}
		s, x := v.machine.transition(transition)
		t := v.machine.next[transition]
		path := [][2]prefix{{{s, word{x}, t}, {t, nil, t}}}
		for _, ensure := range []func([][2]prefix){v.identifyLast, v.separateLast} {
			if !v.traverse(path, ensure, going) {
				return done, false
			}
		}
		v.converge(transition)
	}
	return len(order), going()
}

// separateBasis gives s its identifier, and every other state of the basis the
// part of it that tells the two apart. From then on, the identifier alone puts a
// class apart from the rest of the basis.
func (v *verifier) separateBasis(s state) {
	for _, w := range v.family[s] {
		v.add(s, w)
	}
	if v.harmonised {
		return
	}
	for r := range state(v.machine.size()) {
		var best word
		lowest := math.MaxInt
		for _, w := range v.family[s] {
			if w = w[:v.machine.separation(s, r, w)]; len(w) > 0 {
				if cost := v.route(r, w).cost; cost < lowest {
					best, lowest = w, cost
				}
			}
		}
		v.add(r, best)
	}
}

// traverse visits a(u) and b(u) for every u, with the pairs for its prefixes before
// them in the path. Longer words come first, as they often serve their prefixes too.
func (v *verifier) traverse(path [][2]prefix, visit func([][2]prefix), going func() bool) bool {
	if last := path[len(path)-1]; len(path) <= v.extra {
		for x, to := range v.machine.row(last[0].end) {
			if to == nowhere {
				continue
			}
			longer := last
			for i := range longer {
				longer[i].word, longer[i].end = append(longer[i].word, symbol(x)), to
			}
			if !v.traverse(append(path, longer), visit, going) {
				return false
			}
		}
	}
	visit(path)
	return going()
}

func (v *verifier) class(p prefix) class { return v.follow(class(p.start), p.word) }

// then is the prefix's word followed by w. It is valid until the next call.
func (v *verifier) then(p prefix, w word) word {
	v.scratch = append(append(v.scratch[:0], p.word...), w...)
	return v.scratch
}

// identifyLast meets condition 1 for the last pair of a path.
func (v *verifier) identifyLast(path [][2]prefix) {
	for _, p := range path[len(path)-1] {
		if c := v.class(p); c != noClass && v.nodes[c].identified {
			continue
		}
		if v.thrifty && len(path) <= v.extra {
			v.identifyInner(p)
		} else {
			for _, w := range v.family[p.end] {
				v.add(p.start, v.then(p, w))
			}
		}
		v.add(p.start, p.word)
		v.nodes[v.class(p)].identified = true
	}
}

// identifyInner identifies a class whose successors are identified. What follows
// them has mostly done the job, so a word is added only for a rival that is left.
func (v *verifier) identifyInner(p prefix) {
	v.add(p.start, p.word)
	c := v.class(p)
	for r := range state(v.machine.size()) {
		if r != p.end && !v.apart(c, class(r), p.end, r) {
			v.separate(p, prefix{r, nil, r})
		}
	}
}

// separateLast meets condition 2 for the last pair of a path.
func (v *verifier) separateLast(path [][2]prefix) {
	last := path[len(path)-1]
	for _, earlier := range path[:len(path)-1] {
		if earlier[0].end == last[0].end {
			continue
		}
		for _, p := range last {
			for _, q := range earlier {
				// Condition 1 has dealt with the basis.
				if a, b := v.class(p), v.class(q); !v.inBasis(a) && !v.inBasis(b) && !v.apart(a, b, p.end, q.end) {
					v.separate(p, q)
				}
			}
		}
	}
}

// separate puts two classes apart as the H method does: it follows the paths that
// either has already, and adds the separator that costs the fewest new symbols.
func (v *verifier) separate(p, q prefix) {
	m := v.machine
	var best word
	lowest := math.MaxInt
	consider := func(w word) {
		cost := v.route(p.start, v.then(p, w)).cost
		if cost < lowest {
			if cost += v.route(q.start, v.then(q, w)).cost; cost < lowest {
				best, lowest = slices.Clone(w), cost
			}
		}
	}
	var search func(w word, a, b class, s, t state)
	search = func(w word, a, b class, s, t state) {
		consider(v.separators.appendSeparator(w, s, t))
		for x := range symbol(m.inputs) {
			i, j := m.at(s, x), m.at(t, x)
			switch c, d := v.successor(a, x), v.successor(b, x); {
			case m.next[i] == nowhere || m.next[j] == nowhere:
			case m.output[i] != m.output[j]:
				consider(append(w, x))
			case (v.inTree(c) || v.inTree(d)) && v.separators.distance(m.next[i], m.next[j]) > 0:
				search(append(w, x), c, d, m.next[i], m.next[j])
			}
		}
	}
	search(nil, v.class(p), v.class(q), p.end, q.end)
	v.add(p.start, v.then(p, best))
	v.add(q.start, v.then(q, best))
}

func (v *verifier) inTree(c class) bool { return c != noClass && !v.inBasis(c) }
