package suite

import (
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
