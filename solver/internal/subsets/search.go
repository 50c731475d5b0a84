package subsets

import (
	"context"
	"math"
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
	// MaxActions bounds the word.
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

// Search explores the pairs breadth first, and skips a pair if the same state was
// met before with a subset. If the context ends, its cause is the error.
func Search(ctx context.Context, q Query) (Outcome, error) {
	_, outcome, err := First(ctx, q)
	return outcome, err
}

// First finds a shortest counterexample to any of the queries, and says to which.
// They deepen together, so a hard one never hides another's short counterexample.
func First(ctx context.Context, queries ...Query) (which int, outcome Outcome, err error) {
	searches := make([]*search, len(queries))
	for i, q := range queries {
		searches[i] = newSearch(q)
	}
	defer func() {
		for _, s := range searches {
			outcome.Nodes += s.discarded + len(s.pairs)
		}
	}()
	for depth, open := 0, true; open; depth++ {
		open, outcome.Exhausted = false, true
		for i, s := range searches {
			if found, err := s.deepen(ctx, depth); err != nil {
				return i, Outcome{}, err
			} else if found {
				return i, s.found(), nil
			}
			if s.next < len(s.pairs) {
				outcome.Exhausted = false
				open = open || s.depth != s.MaxActions.Or(math.MaxInt)
			}
		}
	}
	return 0, outcome, nil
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
	tau       models.Label
	partner   []models.Label // in Right, of each label of Left
	twins     twins
	discarded int // pairs from before a restart

	pairs   []pair
	depth   int                 // the length of the longest words so far; -1 before the empty word
	next    int                 // the first pair that is not expanded
	first   []ID                // for each state of Left, the first set met with it
	others  map[uint64]struct{} // all later pairs
	minimal [][]ID              // the antichain of each state, beyond first; nil turns antichains off
	pruned  bool                // whether an antichain has skipped a pair
}

func newSearch(q Query) *search {
	s := &search{Query: q, tau: labelOf(q.Left, models.Tau)}
	for _, action := range q.Left.Actions() {
		s.partner = append(s.partner, labelOf(q.Right.model, action))
	}
	s.restart()
	s.minimal = make([][]ID, q.Left.StateCount())
	return s
}

// restart begins again without antichains. They are unsound once a word is
// excused, since a smaller set may excuse a word that the larger one judges.
func (s *search) restart() {
	s.discarded += len(s.pairs)
	s.pairs, s.depth, s.next, s.minimal, s.pruned = s.pairs[:0], -1, 0, nil, false
	s.first, s.others = make([]ID, s.Left.StateCount()), map[uint64]struct{}{}
}

// deepen reaches all pairs whose words have at most the given length. If it finds
// a counterexample, that is the last of the pairs.
func (s *search) deepen(ctx context.Context, depth int) (found bool, err error) {
	depth = min(depth, s.MaxActions.Or(depth))
	for s.depth < depth && !found && err == nil {
		if s.depth++; s.depth == 0 {
			found = slices.ContainsFunc(s.Left.Initial(), func(state models.State) bool { return s.reach(pair{state, Start, -1, s.tau}) })
		} else {
			found, err = s.layer(ctx)
		}
	}
	return found, err
}

func (s *search) layer(ctx context.Context) (found bool, err error) {
	for end := len(s.pairs); s.next < end; s.next++ {
		if ctx.Err() != nil {
			return false, context.Cause(ctx)
		}
		if s.next%4096 == 0 {
			s.Settings.Report("pairs explored", s.next, 0)
		}
		if s.hasTwin(ctx, s.pairs[s.next]) {
			continue
		}
		found, escaped := s.expand(s.next)
		if escaped {
			s.restart()
		}
		if found || escaped {
			return found, nil
		}
	}
	return false, nil
}

// expand takes the visible steps of a pair, until one ends in a counterexample or
// is excused after antichains were used.
func (s *search) expand(index int) (found, escaped bool) {
	from := s.pairs[index]
	for _, t := range s.Left.From(from.state) {
		if t.Label == s.tau {
			continue
		}
		next := pair{t.To, s.Right.After(from.set, s.partner[t.Label]), int32(index), t.Label}
		switch {
		case next.set != Empty:
			if s.reach(next) {
				return true, false
			}
		case s.Excused == nil || !s.Excused(s.Left.Action(t.Label)):
			s.pairs = append(s.pairs, next)
			return true, false
		case s.pruned:
			return false, true
		default:
			s.minimal = nil // nothing was skipped, so there is nothing to redo
		}
	}
	return false, false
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
	return Outcome{Found: true, Word: word, State: last.state, Set: last.set}
}
