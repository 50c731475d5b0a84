package delayed

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// Unmixed reports whether no reachable strongly connected component has both an
// input and an output inside it. Tr(m) is then regular (Hierons' Proposition 4.3).
func Unmixed(m *models.LTS) bool {
	g := graph.Of(m)
	components, reachable := g.Components(), g.Reachable(m.Initial())
	direction := make([]models.Kind, len(components.Members)) // Plain until an edge is seen
	for _, t := range m.Transitions() {
		c := components.Of[t.From]
		if t.Label <= Delta || !reachable[t.From] || c != components.Of[t.To] {
			continue
		}
		if direction[c] == models.Plain {
			direction[c] = m.Kind(t.Label)
		} else if direction[c] != m.Kind(t.Label) && !Absorbing(m, t.From) {
			return false
		}
	}
	return true
}

// Reordered builds a finite automaton for the words of Tr(m) in which at most
// maxBlocks blocks of outputs are under way at once; for an [Unmixed] model that
// limit may be [Unlimited]. It returns nil if that takes more than maxWork steps.
//
// A state is an input cursor and a queue of pairs (start, end). The input cursor
// skips a block of outputs by guessing where it ends, and queues that pair. Outputs
// then move the start of the first pair to its end.
func Reordered(ctx context.Context, m *models.LTS, maxBlocks int, maxWork Work) (*models.LTS, error) {
	r := &reorderer{model: m, maxBlocks: maxBlocks, built: Alphabet(m.Actions()).Builder(), beyond: map[models.State][]models.State{}}
	for _, s := range m.Initial() {
		r.built.MarkInitial(r.state([]models.State{s}))
	}
	for from := models.State(0); int(from) < r.states.Count(); from++ {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if r.work > maxWork {
			return nil, nil
		}
		r.expand(from)
	}
	return r.built.Build(), nil
}

// stateCost is the work of looking a state up and storing a transition to it.
const stateCost = 8

type reorderer struct {
	model     *models.LTS
	maxBlocks int
	built     *models.Builder
	states    subsets.Table[models.State] // the cursor, then the pairs
	beyond    map[models.State][]models.State
	scratch   []models.State
	work      Work
}

func (r *reorderer) state(parts ...[]models.State) models.State {
	r.scratch = r.scratch[:0]
	for _, part := range parts {
		r.scratch = append(r.scratch, part...)
	}
	r.work += stateCost + Work(len(r.scratch))
	id, fresh := r.states.Intern(r.scratch)
	if fresh {
		r.built.NewState("")
	}
	return models.State(id)
}

func (r *reorderer) expand(from models.State) {
	parts := r.states.Members(subsets.ID(from))
	cursor, queue := parts[0], parts[1:]
	if len(queue) == 0 && r.model.IsFinal(cursor) {
		r.built.MarkFinal(from)
	}
	for _, t := range r.model.From(cursor) {
		if len(queue) == 0 || t.Label == Tau || r.model.Kind(t.Label) == models.Input {
			r.built.Add(from, t.Label, r.state([]models.State{t.To}, queue))
		}
	}
	if len(queue)/2 < r.maxBlocks && !Absorbing(r.model, cursor) {
		r.skip(from, cursor, queue)
	}
	if len(queue) > 0 {
		r.deliver(from, cursor, queue)
	}
}

// skip adds the inputs that overtake a block of outputs.
func (r *reorderer) skip(from, cursor models.State, queue []models.State) {
	var ends []models.State
	for _, t := range r.model.From(cursor) {
		if r.model.Kind(t.Label) == models.Output {
			ends = append(append(ends, t.To), r.after(t.To)...)
		}
	}
	r.work += Work(len(ends))
	slices.Sort(ends)
	for _, end := range slices.Compact(ends) {
		for _, t := range r.model.From(end) {
			if r.model.Kind(t.Label) == models.Input {
				r.built.Add(from, t.Label, r.state([]models.State{t.To}, queue, []models.State{cursor, end}))
			}
		}
	}
}

// deliver adds the steps through the first block of the queue.
func (r *reorderer) deliver(from, cursor models.State, queue []models.State) {
	end, rest := queue[1], queue[2:]
	for _, t := range r.model.From(queue[0]) {
		if !r.spontaneous(t) {
			continue
		}
		if t.To == end {
			r.built.Add(from, t.Label, r.state([]models.State{cursor}, rest))
		}
		if _, leads := slices.BinarySearch(r.after(t.To), end); leads {
			r.built.Add(from, t.Label, r.state([]models.State{cursor, t.To, end}, rest))
		}
	}
}

func (r *reorderer) spontaneous(t models.Transition) bool {
	return t.Label == Tau || r.model.Kind(t.Label) == models.Output
}

// after lists in rising order the states that one or more outputs or internal steps lead to.
func (r *reorderer) after(s models.State) []models.State {
	if states, known := r.beyond[s]; known {
		return states
	}
	seen := map[models.State]bool{}
	var states []models.State
	for i, from := 0, s; ; from, i = states[i], i+1 {
		for _, t := range r.model.From(from) {
			if r.spontaneous(t) && !seen[t.To] {
				seen[t.To] = true
				states = append(states, t.To)
			}
		}
		if i == len(states) {
			break
		}
	}
	slices.Sort(states)
	r.beyond[s] = states
	r.work += Work(len(states))
	return states
}
