package suite

import "context"

// maxPartialStates keeps a table of pairs, and the search that fills it, within 1 GB.
const maxPartialStates = 5000

// pairTable holds the separators of a partial machine. No splitting tree can,
// because "no defined word separates them" is not transitive.
type pairTable struct {
	machine *table
	entries []pairEntry // by a*size + b
}

type pairEntry struct {
	length int32
	input  symbol // the first of the word
}

// contrast says whether two outputs, either of which may be unspecified, count as different.
type contrast func(first, second symbol) bool

func bothDefined(first, second symbol) bool {
	return first != second && first != unspecified && second != unspecified
}

func firstDefined(first, second symbol) bool { return first != second && first != unspecified }

// newPairTable searches backwards, breadth first, from the pairs that one input separates.
func newPairTable(ctx context.Context, m *table, differ contrast) (*pairTable, error) {
	t := &pairTable{m, make([]pairEntry, m.size()*m.size())}
	var level, following [][2]state
	settle := func(a, b state, entry pairEntry) {
		if t.entry(a, b).length == 0 {
			*t.entry(a, b), following = entry, append(following, [2]state{a, b})
		}
	}
	for a := range state(m.size()) {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		for b := range state(m.size()) {
			for x := range symbol(m.inputs) {
				if differ(m.output[m.at(a, x)], m.output[m.at(b, x)]) {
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
				return nil, context.Cause(ctx)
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
			return nil, context.Cause(ctx)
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

// addOneSided gives each state, for each that cannot be separated from it, a word
// that the first defines and the second does not. That proves nothing, but it
// exposes a wrong target in an implementation that rejects undefined inputs.
func (t *pairTable) addOneSided(ctx context.Context, family identifiers) error {
	oneSided, err := newPairTable(ctx, t.machine, firstDefined)
	for a := state(0); int(a) < len(family) && err == nil; a++ {
		for b := range state(len(family)) {
			if t.distance(a, b) == 0 && oneSided.distance(a, b) > 0 {
				family[a] = include(family[a], oneSided.appendSeparator(nil, a, b))
			}
		}
		err = context.Cause(ctx)
	}
	return err
}
