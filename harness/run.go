package harness

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/keyhole/keyhole/models"
)

// tester is a test of either kind, with what its attempts have achieved so far.
type tester interface {
	// messages is the most that one attempt sends.
	messages() int
	// attempt returns nil if the test passes and exercises a target.
	attempt(*wire) *ending
	// covered lists the targets exercised so far, and says whether those are all.
	covered() (moves []models.Move, all bool)
}

// run is what the attempts of one suite share.
type run struct {
	Options
	sides    map[string]Endpoint
	alphabet map[models.Action]bool // what the suite can observe
	flood    int
	down     atomic.Bool // an attempt was hopeless
}

var errNoTests = errors.New("the suite has no tests, so it could only pass without testing anything")

// all runs the tests, Jobs at a time.
func (r *run) all(ctx context.Context, tests int, testerOf func(index int) tester) *Report {
	report := &Report{Verdict: Pass, Results: make([]Result, tests)}
	var next atomic.Int64
	var workers sync.WaitGroup
	var telling sync.Mutex
	for range min(r.Jobs, tests) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < tests; i = int(next.Add(1)) - 1 {
				report.Results[i] = r.one(ctx, i+1, testerOf(i))
				if r.Progress != nil {
					telling.Lock()
					r.Progress(report.Results[i])
					telling.Unlock()
				}
			}
		})
	}
	workers.Wait()
	for _, worse := range []Verdict{Unknown, Error, Fail} {
		if report.Count(worse) > 0 {
			report.Verdict = worse
		}
	}
	return report
}

// one attempts a test until it goes wrong, has exercised every target or is out of attempts.
func (r *run) one(ctx context.Context, number int, t tester) Result {
	started := time.Now()
	result := Result{Verdict: Unknown, Reason: "not run", Observed: models.Word{}}
	if r.down.Load() && ctx.Err() == nil {
		result.Verdict, result.Reason = Error, "not run, since the system did not come up for an earlier test"
	}
	attempts, complete := 0, false
	for attempts < r.Repeat && !complete && ctx.Err() == nil && !r.down.Load() {
		attempts++
		latest := r.confirmed(ctx, Attempt{number, attempts}, t)
		wrong := latest.Verdict == Fail || latest.Verdict == Error
		if wrong || result.Verdict != Pass {
			result = latest
		}
		result.Covered, complete = t.covered()
		complete = wrong || complete && result.Verdict == Pass
	}
	result.Test, result.Attempts, result.Seconds = number, attempts, time.Since(started).Seconds()
	return result
}

// confirmed runs a timed attempt again if it fails. Timed systems are
// deterministic, so a fault recurs, and a moment's load on the machine does not.
func (r *run) confirmed(ctx context.Context, attempt Attempt, t tester) Result {
	first := r.attempt(ctx, attempt, t)
	if first.Verdict != Fail || r.Tick == 0 {
		return first
	}
	second := r.attempt(ctx, attempt, t)
	if second.Verdict == Pass {
		return Result{Verdict: Inconclusive, Reason: "it failed and then passed, so the tick may be too short: " + first.Reason, Observed: first.Observed}
	}
	return first
}

func (r *run) attempt(ctx context.Context, attempt Attempt, t tester) Result {
	w := &wire{
		run: r, ctx: ctx, arrivals: make(chan arrival, 64), done: make(chan struct{}),
		dialogue: r.Map.begin(attempt.Test), observed: models.Word{},
	}
	e := w.open(attempt, t.messages())
	if e == nil {
		e = t.attempt(w)
	}
	if e != nil && ctx.Err() != nil {
		e = end(Unknown, "stopped") // what went wrong may be that its children were killed
	}
	stderr := w.close()
	if e == nil {
		return Result{Verdict: Pass, Observed: w.observed}
	}
	if e.hopeless {
		r.down.Store(true)
	}
	result := Result{Verdict: e.verdict, Reason: e.reason, Observed: w.observed, Expected: e.expected, foreign: e.foreign}
	if e.verdict == Fail || e.verdict == Error {
		result.Stderr = stderr
	}
	return result
}
