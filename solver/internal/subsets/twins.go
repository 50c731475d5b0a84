package subsets

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
)

// twins holds the classes of strong bisimilarity of both systems. Antichains are
// no help between two like nondeterministic systems, whose sets are many and
// incomparable; but nothing can go wrong from a state whose twin is in the set.
type twins struct {
	tried       bool
	left, right []int32
}

// hasTwin reports whether the pair needs no search. The classes are computed only
// once the search has outgrown the two systems, so that it pays for them.
func (s *search) hasTwin(ctx context.Context, p pair) bool {
	if !s.twins.tried && len(s.pairs)+s.Right.sets.memberCount > 2*(s.Left.StateCount()+s.Right.model.StateCount()) {
		s.twins = findTwins(ctx, s.Left, s.Right.model, s.partner)
	}
	return s.twins.left != nil &&
		slices.ContainsFunc(s.Right.Members(p.set), func(q models.State) bool { return s.twins.right[q] == s.twins.left[p.state] })
}

// refinementEffort is how often, on average, refinement may read a transition.
// Its worst case is quadratic, and the search is right without it.
const refinementEffort = 64

// refinement splits the states of two systems, side by side, into classes. Each
// round looks only at the states with a successor that has changed class.
type refinement struct {
	left, right *models.LTS
	partner     []models.Label
	class       []int32
	size        []int32 // of each class
	effort      int     // what is left of it
}

func findTwins(ctx context.Context, left, right *models.LTS, partner []models.Label) twins {
	count := left.StateCount() + right.StateCount()
	r := refinement{
		left: left, right: right, partner: partner, class: make([]int32, count), size: []int32{int32(count)},
		effort: refinementEffort * (count + len(left.Transitions()) + len(right.Transitions())),
	}
	sources := graph.Directed{Size: count, Successors: func(s models.State, visit func(models.State)) {
		m, offset := r.side(s)
		for _, t := range m.From(s - offset) {
			visit(t.To + offset)
		}
	}}.Reverse()
	dirty, listed := make([]models.State, count), make([]bool, count)
	for s := range dirty {
		dirty[s] = models.State(s)
	}
	list := func(s models.State) {
		if !listed[s] {
			listed[s] = true
			dirty = append(dirty, s)
		}
	}
	for len(dirty) > 0 {
		if r.effort < 0 || ctx.Err() != nil {
			return twins{tried: true}
		}
		moved := r.split(dirty)
		for _, s := range dirty {
			listed[s] = false
		}
		dirty = dirty[:0]
		for _, s := range moved {
			sources.Successors(s, list)
		}
	}
	return twins{true, r.class[:left.StateCount()], r.class[left.StateCount():]}
}

func (r *refinement) side(s models.State) (m *models.LTS, offset models.State) {
	if int(s) < r.left.StateCount() {
		return r.left, 0
	}
	return r.right, models.State(r.left.StateCount())
}

// signature lists a state's class, whether it is final, and its moves by label
// and class. Labels that only the left has are all alike: none has a twin.
func (r *refinement) signature(s models.State, buffer []int64) []int64 {
	m, offset := r.side(s)
	for _, t := range m.From(s - offset) {
		label := t.Label
		if offset == 0 {
			label = r.partner[label]
		}
		buffer = append(buffer, int64(label)<<32|int64(r.class[t.To+offset]))
	}
	r.effort -= len(buffer) + 1
	slices.Sort(buffer)
	own := 2 * int64(r.class[s])
	if m.IsFinal(s - offset) {
		own++
	}
	return append(slices.Compact(buffer), own)
}

// split groups the dirty states by signature, and returns those that change
// class. A class stays with its clean states, or failing them its largest group.
func (r *refinement) split(dirty []models.State) (moved []models.State) {
	type group struct{ class, size int32 }
	var (
		signatures Table[int64]
		buffer     []int64
		groups     []group
	)
	groupOf := make([]ID, len(dirty))
	for i, s := range dirty {
		buffer = r.signature(s, buffer[:0])
		id, fresh := signatures.Intern(buffer)
		if fresh {
			groups = append(groups, group{class: r.class[s]})
		}
		groupOf[i] = id
		groups[id].size++
		r.size[r.class[s]]--
	}
	bySize := make([]*group, len(groups))
	for i := range groups {
		bySize[i] = &groups[i]
	}
	slices.SortFunc(bySize, func(a, b *group) int { return int(b.size - a.size) })
	for _, g := range bySize {
		if r.size[g.class] > 0 {
			g.class = int32(len(r.size))
			r.size = append(r.size, 0)
		}
		r.size[g.class] = g.size
	}
	for i, s := range dirty {
		if class := groups[groupOf[i]].class; class != r.class[s] {
			r.class[s] = class
			moved = append(moved, s)
		}
	}
	return moved
}
