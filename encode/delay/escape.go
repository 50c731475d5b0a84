package delay

import (
	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/models"
)

// Escape encodes a word of one automaton that is outside Tr of another. Every state
// accepts, and nothing overtakes delta.
//
// The word is a path of the first automaton. Absence from Tr is a closure, made of
// implications only. Run[t,lag,s] says that some run is in s, has emitted exactly the
// outputs of the first t actions, and has read the inputs of the first t-lag.
//
//  1. Run[0,0,s] holds for each initial state.
//  2. A run with no lag follows the next action, whatever it is.
//  3. A run that can emit may leave the next input unread, and its lag grows.
//  4. A run that lags follows the next output, and its lag grows.
//  5. A run that lags reads the input where it stands, or steps over an output.
//  6. Internal steps keep t and the lag.
//  7. Run[t,0,s] implies Allowed[t], which the goal denies.
//
// Runs whose lag exceeds a limit are put off until [Escape.Widen]. Leaving runs out
// only removes constraints, so a refutation is always valid, but a solution must be
// checked.
type Escape struct {
	shown *path
	bundles
	inputs  []models.Label
	lags    func(models.State) bool
	maxLag  int
	runs    map[run]cnf.Lit
	allowed []cnf.Lit
	fresh   []run // have no clauses yet
	last    []run // at the end of the word, so that rules 2 to 4 wait for Extend
	behind  []run // at the limit, so that rules 3 and 4 wait for Widen
}

type run struct {
	time, lag int32
	state     models.State
}

// NewEscape starts with the empty word. Lags says whether a state of allowed can
// gain by leaving inputs unread; one without outputs cannot.
func NewEscape(f *cnf.Formula, shown, allowed *models.LTS, lags func(models.State) bool) *Escape {
	e := &Escape{
		shown: newPath(f, shown), bundles: bundles{allowed, map[models.State][]bundle{}},
		inputs: allowed.Labels(models.Input), lags: lags, runs: map[run]cnf.Lit{}, allowed: []cnf.Lit{cnf.True},
	}
	for _, s := range allowed.Initial() {
		e.runs[run{state: s}] = cnf.True
		e.fresh = append(e.fresh, run{state: s})
	}
	e.close()
	return e
}

// Extend makes the word one action longer.
func (e *Escape) Extend() {
	e.shown.step(models.Input, models.Output, models.Quiet)
	e.allowed = append(e.allowed, e.shown.formula.Fresh())
	waiting := e.last
	e.last = nil
	for _, r := range waiting {
		e.advance(r)
	}
	e.close()
}

// Widen doubles the limit on the lag, and reports false if it held nothing back.
func (e *Escape) Widen() bool {
	waiting := e.behind
	e.behind, e.maxLag = nil, max(1, 2*e.maxLag)
	for _, r := range waiting {
		e.fallBehind(r)
	}
	e.close()
	return len(waiting) > 0
}

// Goal gives the assumptions that ask for a word of the present length, or false if
// the first automaton has none that long.
func (e *Escape) Goal() (assumptions []cnf.Lit, possible bool) {
	length := len(e.shown.letters)
	shown := e.shown.ends(length, func(models.State) bool { return true })
	return []cnf.Lit{shown, e.allowed[length].Not()}, shown != cnf.False && length > 0
}

// Word decodes a solution of the last goal.
func (e *Escape) Word(solution cnf.Assignment) models.Word {
	return e.shown.decode(solution, len(e.shown.letters))
}

// imply adds the clause that a run and a condition give another run.
func (e *Escape) imply(from run, condition cnf.Lit, to run) {
	if condition == cnf.False {
		return
	}
	if _, known := e.runs[to]; !known {
		e.runs[to] = e.shown.formula.Fresh()
		e.fresh = append(e.fresh, to)
	}
	e.shown.formula.Add(e.runs[from].Not(), condition.Not(), e.runs[to])
}

func (e *Escape) close() {
	for i := 0; i < len(e.fresh); i++ {
		e.catchUp(e.fresh[i])
		e.advance(e.fresh[i])
	}
	e.fresh = e.fresh[:0]
}

// catchUp adds rules 5 to 7.
func (e *Escape) catchUp(r run) {
	cursor := int(r.time - r.lag)
	for _, b := range e.from(r.state) {
		switch {
		case b.kind == models.Internal:
			e.imply(r, cnf.True, run{r.time, r.lag, b.to})
		case b.kind == models.Input && r.lag > 0:
			e.imply(r, e.shown.among(cursor, b.labels), run{r.time, r.lag - 1, b.to})
		}
	}
	if r.lag > 0 {
		e.imply(r, e.shown.among(cursor, e.inputs).Not(), run{r.time, r.lag - 1, r.state})
	} else {
		e.shown.formula.Add(e.runs[r].Not(), e.allowed[r.time])
	}
}

// advance adds rules 2 to 4.
func (e *Escape) advance(r run) {
	if int(r.time) == len(e.shown.letters) {
		e.last = append(e.last, r)
		return
	}
	if r.lag == 0 {
		for _, b := range e.from(r.state) {
			if b.kind != models.Internal {
				e.imply(r, e.shown.among(int(r.time), b.labels), run{r.time + 1, 0, b.to})
			}
		}
	}
	if e.lags(r.state) {
		e.fallBehind(r)
	}
}

// fallBehind adds rules 3 and 4.
func (e *Escape) fallBehind(r run) {
	if int(r.lag) >= e.maxLag {
		e.behind = append(e.behind, r)
		return
	}
	e.imply(r, e.shown.among(int(r.time), e.inputs), run{r.time + 1, r.lag + 1, r.state})
	for _, b := range e.from(r.state) {
		if b.kind == models.Output && r.lag > 0 {
			e.imply(r, e.shown.among(int(r.time), b.labels), run{r.time + 1, r.lag + 1, b.to})
		}
	}
}
