package conform

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/delayed"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// node is a state of the implementation with a belief, and the step that led to it.
type node struct {
	state  models.State
	belief subsets.ID
	parent int32
	label  models.Label
}

// beliefSearch explores nodes breadth first. It skips one whose state was met before
// with a smaller belief, which is often what ends a search in which lags grow for ever.
type beliefSearch struct {
	*observer
	shown    *models.LTS
	emits    []bool // whether an output can still follow a state of shown
	beliefs  subsets.Table[member]
	nodes    []node
	smallest [][]subsets.ID // for each state, some of the least beliefs met with it
	overflow map[node]bool  // the pairs that found no room there
	work     delayed.Work
}

// search looks for a shortest word of at most bound letters that is not allowed. It
// stops early, with the bound that it has reached, once it has done maxWork.
func (q *question) search(ctx context.Context, bound int, maxWork delayed.Work, stats *solver.Stats) (delayed.Finding, error) {
	s := &beliefSearch{
		observer: newObserver(q.allowed, q.relation.seesQuiescence()), shown: q.shown, emits: canEmit(q.shown),
		smallest: make([][]subsets.ID, q.shown.StateCount()), overflow: map[node]bool{},
	}
	defer func() { stats.Nodes += len(s.nodes) }()
	for _, state := range q.shown.Initial() {
		s.reach(node{state: state, parent: -1}, s.start())
	}
	for depth, next := 0, 0; next < len(s.nodes); depth++ {
		q.options.Report("search, depth", depth, 0)
		for end := len(s.nodes); next < end; next++ {
			if depth == bound || s.work > maxWork || ctx.Err() != nil {
				return delayed.Finding{Clear: depth}, context.Cause(ctx)
			}
			if last, escapes := s.expand(next); escapes {
				return delayed.Finding{Word: s.word(next, last)}, nil
			}
		}
	}
	return delayed.Finding{Proof: delayed.Exhausted, Clear: bound}, nil
}

func canEmit(m *models.LTS) []bool {
	return graph.Of(m).Reverse().Reachable(m.Offering(models.Output))
}

// expand takes the visible steps of a node, until one leaves no run.
func (s *beliefSearch) expand(index int) (last models.Label, escapes bool) {
	from := s.nodes[index]
	var after belief
	for _, t := range s.shown.From(from.state) {
		if t.Label == delayed.Tau {
			continue
		}
		if t.Label != last {
			if last, after = t.Label, s.after(s.beliefs.Members(from.belief), t.Label); len(after) == 0 {
				return last, true
			}
		}
		s.reach(node{state: t.To, parent: int32(index), label: t.Label}, after)
	}
	return last, false
}

// reach adds a node and, at once, all that internal steps lead to, which keeps the
// nodes in order of their words' lengths.
func (s *beliefSearch) reach(n node, b belief) {
	if s.allowsAll(b) {
		return
	}
	// The states of a long internal path share a belief, which is looked up once.
	var whole, prompt lazyBelief
	add := func(state models.State) {
		if n.state = state; s.emits[state] {
			n.belief = whole.of(s, b)
		} else {
			n.belief = prompt.of(s, s.prompt(b)) // only an output could revive the runs that lag
		}
		s.add(n)
	}
	index := len(s.nodes)
	for add(n.state); index < len(s.nodes); index++ {
		for _, t := range s.shown.On(s.nodes[index].state, delayed.Tau) {
			add(t.To)
		}
	}
}

type lazyBelief struct {
	id    subsets.ID
	known bool
}

func (l *lazyBelief) of(s *beliefSearch, b belief) subsets.ID {
	if !l.known {
		l.id, _ = s.beliefs.Intern(b)
		l.known, s.work = true, s.work+delayed.Work(2*len(b))
	}
	return l.id
}

// antichainWidth caps the beliefs that one state is compared with.
const antichainWidth = 64

func (s *beliefSearch) add(n node) {
	chain := s.smallest[n.state]
	s.work += delayed.Work(16 + len(chain))
	if slices.ContainsFunc(chain, func(known subsets.ID) bool { return s.beliefs.Within(known, n.belief) }) {
		return
	}
	chain = slices.DeleteFunc(chain, func(known subsets.ID) bool { return s.beliefs.Within(n.belief, known) })
	if len(chain) < antichainWidth {
		s.smallest[n.state] = append(chain, n.belief)
	} else if pair := (node{state: n.state, belief: n.belief}); s.overflow[pair] {
		return
	} else {
		s.overflow[pair] = true
	}
	s.nodes = append(s.nodes, n)
}

func (s *beliefSearch) word(index int, last models.Label) models.Word {
	word := models.Word{s.shown.Action(last)}
	for n := s.nodes[index]; n.parent >= 0; n = s.nodes[n.parent] {
		word = append(word, s.shown.Action(n.label))
	}
	slices.Reverse(word)
	return word
}
