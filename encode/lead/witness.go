package lead

import (
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/models"
)

// positions has a variable for each state that the witness can be in at one point.
type positions struct {
	silent   []int32
	states   []models.State
	has      map[models.State]bool
	vars     table[int32]
	supports map[int32][]support
}

// support is one way to a position: from another, on one of the letters, if any.
type support struct {
	source  cnf.Lit
	letters []cnf.Lit
}

func (e *Encoding) positions() *positions {
	return &positions{silent: e.silent, has: map[models.State]bool{}, supports: map[int32][]support{}}
}

func (p *positions) at(s models.State) cnf.Lit { return p.vars.lits[p.silent[s]] }

func (p *positions) include(s models.State) {
	if !p.has[s] {
		p.has[s], p.states = true, append(p.states, s)
	}
}

func (e *Encoding) arrive(p *positions, s models.State, way support) {
	p.include(s)
	if p.at(s) == 0 {
		p.vars.put(p.silent[s], e.f.Fresh())
	}
	p.supports[p.silent[s]] = append(p.supports[p.silent[s]], way)
}

// settle adds internal steps to the positions, and writes their support clauses.
func (e *Encoding) settle(p *positions, useful func(models.State) bool) {
	for i := 0; i < len(p.states); i++ {
		for _, t := range e.spec.From(p.states[i]) {
			switch {
			case e.spec.Kind(t.Label) != models.Internal || !useful(t.To):
			case e.silent[t.From] == e.silent[t.To]:
				p.include(t.To)
			default:
				e.arrive(p, t.To, support{source: p.at(t.From)})
			}
		}
	}
	e.support(p)
}

func (e *Encoding) support(p *positions) {
	for _, component := range p.vars.keys {
		position, ways := p.vars.lits[component], p.supports[component]
		var taken []cnf.Lit
		for _, way := range ways {
			if way.letters == nil {
				taken = append(taken, way.source)
				continue
			}
			edge := position
			if len(ways) > 1 {
				edge = e.f.Fresh()
			}
			e.f.Add(edge.Not(), way.source)
			e.f.Implies(edge, way.letters...)
			taken = append(taken, edge)
		}
		if taken[0] != position {
			e.f.Implies(position, taken...)
		}
	}
	p.supports = nil
}

// enter gives the positions at the start of a layer.
func (e *Encoding) enter(l *layer, useful func(models.State) bool) *positions {
	entry := e.positions()
	if l.index == 0 {
		for _, s := range e.spec.Initial() {
			if useful(s) {
				e.arrive(entry, s, support{source: cnf.True})
			}
		}
	} else {
		before := e.layers[l.index-1]
		for _, s := range before.waiting.states {
			for _, b := range e.bundles(s) {
				if useful(b.to) {
					way := support{source: before.waiting.at(s)}
					if !b.most || len(b.others) > 0 {
						way.letters = before.input.of(b.inputs)
					}
					e.arrive(entry, b.to, way)
				}
			}
		}
	}
	e.settle(entry, useful)
	return entry
}

// bundle is the parallel input transitions from one state to another. Since the
// state forbids what it lacks, the input is one of inputs or one of others.
type bundle struct {
	to     models.State
	inputs []models.Label
	// others is listed only for a bundle that has most of the state's inputs.
	most   bool
	others []models.Label
}

func (e *Encoding) bundles(s models.State) []bundle {
	if e.bundled[s] != nil {
		return e.bundled[s]
	}
	bundles := []bundle{}
	var specified []models.Label
	index := map[models.State]int{}
	for _, t := range e.spec.From(s) {
		if e.spec.Kind(t.Label) != models.Input {
			continue
		}
		if _, known := index[t.To]; !known {
			index[t.To], bundles = len(bundles), append(bundles, bundle{to: t.To})
		}
		b := &bundles[index[t.To]]
		b.inputs, specified = append(b.inputs, t.Label), append(specified, t.Label)
	}
	specified = slices.Compact(specified)
	for i := range bundles {
		if b := &bundles[i]; 2*len(b.inputs) > len(specified) {
			b.most, b.others = true, slices.DeleteFunc(slices.Clone(specified), func(l models.Label) bool {
				_, own := slices.BinarySearch(b.inputs, l)
				return own
			})
		}
	}
	e.bundled[s] = bundles
	return bundles
}

// fillBlock adds slots for as long as the witness can emit, and then the input.
func (e *Encoding) fillBlock(l *layer, entry *positions, useful func(models.State) bool) {
	rows := []*positions{entry}
	for len(l.slots) < e.options.MaxOutputs {
		var slot choice
		from, next := rows[len(rows)-1], e.positions()
		for _, s := range from.states {
			for _, t := range e.spec.From(s) {
				if e.spec.Kind(t.Label) == models.Output && useful(t.To) {
					e.arrive(next, t.To, support{from.at(s), []cnf.Lit{slot.letter(e.f, t.Label)}})
				}
			}
		}
		if len(next.states) == 0 {
			break
		}
		e.settle(next, useful)
		l.slots, l.ended, rows = append(l.slots, slot), append(l.ended, e.f.Fresh()), append(rows, next)
		e.f.ExactlyOne(append(slot.all(), l.ended[len(l.ended)-1])...)
	}
	l.ended = append(l.ended, cnf.True)
	l.length = []cnf.Lit{l.ended[0]}
	for i := range l.slots {
		e.f.Add(l.ended[i].Not(), l.ended[i+1])
		l.length = append(l.length, e.f.And(l.ended[i].Not(), l.ended[i+1]))
	}
	e.await(l, rows)
}

// await gives the positions at the end of a block, and the inputs that they offer.
func (e *Encoding) await(l *layer, rows []*positions) {
	l.waiting = rows[0]
	if len(rows) > 1 {
		l.waiting = e.positions()
		for length, row := range rows {
			for _, s := range row.states {
				if e.spec.Offers(s, models.Input) {
					e.arrive(l.waiting, s, support{row.at(s), l.length[length : length+1]})
				}
			}
		}
		e.support(l.waiting)
	}
	for _, s := range l.waiting.states {
		for _, t := range e.spec.From(s) {
			if e.spec.Kind(t.Label) == models.Input {
				l.input.letter(e.f, t.Label)
			}
		}
	}
	e.f.AtMostOne(l.input.all()...)
	e.f.Implies(l.sent, l.input.all()...)
}
