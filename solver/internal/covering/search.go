package covering

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/internal/belief"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// node is a safe trace: the states that it reaches exactly, and the belief after it.
type node struct {
	belief  belief.Belief
	witness subsets.ID
	trail   trailID
	row     int32 // outputs since the last input, if the problem caps them
	weight  int32
}

type trailID int32

// crumb is the last action of a trace; crumb 0 stands for the empty one.
type crumb struct {
	parent trailID
	label  models.Label
}

// search goes through safe traces by their number of inputs. With a width it is
// a beam, which keeps only so many of each level and proves nothing.
type search struct {
	*Ledger
	beliefs  *belief.Store
	sets     subsets.Table[models.State]
	trails   []crumb
	level    int // the inputs in each trace of the frontier
	frontier []node
	width    int
	random   *rand.Rand

	view       outlook
	viewedAt   int // the work at which the view was taken
	observable []bool
	visits
	antichains
	// escaped lists the states where the cap on outputs ended a trace.
	escaped []models.State
	// nodeCount counts nodes, and work the states in them.
	nodeCount, work int

	gatherer   belief.Gatherer
	everywhere []bool
	states     []models.State
	byLabel    [][]int32 // transitions that leave the current witness
	labels     []models.Label
}

func (l *Ledger) newSearch(width int) *search {
	s := &search{
		Ledger: l, width: width, view: l.outlook(), trails: []crumb{{}},
		gatherer: belief.NewGatherer(l.LTS), byLabel: make([][]int32, len(l.Actions())),
		everywhere: slices.Repeat([]bool{true}, l.StateCount()),
	}
	s.observable = l.observable(s.view)
	s.beliefs = belief.NewStore(l.Model, l.Limit, s.observable)
	s.antichains = antichains{kept: make([][]kept, l.StateCount()), credit: firstCredit}
	if width > 0 {
		s.random = rand.New(rand.NewPCG(uint64(width), 0))
	}
	if start, fits := s.beliefs.Start(); fits {
		s.admit(node{belief: start}, s.begin(), 0, -1)
	}
	return s
}

// begin gives the useful states before any action.
func (s *search) begin() []models.State {
	for _, state := range s.Initial() {
		s.Close(&s.gatherer, state, s.everywhere, false)
	}
	return s.drain(0)
}

// targets gives the useful states after the transitions, for a trace with so many inputs.
func (s *search) targets(transitions []int32, inputs int) []models.State {
	for _, index := range transitions {
		if to := s.Transitions()[index].To; int(s.view.latest[to]) >= inputs {
			s.Close(&s.gatherer, to, s.everywhere, false)
		}
	}
	return s.drain(inputs)
}

func (s *search) drain(inputs int) []models.State {
	s.states = slices.DeleteFunc(s.gatherer.Drain(s.states[:0]), func(state models.State) bool { return int(s.view.latest[state]) < inputs })
	return s.states
}

// admit adds a node to the frontier, with those of the states that are new to its
// belief. Its trace is that of parent and then the label, if there is one.
func (s *search) admit(n node, states []models.State, parent trailID, label models.Label) {
	if states = s.firstVisits(n, states); len(states) == 0 {
		return
	}
	if s.Capped && int(n.row) > s.MaxOutputs {
		s.escaped = append(s.escaped, states...)
		return
	}
	if n.trail = parent; label >= 0 {
		n.trail = s.extend(parent, label)
	}
	n.witness, _ = s.sets.Intern(states)
	n.weight = s.beliefs.Weight(n.belief)
	s.frontier = append(s.frontier, n)
	s.nodeCount++
	s.work += 4 + len(states) + int(min(n.weight, 1000))
}

func (s *search) extend(parent trailID, label models.Label) trailID {
	s.trails = append(s.trails, crumb{parent, label})
	return trailID(len(s.trails) - 1)
}

func (s *search) word(trail trailID, last models.Label) []models.Label {
	word := []models.Label{last}
	for ; trail != 0; trail = s.trails[trail].parent {
		word = append(word, s.trails[trail].label)
	}
	slices.Reverse(word)
	return word
}

