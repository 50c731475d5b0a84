package survivor

import (
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
)

// Vertex numbers a moment of the specification and a mutant side by side, from 0.
type Vertex int32

// Outside is where a mutant goes when it looks wrong, or leaves a [Region].
const Outside Vertex = -1

// Move leads from one vertex to another, for a mutant that has one of the picks
// for the piece. With no picks it does so for every mutant.
type Move struct {
	From, To Vertex
	Piece    int
	Picks    []int
}

// Region is a set of vertices at which nothing looks wrong, with every move from
// them. No test kills a mutant that stays inside.
type Region struct {
	// Reached is true for the initial vertex, and may be for any other. The more it
	// holds, the fewer clauses there are and the fewer mutants are ruled out.
	Reached []bool
	Moves   []Move
}

// Escape requires the mutant to follow a path through the region, and then move outside.
// A variable for each move says that it is on the path. That implies its picks, and a
// move on the path into its vertex. At most one leaves each vertex, so that going back
// from the last move never runs into a cycle, and ends at a vertex that is reached.
func (e *Encoding) Escape(region Region) {
	sure := e.surelyReached(region)
	into := make([][]Move, len(sure)+1) // by vertex, after Outside
	for _, m := range region.Moves {
		if m.From != m.To {
			into[m.To+1] = append(into[m.To+1], m)
		}
	}
	onPath, leaving := make([]cnf.Lit, len(into)), make([][]cnf.Lit, len(sure))
	onPath[0] = cnf.True
	for pending := []Vertex{Outside}; len(pending) > 0; pending = pending[1:] {
		var support []cnf.Lit
		for _, m := range into[pending[0]+1] {
			if sure[m.From] {
				support = append(support, e.picking(m)...)
				continue
			}
			if onPath[m.From+1] == 0 {
				onPath[m.From+1], pending = e.formula.Fresh(), append(pending, m.From)
			}
			taken := e.formula.Fresh()
			e.formula.Implies(taken, onPath[m.From+1])
			e.formula.Implies(taken, e.picking(m)...)
			support, leaving[m.From] = append(support, taken), append(leaving[m.From], taken)
		}
		slices.Sort(support)
		e.formula.Implies(onPath[pending[0]+1], slices.Compact(support)...)
	}
	for _, moves := range leaving {
		e.formula.AtMostOne(moves...)
	}
}

// surelyReached adds the vertices that every survivor goes on to.
func (e *Encoding) surelyReached(region Region) []bool {
	sure, next := slices.Clone(region.Reached), make([][]Vertex, len(region.Reached))
	var pending []Vertex
	for _, m := range region.Moves {
		if m.To != Outside && (m.Picks == nil || len(m.Picks) == e.pieces[m.Piece].count) {
			if next[m.From] = append(next[m.From], m.To); sure[m.From] {
				pending = append(pending, m.To)
			}
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if v := pending[0]; !sure[v] {
			sure[v], pending = true, append(pending, next[v]...)
		}
	}
	return sure
}

// picking gives literals of which one holds exactly when the mutant can make a
// move. Where it can, it names a whole reply or a whole target.
func (e *Encoding) picking(m Move) (lits []cnf.Lit) {
	if m.Picks == nil {
		return []cnf.Lit{cnf.True}
	}
	piece := &e.pieces[m.Piece]
	partly := map[target]bool{}
	for _, r := range piece.replies {
		for _, c := range r.choices {
			partly[c.target] = partly[c.target] || !slices.Contains(m.Picks, c.pick)
		}
	}
	for _, r := range piece.replies {
		if !slices.ContainsFunc(r.choices, func(c choice) bool { return !slices.Contains(m.Picks, c.pick) }) {
			lits = append(lits, r.lit)
			continue
		}
		for _, c := range r.choices {
			if !partly[c.target] {
				lits = append(lits, c.lit)
			} else if slices.Contains(m.Picks, c.pick) {
				lits = append(lits, e.formula.And(r.lit, c.lit))
			}
		}
	}
	return lits
}
