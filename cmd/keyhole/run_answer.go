package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/keyhole/keyhole/harness"
	"github.com/keyhole/keyhole/internal/atomicfile"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver"
)

type runAnswer struct {
	envelope
	Tests        int           `json:"test_count"`
	Passed       int           `json:"pass_count"`
	Failed       int           `json:"fail_count"`
	Inconclusive int           `json:"inconclusive_count"`
	Errors       int           `json:"error_count"`
	Unknown      int           `json:"unknown_count"`
	Results      []runResult   `json:"results"`
	Covered      []models.Move `json:"covered,omitzero"`
	Missed       []models.Move `json:"missed,omitzero"`
}

type runResult struct {
	harness.Result
	Log string `json:"log,omitempty"`
}

func (s *session) answerRun(path string, suite *format.Suite, report *harness.Report, f *runFlags) error {
	body := runAnswer{
		envelope: verdictOf(report.Verdict, solver.Stats{}), Tests: len(report.Results),
		Passed: report.Count(harness.Pass), Failed: report.Count(harness.Fail), Inconclusive: report.Count(harness.Inconclusive),
		Errors: report.Count(harness.Error), Unknown: report.Count(harness.Unknown),
	}
	if suite.Queue != nil {
		body.Covered, body.Missed = append([]models.Move{}, report.Covered...), append([]models.Move{}, report.Missed...)
	}
	for _, result := range report.Results {
		entry := runResult{Result: result}
		if f.logs != "" && (result.Verdict == harness.Fail || result.Verdict == harness.Error && result.Attempts > 0) {
			entry.Log = filepath.Join(f.logs, fmt.Sprintf("test-%d.log", result.Test))
			if err := atomicfile.Write(entry.Log, result.WriteLog); err != nil {
				return err
			}
		}
		body.Results = append(body.Results, entry)
	}
	if f.junit != "" {
		if err := atomicfile.Write(f.junit, func(w io.Writer) error { return report.WriteJUnit(w, filepath.Base(path)) }); err != nil {
			return err
		}
	}
	if body.Inconclusive == body.Tests {
		s.warn("no test exercised its target, so this pass shows little")
	}
	err := s.answer(&body, func(p *printer) { p.run(&body, f) })
	if body.Inconclusive > 0 && slices.Contains(s.flags.failOn, string(harness.Inconclusive)) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.status = statusViolation
	}
	return err
}
