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
	sets     subsets.Table[belief.Chunk]
	trails   []crumb
	level    int // the inputs in each trace of the frontier
	frontier []node
	width    int
	random   *rand.Rand
	turns    []turn

	view       outlook
	viewedAt   int // the work at which the view was taken
	observable []bool
	visits
	antichains
	// escaped lists the states where the cap on outputs ended a trace.
	escaped []models.State
	// nodeCount counts nodes, and work the states in them.
	nodeCount, work int

	gatherer         belief.Gatherer
	states, filtered belief.Set
	labels           []models.Label
}

func (l *Ledger) newSearch(width int) *search {
	s := &search{
		Ledger: l, width: width, view: l.outlook(), trails: []crumb{{}},
		gatherer: belief.NewGatherer(l.LTS),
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

func (s *search) witness(n node) belief.Set { return s.sets.Members(n.witness) }

// begin gives the useful states before any action.
func (s *search) begin() belief.Set {
	for _, state := range s.Initial() {
		s.gatherer.Add(state)
	}
	return s.drain(0)
}

// targets gives the useful states after an action, for a trace with so many inputs.
func (s *search) targets(from belief.Set, l models.Label, inputs int) belief.Set {
	s.Step(&s.gatherer, from, l)
	return s.drain(inputs)
}

func (s *search) drain(inputs int) belief.Set {
	s.states = s.Close(s.states[:0], &s.gatherer, false)
	return s.usefulOf(s.states, inputs)
}

func (s *search) usefulOf(states belief.Set, inputs int) belief.Set {
	latest := s.view.latest
	return states.Keep(func(state models.State) bool { return int(latest[state]) >= inputs })
}

// admit adds a node to the frontier, with those of the states that are new to its
// belief. Its trace is that of parent and then the label, if there is one.
func (s *search) admit(n node, states belief.Set, parent trailID, label models.Label) {
	var fresh bool
	if n.witness, fresh = s.firstVisits(n, states); !fresh {
		return
	}
	if s.Capped && int(n.row) > s.MaxOutputs {
		s.escaped = slices.AppendSeq(s.escaped, s.witness(n).All())
		return
	}
	if n.trail = parent; label >= 0 {
		n.trail = s.extend(parent, label)
	}
	n.weight = s.beliefs.Weight(n.belief)
	s.frontier = append(s.frontier, n)
	s.nodeCount++
	s.work += 8 + len(states) + int(min(n.weight, 1000))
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
	s.filtered, s.labels = s.Emits.Filter(s.filtered[:0], s.witness(n)), s.labels[:0]
	for state := range s.filtered.All() {
		for _, t := range s.From(state) {
			if s.Kind(t.Label) == models.Output && int(s.view.latest[t.To]) >= s.level {
				s.labels = append(s.labels, t.Label)
			}
		}
	}
	slices.Sort(s.labels)
	for _, output := range slices.Compact(s.labels) {
		next := node{belief: s.beliefs.Observe(n.belief, output)}
		if s.Capped {
			next.row = n.row + 1
		}
		s.admit(next, s.targets(s.filtered, output, s.level), n.trail, output)
	}
}

// send tries each safe input after a node, from the given states of its witness.
func (s *search) send(n node, states belief.Set) {
	if len(states) == 0 {
		return
	}
	s.filtered, s.labels = s.view.sources.Filter(s.filtered[:0], states), s.beliefs.SafeInputs(s.labels[:0], n.belief)
	for _, input := range s.labels {
		targets := s.targets(states, input, s.level+1)
		var next belief.Belief
		if len(targets) > 0 || s.Measured {
			var fits bool
			if next, fits = s.beliefs.Send(n.belief, input); !fits {
				continue
			}
		}
		s.harvest(s.filtered, n.trail, input)
		s.admit(node{belief: next}, targets, n.trail, input)
	}
}

// harvest offers a safe trace to the transitions that its last input takes from the states.
func (s *search) harvest(states belief.Set, trail trailID, input models.Label) {
	var found *Witness
	for state := range states.All() {
		for index, end := s.Span(state, input); index < end; index++ {
			if s.wants(int(index), s.level+1) {
				if found == nil {
					found = &Witness{s.level + 1, s.word(trail, input)}
				}
				s.offer(int(index), found)
			}
		}
	}
}

// turn counts the nodes of a level that have had a state.
type turn struct {
	level int
	taken int32
}

// beamNoise keeps a beam from closing in on one family of traces.
const beamNoise = 24

// choose keeps a beam's worth of nodes. Light beliefs forbid least, so they come
// first, with some noise; but each state of a witness gets its turn before any
// gets another.
func (s *search) choose(nodes []node) []node {
	for i := range nodes {
		nodes[i].weight += s.random.Int32N(beamNoise)
	}
	byWeight := func(a, b node) int { return cmp.Or(cmp.Compare(a.weight, b.weight), cmp.Compare(a.trail, b.trail)) }
	slices.SortFunc(nodes, byWeight)
	if s.turns == nil {
		s.turns = make([]turn, s.StateCount())
	}
	for i := range nodes {
		nodes[i].weight = Far
		for state := range s.witness(nodes[i]).All() {
			if s.Reads.Has(state) && int(s.view.latest[state]) >= s.level {
				if s.turns[state].level != s.level {
					s.turns[state] = turn{level: s.level}
				}
				nodes[i].weight = min(nodes[i].weight, s.turns[state].taken)
				s.turns[state].taken++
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
