package intersect

import (
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
	"github.com/keyhole/keyhole/solver/internal/delayed"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// The pruning is given up where it would cost more than about a tenth of a second.
const (
	maxProductEdges = 400_000
	maxMaskMembers  = 4_000_000
)

// product lets the two automata agree on one kind of action, and move freely on the
// rest. Every solution is a path in it, so a pair of states that leads to no final
// pair here can be dropped.
type product struct {
	numbers map[[2]models.State]models.State
	states  [][2]models.State
	edges   []productEdge
	alive   []bool
}

type productEdge struct {
	models.Transition
	mover side // of a free move
}

// newProduct returns nil if the product is too large.
func newProduct(p pair, shared models.Kind) *product {
	x := &product{numbers: map[[2]models.State]models.State{}}
	model, property := p.automata[modelSide], p.automata[propertySide]
	if len(model.Initial())*len(property.Initial()) > maxProductEdges {
		return nil
	}
	for _, m := range model.Initial() {
		for _, s := range property.Initial() {
			x.number([2]models.State{m, s})
		}
	}
	var ends []models.State
	var first []int
	for from := models.State(0); int(from) < len(x.states); from++ {
		if first = append(first, len(x.edges)); len(x.edges) > maxProductEdges {
			return nil
		}
		if at := x.states[from]; model.IsFinal(at[modelSide]) && property.IsFinal(at[propertySide]) {
			ends = append(ends, from)
		}
		x.expand(p, from, shared)
	}
	first = append(first, len(x.edges))
	x.alive = graph.Directed{Size: len(x.states), Successors: func(s models.State, visit func(models.State)) {
		for _, e := range x.edges[first[s]:first[s+1]] {
			visit(e.To)
		}
	}}.Reverse().Reachable(ends)
	return x
}

func (x *product) number(at [2]models.State) models.State {
	n, known := x.numbers[at]
	if !known {
		n = models.State(len(x.states))
		x.numbers[at], x.states = n, append(x.states, at)
	}
	return n
}

func (x *product) expand(p pair, from models.State, shared models.Kind) {
	for mover, m := range p.automata {
		at := x.states[from]
		for _, t := range m.From(at[mover]) {
			to := at
			to[mover] = t.To
			if m.Kind(t.Label) != shared {
				x.edges = append(x.edges, productEdge{models.Transition{From: from, Label: t.Label, To: x.number(to)}, side(mover)})
			} else if side(mover) == modelSide {
				for _, u := range p.automata[propertySide].On(at[propertySide], t.Label) {
					to[propertySide] = u.To
					x.edges = append(x.edges, productEdge{Transition: models.Transition{From: from, To: x.number(to)}})
				}
			}
		}
	}
}

// find numbers a pair of states, and reports whether it can reach a final pair.
func (x *product) find(at [2]models.State) (models.State, bool) {
	n, known := x.numbers[at]
	return n, known && x.alive[n]
}

// mask reads a word backwards, and reaches the pairs from which one side can emit
// that word first and still reach a final pair.
type mask struct {
	*subsets.Automaton
	counted, members int // the sets so far, and their total size
}

func (x *product) mask(p pair, emitter side) *mask {
	b := delayed.Alphabet(p.automata[emitter].Actions()).Builder()
	for _, alive := range x.alive {
		if s := b.NewState(""); alive {
			b.MarkInitial(s)
		}
	}
	for _, e := range x.edges {
		if e.mover != emitter {
			e.Label = delayed.Tau
		}
		if x.alive[e.To] {
			b.Add(e.To, e.Label, e.From)
		}
	}
	return &mask{Automaton: subsets.New(b.Build())}
}

func (m *mask) admits(at models.State, word []models.Label) bool {
	set := subsets.Start
	for i := len(word) - 1; i >= 0 && set != subsets.Empty; i-- {
		for ; m.counted < m.Count(); m.counted++ {
			m.members += len(m.Members(subsets.ID(m.counted)))
		}
		if m.members > maxMaskMembers {
			return true
		}
		set = m.After(set, word[i])
	}
	_, found := slices.BinarySearch(m.Members(set), at)
	return found
}

// pruner rules out configurations that cannot be completed.
type pruner struct {
	onInputs, onOutputs *product // nil if too large
	masks               [2]*mask // by the side that must catch up
}

func newPruner(p pair) pruner {
	if p.leads == [2]bool{} {
		return pruner{} // the search itself is no larger than these products
	}
	r := pruner{onInputs: newProduct(p, models.Input), onOutputs: newProduct(p, models.Output)}
	for behind := range side(2) {
		if r.onInputs != nil && p.leads[behind.other()] {
			r.masks[behind] = r.onInputs.mask(p, behind)
		}
	}
	return r
}

func (r pruner) admits(c *configuration) bool {
	if r.onOutputs != nil && len(c.lead) == 0 {
		if _, alive := r.onOutputs.find(c.states); !alive {
			return false
		}
	}
	if r.onInputs == nil {
		return true
	}
	at, alive := r.onInputs.find(c.states)
	return alive && (len(c.lead) == 0 || r.masks[c.leader.other()].admits(at, c.lead))
}
