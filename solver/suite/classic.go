package suite

import (
	"context"
	"slices"
)

// classic is a suite of the W, Wp or HSI method: the state cover, then every word
// that [counting] asks for, with a set of words after each prefix of these. The
// methods differ only in those sets. No test is stored: a depth-first walk of the
// suite's tree of prefixes yields its leaves.
type classic struct {
	machine  *table
	counting *counting
	// inner and last give sorted words, none a prefix of another: last for the
	// ends of the words that counting asks for, and inner for their prefixes.
	inner, last func(state) []word
}

// newClassic needs harmonised identifiers for the method HSI, and for a partial machine.
func newClassic(s *specification, method Method, count *counting, family identifiers) *classic {
	var all []word
	var own func(state) []word
	if family != nil {
		all, own = slices.Concat(family...), func(t state) []word { return slices.Clone(family[t]) }
	} else {
		words := s.tree.words()
		all, own = slices.Clone(words), func(t state) []word { return s.tree.above(t, words) }
	}
	all = maximal(all)
	everywhere := func(state) []word { return all }
	sorted := make([][]word, s.size())
	identifier := func(t state) []word {
		if sorted[t] == nil {
			sorted[t] = maximal(own(t))
		}
		return sorted[t]
	}
	switch method {
	case W:
		return &classic{s.table, count, everywhere, everywhere}
	case Wp:
		return &classic{s.table, count, everywhere, identifier}
	}
	return &classic{s.table, count, identifier, identifier}
}

// maximal sorts words, and drops those that are prefixes of others.
func maximal(words []word) []word {
	slices.SortFunc(words, slices.Compare)
	kept := make([]word, 0, len(words))
	for i, w := range words {
		if len(w) > 0 && (i+1 == len(words) || !words[i+1].startsWith(w)) {
			kept = append(kept, w)
		}
	}
	return kept
}

// stage says how far a prefix of a test has come.
type stage int

const (
	covering    stage = iota // a word of the state cover
	traversing               // past it, with every input still to be tried
	checking                 // the end of such a word
	identifying              // within the words that follow
)

// cursor is the words of a set that start with the last depth inputs of the test.
type cursor struct {
	words []word
	depth int
}

// walk is one pass over a classic suite.
type walk struct {
	*classic
	visits  *counting
	yield   func(word) bool
	test    word
	cursors []cursor // a stack
	checks  int      // prefixes seen at the stage checking
}

func (c *classic) walk(yield func(word) bool) *walk {
	w := &walk{classic: c, visits: c.counting.clone(), yield: yield}
	w.visit(0, covering, 0)
	return w
}

// measure counts the suite, or refuses it. It expects that many checks in all.
func (c *classic) measure(ctx context.Context, limit int64, checks float64) (size Size, err error) {
	w := c.walk(func(test word) bool {
		size.add(test)
		return size.Symbols <= limit && ctx.Err() == nil
	})
	if size.Symbols > limit {
		return size, overrun(size.Symbols, limit, float64(w.checks), checks)
	}
	return size, context.Cause(ctx)
}

func (c *classic) tests(yield func(word) bool) { c.walk(yield) }

// visit yields the tests that start with w.test, which leads to s. The cursors
// from the index first on are its own.
func (w *walk) visit(s state, at stage, first int) bool {
	switch at {
	case covering, traversing:
		w.cursors = append(w.cursors, cursor{words: w.inner(s)})
	case checking:
		w.cursors = append(w.cursors, cursor{words: w.last(s)})
		w.checks++
	}
	end, leaf := len(w.cursors), true
	for x := symbol(0); ; x++ {
		if at >= checking {
			x = w.nextInput(w.cursors[first:end])
		}
		if int(x) == w.machine.inputs {
			return !leaf || len(w.test) == 0 || w.yield(w.test)
		}
		w.cursors = w.cursors[:end]
		w.branch(first, x)
		if i := w.machine.at(s, x); w.machine.next[i] != nowhere {
			leaf, w.test = false, append(w.test, x)
			if !w.descend(i, at, end) {
				return false
			}
			w.test = w.test[:len(w.test)-1]
		}
	}
}

func (w *walk) descend(transition int, from stage, first int) bool {
	to := w.machine.next[transition]
	switch {
	case from >= checking:
		return w.visit(to, identifying, first)
	case from == covering && w.machine.inCover(transition):
		return w.visit(to, covering, first)
	}
	defer w.visits.leave(to)
	if w.visits.enter(to) {
		return w.visit(to, checking, first)
	}
	return w.visit(to, traversing, first)
}

// nextInput is the least input that a cursor goes on with, or else the number of inputs.
func (w *walk) nextInput(cursors []cursor) symbol {
	x := symbol(w.machine.inputs)
	for _, c := range cursors {
		if len(c.words) > 0 {
			x = min(x, c.words[0][c.depth])
		}
	}
	return x
}

// branch moves the words that go on with x from the cursors to new ones on the stack.
func (w *walk) branch(first int, x symbol) {
	for i, end := first, len(w.cursors); i < end; i++ {
		c, count := w.cursors[i], 0
		for count < len(c.words) && c.words[count][c.depth] == x {
			count++
		}
		if w.cursors[i].words = c.words[count:]; count > 0 && len(c.words[0]) > c.depth+1 {
			w.cursors = append(w.cursors, cursor{c.words[:count], c.depth + 1})
		}
	}
}
