// Package delay encodes the bounded questions about delayed outputs: a word of one
// automaton that is not in Tr of another ([Escape]), and a word that two automata
// share up to delay ([Meeting]).
//
// Tr(M) is the set of words that arise from those of M by letting inputs overtake
// outputs. The two automata of an encoding must have the same labels. Each encoding
// grows by one position at a time, and its clauses alone are satisfiable.
package delay

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
)

// word has a variable for each position and visible label, exactly one a position.
type word struct {
	formula *cnf.Formula
	actions []models.Action
	letters [][]cnf.Lit
	choices map[choice]cnf.Lit
}

// labelSet is a set of labels in a form that can be a key.
type labelSet string

type choice struct {
	position int
	labels   labelSet
}

func newWord(f *cnf.Formula, m *models.LTS) *word {
	return &word{formula: f, actions: m.Actions(), choices: map[choice]cnf.Lit{}}
}

// grow adds a position, which holds an action of one of the given kinds.
func (w *word) grow(kinds ...models.Kind) {
	letters := slices.Repeat([]cnf.Lit{cnf.False}, len(w.actions))
	var possible []cnf.Lit
	for l, a := range w.actions {
		if slices.Contains(kinds, a.Kind) {
			letters[l] = w.formula.Fresh()
			possible = append(possible, letters[l])
		}
	}
	w.formula.ExactlyOne(possible...)
	w.letters = append(w.letters, letters)
}

// among is true if the position holds one of the labels. Equal sets share a gate.
func (w *word) among(position int, labels []models.Label) cnf.Lit {
	if len(labels) == 1 {
		return w.letters[position][labels[0]]
	}
	var text []byte
	for _, l := range labels {
		text = binary.AppendUvarint(text, uint64(l))
	}
	key := choice{position, labelSet(text)}
	if _, known := w.choices[key]; !known {
		lits := make([]cnf.Lit, len(labels))
		for i, l := range labels {
			lits[i] = w.letters[position][l]
		}
		w.choices[key] = w.formula.Or(lits...)
	}
	return w.choices[key]
}

func (w *word) decode(solution cnf.Assignment, length int) models.Word {
	decoded := make(models.Word, length)
	for i := range decoded {
		decoded[i] = w.actions[slices.IndexFunc(w.letters[i], solution.Value)]
	}
	return decoded
}

// bundle is all the transitions of one kind from one state to another.
type bundle struct {
	to     models.State
	kind   models.Kind
	labels []models.Label
}

// bundles merges the parallel transitions of each state, as they are asked for.
type bundles struct {
	model *models.LTS
	known map[models.State][]bundle
}

func (b bundles) from(s models.State) []bundle {
	merged, known := b.known[s]
	if known {
		return merged
	}
	edges := slices.Clone(b.model.From(s))
	slices.SortStableFunc(edges, func(x, y models.Transition) int {
		if x.To != y.To {
			return int(x.To - y.To)
		}
		return int(b.model.Kind(x.Label)) - int(b.model.Kind(y.Label))
	})
	for _, t := range edges {
		if last := len(merged) - 1; last < 0 || merged[last].to != t.To || merged[last].kind != b.model.Kind(t.Label) {
			merged = append(merged, bundle{to: t.To, kind: b.model.Kind(t.Label)})
		}
		last := &merged[len(merged)-1]
		last.labels = append(last.labels, t.Label)
	}
	b.known[s] = merged
	return merged
}

// path says that a word is the label of a path from an initial state.
//
// At[t,s] says that the first t actions lead to s, and implies one of the ways in:
// a transition whose source and label hold, or an internal step from a state of the
// same layer. States on a cycle of internal steps share a variable, so that none can
// be its own reason. Only states that t actions can reach have a variable.
type path struct {
	*word
	bundles
	cycles graph.Components
	layers []layer
}

// layer has the variable of each component that a number of actions can reach.
type layer struct {
	components []int32
	at         []cnf.Lit
}

func newPath(f *cnf.Formula, m *models.LTS) *path {
	p := &path{word: newWord(f, m), bundles: bundles{m, map[models.State][]bundle{}}, cycles: graph.Of(m, models.Internal).Components()}
	ways := map[int32][]cnf.Lit{}
	for _, s := range m.Initial() {
		ways[p.cycles.Of[s]] = []cnf.Lit{cnf.True}
	}
	p.addLayer(ways)
	return p
}

// step adds a position to the word, and the layer after it.
func (p *path) step(kinds ...models.Kind) {
	position := len(p.letters)
	p.grow(kinds...)
	ways := map[int32][]cnf.Lit{}
	p.eachState(p.layers[position], func(s models.State, at cnf.Lit) {
		for _, b := range p.from(s) {
			if b.kind != models.Internal {
				way, to := p.formula.Fresh(), p.cycles.Of[b.to]
				p.formula.Add(way.Not(), at)
				p.formula.Add(way.Not(), p.among(position, b.labels))
				ways[to] = append(ways[to], way)
			}
		}
	})
	p.addLayer(ways)
}

// addLayer takes the visible ways into each component, and adds the internal ones.
func (p *path) addLayer(ways map[int32][]cnf.Lit) {
	components := slices.Sorted(maps.Keys(ways))
	for i := 0; i < len(components); i++ {
		p.eachInternal(components[i], func(to int32) {
			if _, known := ways[to]; !known {
				ways[to] = nil
				components = append(components, to)
			}
		})
	}
	slices.Sort(components) // topological, so each has all its ways when its turn comes
	at := make([]cnf.Lit, len(components))
	for i, c := range components {
		if at[i] = ways[c][0]; len(ways[c]) > 1 {
			at[i] = p.formula.Fresh()
			p.formula.Implies(at[i], ways[c]...)
		}
		p.eachInternal(c, func(to int32) { ways[to] = append(ways[to], at[i]) })
	}
	p.layers = append(p.layers, layer{components, at})
}

func (p *path) eachInternal(component int32, visit func(to int32)) {
	for _, s := range p.cycles.Members[component] {
		for _, b := range p.from(s) {
			if to := p.cycles.Of[b.to]; b.kind == models.Internal && to != component {
				visit(to)
			}
		}
	}
}

func (p *path) eachState(l layer, visit func(models.State, cnf.Lit)) {
	for i, c := range l.components {
		for _, s := range p.cycles.Members[c] {
			visit(s, l.at[i])
		}
	}
}

// ends gives a literal which implies that the first length actions lead to a state
// that accepts. It is false if no path does.
func (p *path) ends(length int, accepts func(models.State) bool) cnf.Lit {
	var ends []cnf.Lit
	p.eachState(p.layers[length], func(s models.State, at cnf.Lit) {
		if accepts(s) {
			ends = append(ends, at)
		}
	})
	if len(ends) == 0 {
		return cnf.False
	}
	goal := p.formula.Fresh()
	p.formula.Implies(goal, ends...)
	return goal
}
