// Package tuple packs the states of many components into a few words, and numbers
// the tuples that a search meets.
package tuple

import (
	"math/bits"
	"slices"
)

// Field is the place of one number in a tuple.
type Field struct {
	word  int32
	shift uint8
	mask  uint64
}

// Get reads the field.
func (f Field) Get(t []uint64) uint64 { return t[f.word] >> (f.shift & 63) & f.mask }

// Put writes the field.
func (f Field) Put(t []uint64, value uint64) {
	t[f.word] = t[f.word]&^(f.mask<<(f.shift&63)) | value<<(f.shift&63)
}

// Layout hands out fields. The zero value has none.
type Layout struct{ word, used int }

// Field makes room for the numbers below limit.
func (l *Layout) Field(limit int64) Field {
	width := bits.Len64(uint64(limit - 1))
	if l.used+width > 64 {
		l.word, l.used = l.word+1, 0
	}
	l.used += width
	return Field{int32(l.word), uint8(l.used - width), 1<<width - 1}
}

// Words is the length of a tuple.
func (l *Layout) Words() int { return l.word + 1 }

// Set numbers tuples of one length from 0, in the order in which they come.
type Set struct {
	words  int
	count  int
	tuples []uint64
	// A slot has the upper half of a hash above the tuple's number plus one, so
	// that neither a miss nor growth has to look at the tuples.
	slots []uint64
	shift uint8
}

// NewSet returns an empty set of tuples of this length.
func NewSet(words int) *Set { return &Set{words: words, slots: make([]uint64, 64), shift: 64 - 6} }

// Len is the number of tuples.
func (s *Set) Len() int { return s.count }

// Bytes is the memory in use.
func (s *Set) Bytes() int { return 8 * (cap(s.tuples) + len(s.slots)) }

// At is the tuple with this number. The caller must not write to it.
func (s *Set) At(number int) []uint64 { return s.tuples[number*s.words : (number+1)*s.words] }

// Add finds the number of a tuple, and keeps a copy of it if it is new.
func (s *Set) Add(t []uint64) (number int, added bool) {
	var hash uint64
	for _, word := range t {
		high, low := bits.Mul64(hash^word^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
		hash = high ^ low
	}
	hash = hash * 0xe7037ed1a0b428db >> 32 << 32
	i := hash >> s.shift
	for ; s.slots[i] != 0; i = (i + 1) & uint64(len(s.slots)-1) {
		if number := int(uint32(s.slots[i])) - 1; s.slots[i]>>32 == hash>>32 && slices.Equal(s.At(number), t) {
			return number, false
		}
	}
	if len(s.tuples)+len(t) > cap(s.tuples) {
		s.tuples = slices.Grow(s.tuples, len(s.tuples)+16*len(t))
	}
	s.count++
	s.tuples, s.slots[i] = append(s.tuples, t...), hash|uint64(s.count)
	if 3*s.count > 2*len(s.slots) {
		s.grow()
	}
	return s.count - 1, true
}

func (s *Set) grow() {
	old := s.slots
	s.slots, s.shift = make([]uint64, 2*len(old)), s.shift-1
	for _, slot := range old {
		if slot != 0 {
			i := slot >> s.shift
			for s.slots[i] != 0 {
				i = (i + 1) & uint64(len(s.slots)-1)
			}
			s.slots[i] = slot
		}
	}
}
