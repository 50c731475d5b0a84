package delay

import (
	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/models"
)

// Meeting encodes a word that is in Tr of a model, and in the language of a property
// or in its Tr. Both automata end in a final state.
//
// Each automaton has a path, with a word of its own, and Emitted[t,j] says that its
// first t actions hold at least j outputs. The two words write to the same tapes,
// Input[i,a] and Output[j,x], which hold at most one action a cell.
//
//  1. Emitted counts in unary.
//  2. After j outputs in t actions, the next action is Output[j] or Input[t-j].
//  3. Unless the property is delayed too, the model has always emitted as much as it.
//  4. At the goal both have emitted the same number, so the projections are equal.
type Meeting struct {
	formula         *cnf.Formula
	model, property side
	delayed         bool
	tapes           map[models.Kind][][]cnf.Lit
}

type side struct {
	*path
	emitted [][]cnf.Lit // by position, then by count from 0 to the position plus 1
}

// NewMeeting starts with the empty word. Delayed says that the property's outputs
// may be delayed too.
func NewMeeting(f *cnf.Formula, model, property *models.LTS, delayed bool) *Meeting {
	none := []cnf.Lit{cnf.True, cnf.False}
	return &Meeting{
		formula: f, delayed: delayed, tapes: map[models.Kind][][]cnf.Lit{},
		model: side{newPath(f, model), [][]cnf.Lit{none}}, property: side{newPath(f, property), [][]cnf.Lit{none}},
	}
}

// Extend makes both words one action longer.
func (m *Meeting) Extend() {
	m.growTape(models.Input)
	m.growTape(models.Output)
	ahead, behind := m.step(&m.model), m.step(&m.property)
	if !m.delayed {
		for j := range ahead {
			m.formula.Add(behind[j].Not(), ahead[j])
		}
	}
}

func (m *Meeting) growTape(kind models.Kind) {
	cell := make([]cnf.Lit, len(m.model.actions))
	var possible []cnf.Lit
	for _, l := range m.model.model.Labels(kind) {
		cell[l] = m.formula.Fresh()
		possible = append(possible, cell[l])
	}
	m.formula.AtMostOne(possible...)
	m.tapes[kind] = append(m.tapes[kind], cell)
}

// step adds a position to one word, by rules 1 and 2, and returns its counter.
func (m *Meeting) step(s *side) []cnf.Lit {
	f, t := m.formula, len(s.letters)
	s.step(models.Input, models.Output)
	output := s.among(t, s.model.Labels(models.Output))
	before, after := s.emitted[t], []cnf.Lit{cnf.True}
	for j := range t + 1 {
		more := f.Fresh()
		f.Add(before[j+1].Not(), more)
		f.Add(before[j].Not(), output.Not(), more)
		f.Add(more.Not(), before[j])
		f.Add(more.Not(), before[j+1], output)
		after = append(after, more)
		for l, letter := range s.letters[t] {
			switch s.actions[l].Kind {
			case models.Input:
				f.Add(before[j].Not(), before[j+1], letter.Not(), m.tapes[models.Input][t-j][l])
			case models.Output:
				f.Add(before[j].Not(), before[j+1], letter.Not(), m.tapes[models.Output][j][l])
			}
		}
	}
	s.emitted = append(s.emitted, append(after, cnf.False))
	return s.emitted[t+1]
}

// Goal gives the assumptions that ask for a word of the given length, which the
// encoding must have reached, or false if one automaton accepts none that long.
func (m *Meeting) Goal(length int) (assumptions []cnf.Lit, possible bool) {
	model, property := m.model.ends(length, m.model.model.IsFinal), m.property.ends(length, m.property.model.IsFinal)
	if model == cnf.False || property == cnf.False {
		return nil, false
	}
	level := m.formula.Fresh()
	for j, emitted := range m.model.emitted[length] {
		m.formula.Add(level.Not(), emitted.Not(), m.property.emitted[length][j])
		m.formula.Add(level.Not(), emitted, m.property.emitted[length][j].Not())
	}
	return []cnf.Lit{model, property, level}, true
}

// Word decodes a solution. Each output stands where the later of the two automata
// emits it, which is the least delay that serves both.
func (m *Meeting) Word(solution cnf.Assignment, length int) models.Word {
	own := m.model.decode(solution, length)
	inputs, outputs := own.Only(models.Input), own.Only(models.Output)
	common := make(models.Word, 0, length)
	for t, j := 1, 0; t <= length; t++ {
		if solution.Value(m.model.emitted[t][j+1]) && solution.Value(m.property.emitted[t][j+1]) {
			common = append(common, outputs[j])
			j++
		} else {
			common = append(common, inputs[t-1-j])
		}
	}
	return common
}
