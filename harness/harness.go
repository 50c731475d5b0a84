// Package harness runs test suites against real systems, plays a model as if it
// were one, and reads their logs.
//
// A system reads and writes one message a line. An [Endpoint] gives each test a
// new process or connection, and a [Map] translates between actions and lines.
// If the context of a run ends first, the run stops its children and returns what
// it has settled, with no error. An error means a bad suite or bad options.
package harness

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"time"

	"github.com/keyhole/keyhole/models"
)

// The times that stand in for zero values of [Options] and [PlayOptions].
const (
	DefaultStartTimeout = 5 * time.Second
	DefaultReplyTimeout = 2 * time.Second
	DefaultQuietAfter   = 100 * time.Millisecond
	DefaultTick         = time.Second
)

const (
	// maxLineBytes is far above the lines of text protocols, which stay near 1,000.
	maxLineBytes = 64 << 10
	// maxFlood is the most lines between two inputs, beyond those that a test asks for.
	maxFlood = 100_000
	// maxStderrBytes keeps the end of a stack trace, and a report readable.
	maxStderrBytes = 8 << 10
)

// Options say how to run a suite. The zero value is the default.
type Options struct {
	// StartTimeout is how long a system may take to accept a connection, to be
	// ready, or to write its first line. It also limits Reset.
	StartTimeout time.Duration
	// QuietAfter is the silence that counts as delta.
	QuietAfter time.Duration
	// ReplyTimeout takes the place of QuietAfter wherever delta could fail a test.
	ReplyTimeout time.Duration
	// Ready, if set, holds each test back until a line contains a match. That
	// line and those before it are no outputs.
	Ready *regexp.Regexp
	// Reset is a program and its arguments, run before each attempt. Whatever it
	// leaves in the background is stopped after that attempt.
	Reset []string
	// Map translates between actions and lines; with nil, a line is a name.
	Map *Map
	// Silent names the outputs that stand for no output.
	Silent []string
	// OutputCapacity, if positive, fails a test once more outputs than this have
	// come with no input between them: they could all have been queued at once.
	OutputCapacity int
	// Repeat is the most attempts at a test that has not yet exercised all its
	// targets. A queue test with no targets gets them all, unless it goes wrong.
	Repeat int
	// Jobs is the most tests at a time; 0 means one for each processor. With
	// Reset it is always 1.
	Jobs int
	// Tick is the length of a time unit. With 0, it is [DefaultTick] if any step
	// has a wait or a delay, and otherwise times are not checked. A timed test
	// that fails is run again, and is inconclusive if it then passes.
	Tick time.Duration
	// Tolerance is how far from its time a message may be; 0 means Tick/4.
	Tolerance time.Duration
	// Relay makes the harness carry and check the messages between the sides of
	// [RunSides]. Without it, the sides reach each other on their own.
	Relay bool
	// Progress, if set, is told of each finished test, by one goroutine at a time.
	Progress func(Result)
}

func (o Options) withDefaults() (Options, error) {
	if min(o.StartTimeout, o.QuietAfter, o.ReplyTimeout, o.Tick, o.Tolerance) < 0 || min(o.OutputCapacity, o.Repeat, o.Jobs) < 0 {
		return o, errors.New("times and counts cannot be negative")
	}
	o.StartTimeout = cmp.Or(o.StartTimeout, DefaultStartTimeout)
	o.QuietAfter = cmp.Or(o.QuietAfter, DefaultQuietAfter)
	o.ReplyTimeout = max(cmp.Or(o.ReplyTimeout, DefaultReplyTimeout), o.QuietAfter)
	o.Tolerance = cmp.Or(o.Tolerance, o.Tick/4)
	o.Repeat = max(o.Repeat, 1)
	o.Jobs = cmp.Or(o.Jobs, runtime.NumCPU())
	o.Map = cmp.Or(o.Map, &Map{})
	if len(o.Reset) > 0 {
		o.Jobs = 1
	}
	return o, nil
}

// Verdict is the outcome of a test or of a suite.
type Verdict string

// The verdicts. A suite fails if a test does; failing that it is an error, or
// unknown, if a test is; and otherwise it passes.
const (
	Pass         Verdict = "pass"
	Fail         Verdict = "fail"         // the system did what the suite forbids
	Inconclusive Verdict = "inconclusive" // nothing was wrong, but the test missed its target
	Error        Verdict = "error"        // the system crashed, hung or could not be reached
	Unknown      Verdict = "unknown"      // the context ended first
)

// Result is what came of one test.
type Result struct {
	Test    int     `json:"test"` // from 1
	Verdict Verdict `json:"verdict"`
	// Reason explains every verdict but Pass.
	Reason string `json:"reason,omitempty"`
	// Observed is what the tester sent and saw in the attempt that decided.
	Observed models.Word `json:"observed"`
	// Expected is what was allowed in place of the action that failed the test.
	Expected models.Word `json:"expected,omitempty"`
	// Stderr is the end of what a program wrote there, after Fail or Error.
	Stderr string `json:"stderr,omitempty"`
	// Covered lists the targets of a queue test that some attempt exercised.
	Covered  []models.Move `json:"covered,omitempty"`
	Attempts int           `json:"attempt_count"`
	Seconds  float64       `json:"seconds"`

	foreign bool // the last output is none that the suite knows
}

// Report is what came of a suite.
type Report struct {
	Verdict Verdict
	Results []Result // in the order of the suite
	// Covered and Missed divide the targets of a queue suite.
	Covered, Missed []models.Move
}

// Count is the number of tests with a verdict.
func (r *Report) Count(verdict Verdict) int {
	n := 0
	for i := range r.Results {
		if r.Results[i].Verdict == verdict {
			n++
		}
	}
	return n
}

// Err describes each test that did not pass, inconclusive ones included. It is
// nil if all did, so that a Go test can end with a check of it.
func (r *Report) Err() error {
	var problems []error
	for _, result := range r.Results {
		if result.Verdict != Pass {
			problems = append(problems, fmt.Errorf("test %d: %s: %s\n%s", result.Test, result.Verdict, result.Reason, result.evidence()))
		}
	}
	return errors.Join(problems...)
}

func (r *Result) evidence() string {
	text := "observed: " + r.Observed.String()
	if r.Stderr != "" {
		text += "\nstderr:\n" + r.Stderr
	}
	return text
}
