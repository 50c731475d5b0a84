package suite

import (
	"context"
	"iter"
	"slices"
)

// separators knows a shortest word that two states both define and answer differently.
type separators interface {
	// distance is the length of that word, or 0 if there is none.
	distance(a, b state) int
	// appendSeparator appends the word, which must exist.
	appendSeparator(w word, a, b state) word
	// farthest is the greatest distance from s.
	farthest(s state) int
}

// identifiers has a set of words for each state, which together separate it from
// every state that can be separated from it. The sets are harmonised if any two
// have words with a common prefix that separates their states.
type identifiers [][]word

// maxPartialStates keeps the table of pairs within 200 MB.
const maxPartialStates = 5000

// pairTable holds the separators of a partial machine. No splitting tree can,
// because "no defined word separates them" is not transitive.
type pairTable struct {
	machine *table
	entries []pairEntry // by a*size + b, and symmetric
}

type pairEntry struct {
	length int32
	input  symbol // the first of the word
}

// newPairTable searches backwards, breadth first, from the pairs that one input separates.
func newPairTable(ctx context.Context, m *table) (*pairTable, error) {
	t := &pairTable{m, make([]pairEntry, m.size()*m.size())}
	var level, following [][2]state
	settle := func(a, b state, entry pairEntry) {
		if t.entry(a, b).length == 0 {
			*t.entry(a, b), *t.entry(b, a) = entry, entry
			following = append(following, [2]state{a, b})
		}
	}
	for a := range state(m.size()) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for b := range a {
			for x := range symbol(m.inputs) {
				if p, q := m.output[m.at(a, x)], m.output[m.at(b, x)]; p != q && p != unspecified && q != unspecified {
					settle(a, b, pairEntry{1, x})
					break
				}
			}
		}
	}
	into := m.incoming()
	for length := int32(2); len(following) > 0; length++ {
		level, following = following, level[:0]
		for _, pair := range level {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			right := into[pair[1]]
			for _, i := range into[pair[0]] {
				a, x := m.transition(int(i))
				for len(right) > 0 && symbol(int(right[0])%m.inputs) < x {
					right = right[1:]
				}
				for _, j := range right {
					b, y := m.transition(int(j))
					if y != x {
						break
					}
					settle(a, b, pairEntry{length, x})
				}
			}
		}
	}
	return t, nil
}

func (t *pairTable) entry(a, b state) *pairEntry { return &t.entries[int(a)*t.machine.size()+int(b)] }

func (t *pairTable) distance(a, b state) int { return int(t.entry(a, b).length) }

func (t *pairTable) appendSeparator(w word, a, b state) word {
	m := t.machine
	for range t.distance(a, b) {
		x := t.entry(a, b).input
		w, a, b = append(w, x), m.next[m.at(a, x)], m.next[m.at(b, x)]
	}
	return w
}

func (t *pairTable) farthest(s state) int {
	longest := 0
	for other := range state(t.machine.size()) {
		longest = max(longest, t.distance(s, other))
	}
	return longest
}

// compatible finds two states that no word separates.
func (t *pairTable) compatible() []state {
	for b := range state(t.machine.size()) {
		for a := range b {
			if t.distance(a, b) == 0 {
				return []state{a, b}
			}
		}
	}
	return nil
}

// identifiers builds harmonised sets pair by pair. It prefers a word that one of
// the two has already, and otherwise gives both a shortest separator.
func (t *pairTable) identifiers(ctx context.Context) (identifiers, error) {
	family := make(identifiers, t.machine.size())
	for a := range state(len(family)) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for b := range a {
			if t.distance(a, b) > 0 {
				w := t.sharedSeparator(family, a, b)
				family[a], family[b] = include(family[a], w), include(family[b], w)
			}
		}
	}
	return family, nil
}

func (t *pairTable) sharedSeparator(family identifiers, a, b state) word {
	var half word
	for _, own := range [][2]state{{a, b}, {b, a}} {
		for _, w := range family[own[0]] {
			if w = w[:t.machine.separation(a, b, w)]; len(w) == 0 {
				continue
			}
			if includes(family[own[1]], w) {
				return w
			}
			if half == nil || len(w) < len(half) {
				half = w
			}
		}
	}
	if half != nil {
		return half
	}
	return t.appendSeparator(nil, a, b)
}

func (w word) startsWith(prefix word) bool {
	return len(prefix) <= len(w) && slices.Equal(w[:len(prefix)], prefix)
}

// includes reports whether w is a prefix of one of the words.
func includes(words []word, w word) bool {
	return slices.ContainsFunc(words, func(longer word) bool { return longer.startsWith(w) })
}

// include adds w to a set in which no word is a prefix of another.
func include(words []word, w word) []word {
	if includes(words, w) {
		return words
	}
	return append(slices.DeleteFunc(words, w.startsWith), w)
}

// runs yields the longest stretches of items that share a key.
func runs[T any, K comparable](items []T, key func(T) K) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for start, end := 0, 0; start < len(items); start = end {
			for k := key(items[start]); end < len(items) && key(items[end]) == k; {
				end++
			}
			if !yield(items[start:end]) {
				return
			}
		}
	}
}
