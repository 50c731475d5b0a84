package intersect

import (
	"math/bits"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/internal/delayed"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// configuration is a state of each automaton after the same inputs, and the outputs
// by which one of them leads the other.
type configuration struct {
	states [2]models.State
	leader side
	lead   []models.Label
}

// store numbers configurations, with their leads packed into few bits. One that is
// met from the end of the word is stored as it looks from the start, so that the two
// searches meet when they reach the same number.
type store struct {
	table   subsets.Table[int64]
	codes   []int64 // of each output's label
	outputs []models.Label
	width   int // of a code
	packed  []int64
}

func newStore(m *models.LTS) *store {
	s := &store{codes: make([]int64, len(m.Actions())), outputs: append([]models.Label{delayed.Tau}, m.Labels(models.Output)...)}
	for code, l := range s.outputs {
		s.codes[l] = int64(code) // 0 ends a lead
	}
	s.width = max(1, bits.Len(uint(len(s.outputs)-1)))
	return s
}

func (s *store) number(c *configuration, backward bool) subsets.ID {
	head := int64(c.states[modelSide])<<32 | int64(c.states[propertySide])<<1
	if len(c.lead) > 0 && (c.leader == propertySide) != backward {
		head |= 1
	}
	s.packed = append(s.packed[:0], head)
	for i, shift := 0, 64; i < len(c.lead); i, shift = i+1, shift+s.width {
		if shift+s.width > 63 {
			s.packed, shift = append(s.packed, 0), 0
		}
		l := c.lead[i]
		if backward {
			l = c.lead[len(c.lead)-1-i]
		}
		s.packed[len(s.packed)-1] |= s.codes[l] << shift
	}
	id, _ := s.table.Intern(s.packed)
	return id
}

// load is the inverse of number. It reuses the lead of c.
func (s *store) load(id subsets.ID, backward bool, c *configuration) {
	packed := s.table.Members(id)
	c.states = [2]models.State{models.State(packed[0] >> 32), models.State(uint32(packed[0]) >> 1)}
	c.leader, c.lead = side(packed[0]&1), c.lead[:0]
	for _, codes := range packed[1:] {
		for ; codes != 0; codes >>= s.width {
			c.lead = append(c.lead, s.outputs[codes&(1<<s.width-1)])
		}
	}
	if backward {
		c.leader = c.leader.other()
		slices.Reverse(c.lead)
	}
}
