package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/keyhole/keyhole/solver"
)

const (
	answerFormat   = 1
	verdictUnknown = "unknown"
)

// violations exit with 1, unless --fail-on names others.
var violations = []string{"forbidden", "fails", "found", "livelock", "distinguishable", "incomplete", "fail", "error"}

// envelope holds the keys of every JSON answer. Each command's answer embeds it.
type envelope struct {
	Format   int           `json:"format"`
	Version  string        `json:"version"`
	Command  string        `json:"command"`
	Warnings []string      `json:"warnings"`
	Verdict  string        `json:"verdict,omitempty"`
	Stopped  string        `json:"stopped,omitempty"` // why the verdict is unknown
	Engine   solver.Engine `json:"engine,omitempty"`
	Stats    *statsJSON    `json:"stats,omitempty"`
}

type statsJSON struct {
	Seconds       float64 `json:"seconds"`
	EncodeSeconds float64 `json:"encode_seconds,omitempty"`
	SolveSeconds  float64 `json:"solve_seconds,omitempty"`
	PeakBytes     uint64  `json:"peak_bytes"`
	Variables     int     `json:"variable_count,omitempty"`
	Clauses       int     `json:"clause_count,omitempty"`
	Solves        int     `json:"solve_count,omitempty"`
	Nodes         int     `json:"node_count,omitempty"`
}

// verdictOf starts the answer to a question. One that names no engine is explicit.
func verdictOf[V ~string](verdict V, stats solver.Stats) envelope {
	return envelope{Verdict: string(verdict), Engine: stats.Engine, Stats: &statsJSON{
		EncodeSeconds: stats.EncodeTime.Seconds(), SolveSeconds: stats.SolveTime.Seconds(),
		Variables: stats.Variables, Clauses: stats.Clauses, Solves: stats.Solves, Nodes: stats.Nodes,
	}}
}

type enveloped interface{ head() *envelope }

func (e *envelope) head() *envelope { return e }

// answer prints the one answer of this session, as JSON or through text, and
// settles the exit status. The answer is composed in memory first, so that a limit
// can still replace one that turns out to be huge. Text must not call s.warn.
func (s *session) answer(body enveloped, text func(*printer)) error {
	if warning, err := s.saveChart(text); err != nil {
		return err
	} else if warning != "" {
		s.warn("%s", warning)
	}
	status := s.seal(body.head())
	var composed bytes.Buffer
	if s.flags.json {
		encoder := json.NewEncoder(&composed)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(body); err != nil {
			return fmt.Errorf("cannot write the answer: %w", err)
		}
	} else {
		out := &printer{Writer: bufio.NewWriter(&composed)}
		text(out)
		_ = out.Flush() // a buffer takes everything
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.answered {
		return nil
	}
	s.answered, s.status = true, status
	s.progress.clear()
	if _, err := composed.WriteTo(os.Stdout); err != nil {
		return fmt.Errorf("cannot write the answer: %w", cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

// withoutAnswer runs a command that has stdout to itself. Only the status tells of a stop.
func (s *session) withoutAnswer(command func() error) error {
	settle := func(status exitStatus) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.answered, s.status = true, status
	}
	settle(statusUndecided)
	err := command()
	if s.ctx.Err() == nil {
		settle(statusAnswered)
	}
	return err
}

// answerUnknown is the answer of a question that was stopped with nothing settled.
func (s *session) answerUnknown(stats solver.Stats) error {
	body := verdictOf(verdictUnknown, stats)
	return s.answer(&body, func(p *printer) { p.line("Unknown: %s.", body.Stopped) })
}

// seal fills in what every answer has, and gives the exit status that it calls for.
func (s *session) seal(e *envelope) (status exitStatus) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	e.Format, e.Version, e.Command, e.Warnings = answerFormat, version(), s.command, s.warnings
	if e.Verdict == "" {
		return statusAnswered
	}
	if e.Engine == "" {
		e.Engine = solver.Explicit
	}
	if e.Stats == nil {
		e.Stats = &statsJSON{}
	}
	e.Stats.Seconds = time.Since(s.started).Seconds()
	e.Stats.PeakBytes = peakBytes()
	failing := violations
	if s.flags.failOn != nil {
		failing = s.flags.failOn
	}
	if e.Verdict == verdictUnknown {
		e.Stopped, status = s.stopReason(), statusUndecided
	}
	if slices.Contains(failing, e.Verdict) {
		status = statusViolation
	}
	return status
}
