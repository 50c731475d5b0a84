package distinguish

import (
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/models"
)

// roundEnd is a dialogue between two rounds.
type roundEnd struct {
	transit cnf.Number // by port, in the order of the stages
	states  []cnf.Number
	clocks  []clock
	spoke   []cnf.Lit // by component: whether it took part in the round
}

// endRound collects the external outputs, and keeps what is needed to see a loop.
func (s *side) endRound() {
	for o := range s.outputs {
		port := models.Port{Component: models.Tester, Symbol: models.Symbol(o)}
		s.outputs[o] = s.f.Or(append(s.transit[port], s.outputs[o])...)
		delete(s.transit, port)
	}
	if len(s.transit) == 0 {
		return
	}
	end := roundEnd{spoke: s.spoke}
	s.spoke = none(len(s.states))
	for _, stage := range s.stages {
		for _, input := range stage.Inputs {
			port := models.Port{Component: stage.Component, Symbol: input}
			arrives := s.f.Or(s.transit[port]...)
			if end.transit = append(end.transit, arrives); arrives != cnf.False {
				s.transit[port] = []cnf.Lit{arrives}
			}
		}
	}
	for c := range s.clocks {
		s.catchUp(models.Component(c))
	}
	end.states, end.clocks = s.snapshot(), slices.Clone(s.clocks)
	s.ends = append(s.ends, end)
}

func (s *side) snapshot() []cnf.Number {
	states := make([]cnf.Number, len(s.states))
	for c := range states {
		states[c] = slices.Clone(s.states[c])
	}
	return states
}

// conclude finds out whether the rounds so far settle the dialogue.
func (s *side) conclude() {
	if s.unfinished = cnf.False; len(s.transit) == 0 {
		return
	}
	f, last := s.f, s.ends[len(s.ends)-1]
	open := []cnf.Lit{f.Or(last.transit...)}
	spoke := slices.Clone(last.spoke)
	for _, earlier := range slices.Backward(s.ends[:len(s.ends)-1]) {
		same := []cnf.Lit{f.Equal(last.transit, earlier.transit)}
		for c, width := range s.time.widths {
			same = append(same, f.Equal(last.states[c], earlier.states[c]))
			if then := earlier.clocks[c]; width > 0 {
				// The clock of a component outside the loop does not matter.
				same = append(same, f.Or(spoke[c].Not(), f.And(then.spoke, f.Equal(last.clocks[c].whole, then.whole))))
				spoke[c] = f.Or(spoke[c], earlier.spoke[c])
			}
		}
		open = append(open, f.And(same...).Not())
	}
	s.unfinished = f.And(open...)
}

// delays holds the delay of each turn of a dialogue. Sums of aligned blocks are
// kept, so that each clock catches up with few adders however many turns it sat out.
type delays struct {
	f      *cnf.Formula
	blocks [][]cnf.Number // blocks[k][i] sums 2^k delays, from number i*2^k on
}

func (d *delays) count() int {
	if d.blocks == nil {
		return 0
	}
	return len(d.blocks[0])
}

func (d *delays) add(delay cnf.Number) {
	for k := 0; ; k++ {
		if k == len(d.blocks) {
			d.blocks = append(d.blocks, nil)
		}
		d.blocks[k] = append(d.blocks[k], delay)
		size := len(d.blocks[k])
		if size%2 == 1 {
			return
		}
		delay = d.f.Sum(d.blocks[k][size-2], delay)
	}
}

// since sums the delays from a number on.
func (d *delays) since(first int) (sum cnf.Number) {
	for first < d.count() {
		k := 0
		for first%(2<<k) == 0 && first+2<<k <= d.count() {
			k++
		}
		sum, first = d.f.Sum(sum, d.blocks[k][first>>k]), first+1<<k
	}
	return sum
}
