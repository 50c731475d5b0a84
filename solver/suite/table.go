package suite

import (
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
)

type (
	state  = models.State
	symbol = models.Symbol
	// word is a sequence of inputs.
	word []symbol
)

// nowhere is the target, and unspecified the output, of a missing transition.
const (
	nowhere     state  = -1
	unspecified symbol = -1
)

// table is the reachable part of a deterministic Mealy machine in dense arrays.
// States are numbered breadth first from the initial state 0, so the transition
// that first reaches each gives a state cover of shortest words.
type table struct {
	inputs  int
	next    []state  // by [table.at]
	output  []symbol // by [table.at]
	arrival []int    // the transition by which the cover reaches each state
	depth   []int32  // the length of each state's word in the cover
	origin  []state  // each state's number in the machine that the table was made from
	partial bool
}

// maxCells bounds states × inputs, so that a table and its companions stay within 1 GB.
const maxCells = 25_000_000

// explore builds the table of what step reaches from start, among size states.
func explore(size, inputs int, start state, step func(state, symbol) (state, symbol)) (*table, error) {
	if inputs > maxCells/size {
		return nil, fmt.Errorf("the machine has %d states and %d inputs, and the limit for their product is %d", size, inputs, maxCells)
	}
	t := &table{inputs: inputs, arrival: []int{-1}, depth: []int32{0}, origin: []state{start}}
	number := slices.Repeat([]state{nowhere}, size)
	number[start] = 0
	for s := 0; s < len(t.origin); s++ {
		for x := range symbol(inputs) {
			to, output := step(t.origin[s], x)
			if to == nowhere {
				t.partial = true
			} else {
				if number[to] == nowhere {
					number[to] = state(len(t.origin))
					t.origin, t.arrival, t.depth = append(t.origin, to), append(t.arrival, len(t.next)), append(t.depth, t.depth[s]+1)
				}
				to = number[to]
			}
			t.next, t.output = append(t.next, to), append(t.output, output)
		}
	}
	return t, nil
}

// tabulate reads a deterministic machine, and ignores its guards and delays.
func tabulate(m *models.Machine) (*table, error) {
	return explore(m.StateCount(), len(m.Inputs()), m.Initial()[0], func(s state, x symbol) (state, symbol) {
		if rules := m.On(s, x); len(rules) > 0 {
			return rules[0].To, rules[0].Output
		}
		return nowhere, unspecified
	})
}

func (t *table) size() int { return len(t.origin) }

// at numbers the transition of s on x.
func (t *table) at(s state, x symbol) int { return int(s)*t.inputs + int(x) }

// transition is the inverse of at.
func (t *table) transition(i int) (state, symbol) { return state(i / t.inputs), symbol(i % t.inputs) }

// row lists the targets of s by input.
func (t *table) row(s state) []state { return t.next[t.at(s, 0):t.at(s+1, 0)] }

// inCover reports whether a transition belongs to the state cover.
func (t *table) inCover(i int) bool { return t.next[i] != nowhere && t.arrival[t.next[i]] == i }

// appendAccess appends the word by which the cover reaches s.
func (t *table) appendAccess(w word, s state) word {
	start := len(w)
	for s != 0 {
		var x symbol
		s, x = t.transition(t.arrival[s])
		w = append(w, x)
	}
	slices.Reverse(w[start:])
	return w
}

// separation is the length of the shortest prefix of w that both states define
// and answer differently, or 0 if there is none.
func (t *table) separation(a, b state, w word) int {
	for length, x := range w {
		i, j := t.at(a, x), t.at(b, x)
		if a == b || t.next[i] == nowhere || t.next[j] == nowhere {
			break
		}
		if t.output[i] != t.output[j] {
			return length + 1
		}
		a, b = t.next[i], t.next[j]
	}
	return 0
}

// incoming lists the transitions into each state, by rising input.
func (t *table) incoming() [][]int32 {
	counts, total := make([]int, t.size()), 0
	for _, to := range t.next {
		if to != nowhere {
			counts[to]++
			total++
		}
	}
	into, store := make([][]int32, t.size()), make([]int32, total)
	for s, count := range counts {
		into[s], store = store[:0:count], store[count:]
	}
	for x := range symbol(t.inputs) {
		for s := range state(t.size()) {
			if i := t.at(s, x); t.next[i] != nowhere {
				into[t.next[i]] = append(into[t.next[i]], int32(i))
			}
		}
	}
	return into
}
