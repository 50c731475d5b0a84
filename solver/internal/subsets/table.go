package subsets

import "slices"

// Table numbers sorted sets, from 0. It holds few pointers, so millions
// of sets cost the collector nothing. The zero value is ready to use.
type Table[T ~int32 | ~int64] struct {
	// Members stand in pages, since growing one array would need twice its memory at once.
	pages       [][]T
	memberCount int
	entries     []entry
	slots       []ID // open addressing; a set's number plus 1, or 0 if free
}

// Pages double in size up to maxPage members, unless one set needs more.
const maxPage = 1 << 20

type entry struct {
	page, start uint32
	size, hash  uint32
	signature   uint64 // one bit for each member, to rule out inclusion at a glance
}

// Count is the number of sets.
func (t *Table[T]) Count() int { return len(t.entries) }

// Members lists the members of a set. Do not write to the result.
func (t *Table[T]) Members(set ID) []T {
	e := &t.entries[set]
	end := e.start + e.size
	return t.pages[e.page][e.start:end:end]
}

// Intern finds the number of a sorted set, copying the set in if it is fresh.
func (t *Table[T]) Intern(members []T) (set ID, fresh bool) {
	if 2*len(t.entries) >= len(t.slots) {
		t.grow()
	}
	var mixed, signature uint64
	for _, s := range members {
		const golden = 0x9e3779b97f4a7c15
		mixed = (mixed ^ mixed>>29 + uint64(s) + 1) * golden
		signature |= 1 << (uint64(s) * golden >> 58)
	}
	hash, mask := uint32(mixed>>32), uint32(len(t.slots)-1)
	slot := hash & mask
	for ; t.slots[slot] != 0; slot = (slot + 1) & mask {
		if set = t.slots[slot] - 1; t.entries[set].hash == hash && slices.Equal(t.Members(set), members) {
			return set, false
		}
	}
	last := len(t.pages) - 1
	if last < 0 || cap(t.pages[last])-len(t.pages[last]) < len(members) {
		size := min(64<<min(len(t.pages), 20), maxPage)
		t.pages, last = append(t.pages, make([]T, 0, max(size, len(members)))), last+1
	}
	t.entries = append(t.entries, entry{uint32(last), uint32(len(t.pages[last])), uint32(len(members)), hash, signature})
	t.pages[last], t.memberCount = append(t.pages[last], members...), t.memberCount+len(members)
	t.slots[slot] = ID(len(t.entries))
	return ID(len(t.entries) - 1), true
}

func (t *Table[T]) grow() {
	t.slots = make([]ID, max(16, 2*len(t.slots)))
	mask := uint32(len(t.slots) - 1)
	for set, e := range t.entries {
		slot := e.hash & mask
		for t.slots[slot] != 0 {
			slot = (slot + 1) & mask
		}
		t.slots[slot] = ID(set + 1)
	}
}

// Within reports whether every member of one set is in another.
func (t *Table[T]) Within(small, large ID) bool {
	a, b := &t.entries[small], &t.entries[large]
	if a.size >= b.size || a.signature&^b.signature != 0 {
		return small == large
	}
	rest := t.Members(large)
	for _, s := range t.Members(small) {
		at, found := slices.BinarySearch(rest, s)
		if !found {
			return false
		}
		rest = rest[at+1:]
	}
	return true
}
