package belief

import (
	"iter"
	"math/bits"

	"github.com/keyhole/keyhole/models"
)

// Chunk is 32 bits of a set, with their place in the upper half.
type Chunk int64

func (c Chunk) place() int32 { return int32(c >> 32) }
func (c Chunk) bits() uint32 { return uint32(c) }

func chunk(place int32, bits uint32) Chunk { return Chunk(place)<<32 | Chunk(bits) }

// Set is a set of states as its chunks that are not empty, in order. It is nearly
// as fast as a bitset on a small model, and stays small on a large one.
type Set []Chunk

// All yields the states in rising order.
func (set Set) All() iter.Seq[models.State] {
	return func(yield func(models.State) bool) {
		for _, c := range set {
			for word := c.bits(); word != 0; word &= word - 1 {
				if !yield(models.State(int(c.place())<<5 | bits.TrailingZeros32(word))) {
					return
				}
			}
		}
	}
}

// Within reports whether every state of the set is in the other.
func (set Set) Within(other Set) bool {
	for _, c := range set {
		for len(other) > 0 && other[0].place() < c.place() {
			other = other[1:]
		}
		if len(other) == 0 || other[0].place() != c.place() || c&^other[0] != 0 {
			return false
		}
	}
	return true
}

// Without removes the states of the other set, in place.
func (set Set) Without(other Set) Set {
	rest := set[:0]
	for _, c := range set {
		for len(other) > 0 && other[0].place() < c.place() {
			other = other[1:]
		}
		if len(other) > 0 && other[0].place() == c.place() {
			c &^= Chunk(other[0].bits())
		}
		if c.bits() != 0 {
			rest = append(rest, c)
		}
	}
	return rest
}

// Keep removes the states that fail a test, in place.
func (set Set) Keep(test func(models.State) bool) Set {
	kept := set[:0]
	for _, c := range set {
		for word := c.bits(); word != 0; word &= word - 1 {
			if !test(models.State(int(c.place())<<5 | bits.TrailingZeros32(word))) {
				c &^= Chunk(word & -word)
			}
		}
		if c.bits() != 0 {
			kept = append(kept, c)
		}
	}
	return kept
}

// Mask is a dense set of states, to filter sets by.
type Mask []uint32

// NewMask marks the states of m that have a property.
func NewMask(m *models.LTS, has func(models.State) bool) Mask {
	mask := make(Mask, m.StateCount()/32+1)
	for s := range models.State(m.StateCount()) {
		if has(s) {
			mask[s>>5] |= 1 << (s & 31)
		}
	}
	return mask
}

// Has reports whether the state is marked.
func (mask Mask) Has(s models.State) bool { return mask[s>>5]>>(s&31)&1 != 0 }

// Filter appends the marked part of a set to another, which may be its own start.
func (mask Mask) Filter(to, set Set) Set {
	for _, c := range set {
		if word := c.bits() & mask[c.place()]; word != 0 {
			to = append(to, chunk(c.place(), word))
		}
	}
	return to
}

// Gatherer collects a set.
type Gatherer struct {
	words Mask
	used  []uint64 // one bit for each word
}

// NewGatherer makes room for the states of m.
func NewGatherer(m *models.LTS) Gatherer {
	return Gatherer{make(Mask, m.StateCount()/32+1), make([]uint64, m.StateCount()/(32*64)+1)}
}

// Add adds a state.
func (g *Gatherer) Add(s models.State) {
	g.words[s>>5] |= 1 << (s & 31)
	g.used[s>>11] |= 1 << (s >> 5 & 63)
}

// AddSet adds the states of a set.
func (g *Gatherer) AddSet(set Set) {
	for _, c := range set {
		g.words[c.place()] |= c.bits()
		g.used[c.place()>>6] |= 1 << (c.place() & 63)
	}
}

// Drain appends the set to another, and empties the gatherer.
func (g *Gatherer) Drain(to Set) Set {
	for i, used := range g.used {
		for ; used != 0; used &= used - 1 {
			place := i<<6 | bits.TrailingZeros64(used)
			to, g.words[place], g.used[i] = append(to, chunk(int32(place), g.words[place])), 0, 0
		}
	}
	return to
}
