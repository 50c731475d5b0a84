package distinguish

import (
	"slices"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// trail adds redundant clauses that trace every difference between the two networks
// back to a changed transition. Without them a solver has to find out, case by case,
// that equal circuits with equal inputs agree.
//
// A turn is odd if its component takes a changed transition, gets different messages
// in the two networks, or gets one in different states or with clocks that may differ.
// Only odd turns make messages, states, delays and clocks differ.
type trail struct {
	f            *cnf.Formula
	spec, mutant *side
	apart        []cnf.Lit // by component: its two states differ
	drifted      []cnf.Lit // by component: its two clocks may have differed when the step began

	// The rest is about the last step.
	odd     cnf.Lit                   // some turn so far is odd
	senders map[models.Port][]cnf.Lit // the odd turns that can have sent the message
	visited []cnf.Lit                 // by component: it has taken part in either network
	before  [2][]cnf.Number           // the states when the step began
}

func newTrail(f *cnf.Formula, spec, mutant *side) *trail {
	t := &trail{f: f, spec: spec, mutant: mutant, drifted: none(len(spec.states))}
	for c := range spec.states {
		t.apart = append(t.apart, f.Equal(spec.states[c], mutant.states[c]).Not())
	}
	return t
}

func (t *trail) begin() {
	t.odd, t.senders, t.visited = cnf.False, map[models.Port][]cnf.Lit{}, none(len(t.apart))
	t.before = [2][]cnf.Number{t.spec.snapshot(), t.mutant.snapshot()}
}

// follow relates the turns that the two networks have just taken.
func (t *trail) follow(stage timetable.Stage, ours, theirs turn) {
	if ours.active == cnf.False && theirs.active == cnf.False {
		return
	}
	f, c := t.f, stage.Component
	unlike := t.apart[c]
	if t.spec.time.widths[c] > 0 {
		unlike = f.Or(unlike, t.drifted[c], t.odd)
	}
	causes := append(t.departures(theirs.firings), f.And(ours.active, unlike))
	for i, input := range stage.Inputs {
		causes = append(causes, t.differs(models.Port{Component: c, Symbol: input}, ours.arrivals[i], theirs.arrivals[i]))
	}
	odd := f.Or(causes...)
	for _, option := range slices.Concat(ours.firings, theirs.firings) {
		if senders := t.senders[option.Next]; option.Rule != timetable.Gap && (senders == nil || senders[len(senders)-1] != odd) {
			t.senders[option.Next] = append(senders, odd)
		}
	}
	apart := f.Equal(t.spec.states[c], t.mutant.states[c]).Not()
	f.Implies(apart, t.apart[c], odd)
	t.apart[c], t.odd, t.visited[c] = apart, f.Or(t.odd, odd), f.Or(t.visited[c], ours.active, theirs.active)
}

// differs is true if a message arrives in one network only, and blames its senders.
func (t *trail) differs(at models.Port, ours, theirs cnf.Lit) cnf.Lit {
	differs := t.f.Xor(ours, theirs)
	t.f.Implies(differs, t.senders[at]...)
	if at.Component != models.Tester {
		delete(t.senders, at)
	}
	return differs
}

// departures lists the mutant's firings of pieces that the specification lacks.
func (t *trail) departures(firings []firing) (ways []cnf.Lit) {
	for _, option := range firings {
		same := func(p timetable.Piece) bool {
			if (p.Rule == timetable.Gap) == (option.Rule == timetable.Gap) {
				p.Rule = option.Rule
			}
			return p == *option.Piece
		}
		c := option.Component
		if int(option.from) >= len(t.spec.states[c]) || !slices.ContainsFunc(t.spec.Row(c, option.from).On(option.input), same) {
			ways = append(ways, option.fires)
		}
	}
	return ways
}

// shows is true if the outputs or the delays of the last step differ.
func (t *trail) shows() cnf.Lit {
	ways := []cnf.Lit{t.f.Equal(t.spec.delay(), t.mutant.delay()).Not()}
	for o := range max(len(t.spec.outputs), len(t.mutant.outputs)) {
		port := models.Port{Component: models.Tester, Symbol: models.Symbol(o)}
		ways = append(ways, t.differs(port, t.spec.outputs.Bit(o), t.mutant.outputs.Bit(o)))
	}
	return t.f.And(t.odd, t.f.Or(ways...))
}

// settle carries the clocks over a step that has the same delay in both networks.
func (t *trail) settle() {
	for c, width := range t.spec.time.widths {
		if width > 0 {
			t.drifted[c] = t.f.Choose(t.visited[c], t.odd, t.drifted[c])
			t.spec.catchUp(models.Component(c))
			t.mutant.catchUp(models.Component(c))
			t.f.Add(t.drifted[c], t.f.Equal(t.spec.clocks[c].whole, t.mutant.clocks[c].whole))
		}
	}
}

// moved says of each component whether the last step changed its state in either network.
func (t *trail) moved() []cnf.Lit {
	moved := make([]cnf.Lit, len(t.apart))
	for c := range moved {
		moved[c] = t.f.And(t.f.Equal(t.before[0][c], t.spec.states[c]), t.f.Equal(t.before[1][c], t.mutant.states[c])).Not()
		t.f.Implies(moved[c], t.visited[c])
	}
	return moved
}
