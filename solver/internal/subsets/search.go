package subsets

import (
	"context"
	"errors"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
)

// Query asks for a shortest trace of Left that Right lacks, or that leads to a
// pair which Violates. Equal actions of the two systems match.
type Query struct {
	Left  *models.LTS
	Right *Automaton
	// Violates, if set, judges a state of Left against the set, never empty, that
	// the same word reaches in Right. Antichains need it to be monotone: what
	// violates a set violates its subsets. A state must not violate a set that
	// holds a state strongly bisimilar to it.
	Violates func(s models.State, set ID) bool
	// Excused, if set, names the actions that Right may lack: a word that leaves
	// Right by one is not judged. They are the inputs for ioco, and all for conf.
	Excused func(models.Action) bool
	// MaxActions bounds the word. Mind that 0 is a bound; see [solver.NoBound].
	MaxActions solver.Bound
	// Settings is told of progress.
	Settings solver.Settings
}

// Outcome is the answer to a [Query].
type Outcome struct {
	// Found says that Word is a counterexample. It leads to State in Left and to
	// Set in Right, which is [Empty] if Right lacks the last action.
	Found bool
	Word  models.Word
	State models.State
	Set   ID
	// Exhausted says that there is no counterexample of any length.
	Exhausted bool
	// Nodes is the number of pairs that were kept.
	Nodes int
}

// errEscaped ends a search with antichains when a word is excused.
var errEscaped = errors.New("an excused word left the right side")

// Search explores the pairs breadth first. It skips a pair if the same state was
// met before with a subset, keeping an antichain of sets for each state.
// That is unsound once a word is excused, since the smaller set may excuse a word
// that the larger one judges, so the search then starts again without them. If
// the context ends, its cause is the error.
func Search(ctx context.Context, q Query) (Outcome, error) {
	s := newSearch(q)
	s.minimal = make([][]ID, q.Left.StateCount())
	outcome, err := s.run(ctx)
	if errors.Is(err, errEscaped) {
		wasted := outcome.Nodes
		outcome, err = newSearch(q).run(ctx)
		outcome.Nodes += wasted
	}
	return outcome, err
}

// pair is a node of the search, with the step that first reached it.
type pair struct {
	state  models.State
	set    ID
	parent int32
	label  models.Label
}

type search struct {
	Query
	tau     models.Label
	partner []models.Label // in Right, of each label of Left
	pairs   []pair
	first   []ID                // for each state of Left, the first set met with it
	others  map[uint64]struct{} // all later pairs
	minimal [][]ID              // the antichain of each state, beyond first; nil turns antichains off
	pruned  bool                // whether an antichain has skipped a pair
}

func newSearch(q Query) *search {
	s := &search{Query: q, tau: labelOf(q.Left, models.Tau), first: make([]ID, q.Left.StateCount()), others: map[uint64]struct{}{}}
	for _, action := range q.Left.Actions() {
		s.partner = append(s.partner, labelOf(q.Right.model, action))
	}
	return s
}

func (s *search) run(ctx context.Context) (Outcome, error) {
	for _, state := range s.Left.Initial() {
		if s.reach(pair{state, Start, -1, s.tau}) {
			return s.found(), nil
		}
	}
	for depth, next := 0, 0; next < len(s.pairs); depth++ {
		if depth == int(s.MaxActions) {
			return Outcome{Nodes: len(s.pairs)}, nil
		}
		for end := len(s.pairs); next < end; next++ {
			if ctx.Err() != nil {
				return Outcome{Nodes: len(s.pairs)}, context.Cause(ctx)
			}
			if next%4096 == 0 {
				s.Settings.Report("pairs explored", next, 0)
			}
			if found, err := s.expand(next); err != nil {
				return Outcome{Nodes: len(s.pairs)}, err
			} else if found {
				return s.found(), nil
			}
		}
	}
	return Outcome{Exhausted: true, Nodes: len(s.pairs)}, nil
}

// expand takes the visible steps of a pair. If one ends in a counterexample, that
// is the last of the pairs.
func (s *search) expand(index int) (found bool, err error) {
	from := s.pairs[index]
	for _, t := range s.Left.From(from.state) {
		if t.Label == s.tau {
			continue
		}
		next := pair{t.To, s.Right.After(from.set, s.partner[t.Label]), int32(index), t.Label}
		switch {
		case next.set != Empty:
			if s.reach(next) {
				return true, nil
			}
		case s.Excused == nil || !s.Excused(s.Left.Action(t.Label)):
			s.pairs = append(s.pairs, next)
			return true, nil
		case s.pruned:
			return false, errEscaped
		default:
			s.minimal = nil // nothing was skipped, so there is nothing to redo
		}
	}
	return false, nil
}

// reach adds a pair and, at once, all that internal steps lead to, which keeps
// the pairs in order of their words' lengths. It stops at one that violates.
func (s *search) reach(p pair) (violates bool) {
	index := len(s.pairs)
	if s.add(p) {
		return true
	}
	for ; s.tau != noLabel && index < len(s.pairs); index++ {
		for _, t := range s.Left.On(s.pairs[index].state, s.tau) {
			if s.add(pair{t.To, p.set, p.parent, p.label}) {
				return true
			}
		}
	}
	return false
}

func (s *search) add(p pair) (violates bool) {
	switch first := s.first[p.state]; first {
	case p.set:
		return false
	case Empty:
		s.first[p.state] = p.set
	default:
		key := uint64(p.state)<<32 | uint64(p.set)
		if _, seen := s.others[key]; seen {
			return false
		}
		if s.minimal != nil && (s.Right.sets.Within(first, p.set) || !s.enter(p)) {
			s.pruned = true
			return false
		}
		s.others[key] = struct{}{}
	}
	s.pairs = append(s.pairs, p)
	return s.Violates != nil && s.Violates(p.state, p.set)
}

// antichainWidth caps the sets that one state is compared with. Without it, a
// state that meets n incomparable sets would cost n squared.
const antichainWidth = 64

// enter puts a pair in its state's antichain, unless a subset is there.
func (s *search) enter(p pair) bool {
	sets, chain := &s.Right.sets, s.minimal[p.state]
	if slices.ContainsFunc(chain, func(known ID) bool { return sets.Within(known, p.set) }) {
		return false
	}
	chain = slices.DeleteFunc(chain, func(known ID) bool { return sets.Within(p.set, known) })
	if len(chain) < antichainWidth {
		chain = append(chain, p.set)
	} else if i := slices.IndexFunc(chain, func(known ID) bool { return sets.entries[known].size > sets.entries[p.set].size }); i >= 0 {
		chain[i] = p.set
	}
	s.minimal[p.state] = chain
	return true
}

func (s *search) found() Outcome {
	last := s.pairs[len(s.pairs)-1]
	word := models.Word{}
	for p := last; p.parent >= 0; p = s.pairs[p.parent] {
		word = append(word, s.Left.Action(p.label))
	}
	slices.Reverse(word)
	return Outcome{Found: true, Word: word, State: last.state, Set: last.set, Nodes: len(s.pairs)}
}
