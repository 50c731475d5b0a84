// Package solver holds what all questions have in common: the choice of engine,
// bounds and statistics. Each question is a package below this one.
//
// A question takes a context. If that ends first, the question returns what it
// has settled, with the verdict "unknown" and no error. An error means bad input,
// unless it wraps [ErrInternal].
//
// Every question has the same shape. It takes its operands and then an Options
// that embeds [Settings], and whose zero value is the default. It returns a Result
// by value, with a Verdict and [Stats]. A construction that only builds a model or
// a suite has no verdict: if its context ends, the cause is its error.
package solver

import (
	"errors"
	"time"

	"github.com/keyhole/keyhole/solver/sat"
)

// Engine is a way to decide a question.
type Engine string

// The engines. SAT and Explicit decide alone, and agree on every bounded answer.
const (
	Auto     Engine = "auto" // starts explicitly, then races both; also the zero value's meaning
	SAT      Engine = "sat"
	Explicit Engine = "explicit"
)

// Bound limits the length of a witness. A positive number means itself, and the
// zero value is [NoBound], so that options which name no bound get the default.
// Where a bound may be 0, write it with [AtMost].
type Bound int

// NoBound lets a question deepen until it is settled or reaches its default.
const NoBound Bound = 0

// boundZero stands for the bound 0, as any negative number does.
const boundZero Bound = -1

// AtMost is the bound n, even if that is 0.
func AtMost(n int) Bound {
	if n <= 0 {
		return boundZero
	}
	return Bound(n)
}

// Or returns the bound as a number, or fallback if there is none.
func (b Bound) Or(fallback int) int {
	if b == NoBound {
		return fallback
	}
	return max(int(b), 0)
}

// Settings are the options that every question takes. The zero value is the default.
type Settings struct {
	Engine Engine
	// Backend makes SAT solvers; nil means [sat.Gini].
	Backend sat.Backend
	// Optimiser finds least covers; nil leaves them to keyhole's own search.
	Optimiser sat.Optimiser
	// BoundedOnly tries no proof without bound.
	BoundedOnly bool
	// Progress, if set, is told of work done. Calls may come from any goroutine.
	Progress func(Progress)
}

// Progress says how far a question has come.
type Progress struct {
	Activity    string
	Done, Total int // Total is 0 if it is not known
}

// Report passes progress on, if anyone listens.
func (s Settings) Report(activity string, done, total int) {
	if s.Progress != nil {
		s.Progress(Progress{activity, done, total})
	}
}

// Stats measures the work behind an answer.
type Stats struct {
	// Engine is the engine that finished the answer.
	Engine                Engine
	EncodeTime, SolveTime time.Duration
	Variables, Clauses    int
	Solves                int // calls of the SAT solver
	Nodes                 int // nodes of explicit search
}

// Add adds the work of other to s, and keeps the engine of s.
func (s *Stats) Add(other Stats) {
	s.EncodeTime += other.EncodeTime
	s.SolveTime += other.SolveTime
	s.Variables += other.Variables
	s.Clauses += other.Clauses
	s.Solves += other.Solves
	s.Nodes += other.Nodes
}

// ErrInternal marks a fault in keyhole itself, such as a witness that fails its replay.
var ErrInternal = errors.New("internal error")