// leaving sorts the transitions of one kind out of the states into byLabel, and
// lists the labels that have any.
func (s *search) leaving(states []models.State, kind models.Kind) []models.Label {
	for _, l := range s.labels {
		s.byLabel[l] = s.byLabel[l][:0]
	}
	s.labels = s.labels[:0]
	for _, state := range states {
		if kind == models.Output && !s.Moves[state] {
			continue
		}
		offset := s.Offset(state)
		for i, t := range s.From(state) {
			if s.Kind(t.Label) == kind {
				if len(s.byLabel[t.Label]) == 0 {
					s.labels = append(s.labels, t.Label)
				}
				s.byLabel[t.Label] = append(s.byLabel[t.Label], int32(offset+i))
			}
		}
	}
	return s.labels
}

// done reports whether the search has nothing left to find.
func (s *search) done() bool { return len(s.frontier) == 0 || s.view.open == 0 || s.level >= s.Bound }

// refresh narrows the view, once that costs less than the work since the last time.
func (s *search) refresh() {
	if s.work-s.viewedAt >= len(s.Transitions())/2 && s.changes.Load() != s.view.changes {
		s.view, s.viewedAt = s.outlook(), s.work
	}
}

// pollEvery is how many nodes go by between looks at the context and the ledger.
const pollEvery = 64

// step finds the witnesses with one more input, and moves the frontier on.
func (s *search) step(ctx context.Context) error {
	for i := 0; i < len(s.frontier); i++ {
		if i%pollEvery == 0 && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		s.observe(s.frontier[i])
	}
	nodes := s.frontier
	s.frontier = make([]node, 0, len(nodes))
	if s.width > 0 {
		nodes = s.choose(nodes)
	} else if s.credit > 0 {
		slices.SortFunc(nodes, func(a, b node) int { return cmp.Or(cmp.Compare(a.weight, b.weight), cmp.Compare(a.trail, b.trail)) })
	}
	for i, n := range nodes {
		if i%pollEvery == 0 {
			if s.refresh(); ctx.Err() != nil {
				return context.Cause(ctx)
			}
		}
		s.send(n, s.unsubsumed(n))
	}
	s.level++
	return nil
}

func (s *search) observe(n node) {
	for _, output := range s.leaving(s.sets.Members(n.witness), models.Output) {
		if states := s.targets(s.byLabel[output], s.level); len(states) > 0 {
			next := node{belief: s.beliefs.Observe(n.belief, output)}
			if s.Capped {
				next.row = n.row + 1
			}
			s.admit(next, states, n.trail, output)
		}
	}
}

// send tries each safe input after a node, from the given states of its witness.
func (s *search) send(n node, states []models.State) {
	for _, input := range s.leaving(states, models.Input) {
		if !s.beliefs.Safe(n.belief, input) {
			continue
		}
		targets := s.targets(s.byLabel[input], s.level+1)
		var next belief.Belief
		if len(targets) > 0 || s.Measured {
			var fits bool
			if next, fits = s.beliefs.Send(n.belief, input); !fits {
				continue
			}
		}
		var found *Witness
		for _, index := range s.byLabel[input] {
			if s.wants(int(index), s.level+1) {
				if found == nil {
					found = &Witness{s.level + 1, s.word(n.trail, input)}
				}
				s.offer(int(index), found)
			}
		}
		s.admit(node{belief: next}, targets, n.trail, input)
	}
}

// choose keeps a beam's worth of nodes. Light beliefs forbid least, so they come
// first, with some noise; but each state of a witness gets its turn before any
// gets another.
func (s *search) choose(nodes []node) []node {
	for i := range nodes {
		weight := min(nodes[i].weight, 1<<20)
		nodes[i].weight = 16*weight + s.random.Int32N(16+4*weight)
	}
	byWeight := func(a, b node) int { return cmp.Or(cmp.Compare(a.weight, b.weight), cmp.Compare(a.trail, b.trail)) }
	slices.SortFunc(nodes, byWeight)
	turns := map[models.State]int32{}
	for i := range nodes {
		nodes[i].weight = Far
		for _, state := range s.sets.Members(nodes[i].witness) {
			if s.Reads[state] && int(s.view.latest[state]) >= s.level {
				nodes[i].weight = min(nodes[i].weight, turns[state])
				turns[state]++
			}
		}
	}
	slices.SortStableFunc(nodes, func(a, b node) int { return cmp.Compare(a.weight, b.weight) })
	kept := 0
	for kept < len(nodes) && (nodes[kept].weight == 0 || kept < s.width && nodes[kept].weight != Far) {
		kept++
	}
	return nodes[:kept]
}
