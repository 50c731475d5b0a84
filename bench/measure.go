package bench

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/keyhole/keyhole/internal/tether"
)

// patience is how long after its time limit a process is killed.
const patience = 3 * time.Second

// statusRefused is keyhole's exit status for input that it does not take.
const statusRefused = 2

// measure runs one process and fills in the record. An error means that there is
// nothing to record.
func (r *Record) measure(ctx context.Context, program, folder string, args []string) error {
	limit := time.Duration(r.Limits.Seconds * float64(time.Second))
	patient, cancel := context.WithTimeout(ctx, limit+patience)
	defer cancel()
	flags := []string{"--json", "--timeout=" + limit.String(), fmt.Sprintf("--max-memory=%.0fMB", r.Limits.Megabytes)}
	cmd := tether.Command(patient, program, slices.Concat(flags, args)...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, &stdout, &stderr
	forgetOwnPeak()
	start := time.Now()
	err := cmd.Run()
	r.Started, r.Seconds = start.UTC().Truncate(time.Second), time.Since(start).Seconds()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if cmd.ProcessState == nil {
		return err
	}
	var a answer
	unreadable := json.Unmarshal(stdout.Bytes(), &a)
	if a.Stopped == "interrupted" {
		return errors.New("a measurement was interrupted: run the same command again to resume")
	}
	r.CPUSeconds = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	r.PeakBytes = peakBytes(cmd.ProcessState, int64(a.Stats["peak_bytes"]))
	r.Verdict, r.Stats, r.CompileSeconds, r.SearchSeconds = a.Verdict, a.Stats, a.CompileSeconds, a.SearchSeconds
	switch {
	case unreadable != nil && patient.Err() == nil:
		r.Outcome, r.Message = Failed, complaint(stderr.String(), cmd.ProcessState.String())
		// An engine that refuses an instance as too large for it names itself.
		if cmd.ProcessState.ExitCode() == statusRefused && strings.Contains(strings.ToLower(r.Message), "the "+string(r.Setup.Engine)+" engine ") {
			r.Outcome = Undecided
		}
	case strings.Contains(a.Stopped, "memory limit"), float64(r.PeakBytes) > r.Limits.Megabytes*1e6:
		r.Outcome = OutOfMemory
	case r.Seconds > r.Limits.Seconds:
		r.Outcome = OutOfTime
	case a.Verdict == "unknown":
		r.Outcome, r.Message = Undecided, a.Stopped
	default:
		r.Outcome, r.Facts = Solved, a.facts(r.Instance.Question)
	}
	return nil
}

// complaint is the first line that is no warning, or else how the process ended.
func complaint(stderr, ending string) string {
	for line := range strings.Lines(stderr) {
		if !strings.HasPrefix(line, "keyhole: warning:") {
			return fmt.Sprintf("%.500s", strings.TrimSpace(strings.TrimPrefix(line, "keyhole: ")))
		}
	}
	return ending
}

// answer has the keys of keyhole's JSON answers that a record draws on.
type answer struct {
	Verdict, Stopped string
	Stats            map[string]float64
	CompileSeconds   float64 `json:"compile_seconds"`
	SearchSeconds    float64 `json:"search_seconds"`

	Transitions                    json.RawMessage
	At                             json.RawMessage
	ExceptionTrace                 json.RawMessage `json:"exception_trace"`
	InputCapacity                  json.RawMessage `json:"input_capacity"`
	OutputCapacity                 json.RawMessage `json:"output_capacity"`
	Front                          json.RawMessage
	Counterexample, Witness, Steps json.RawMessage
	MutantCount                    json.RawMessage `json:"mutant_count"`
	KilledCount                    json.RawMessage `json:"killed_count"`
}

// facts leaves out what engines may differ in: which witness they find, and whether
// they prove for every bound what holds within the given one.
func (a answer) facts(question string) map[string]string {
	facts := map[string]string{"verdict": strings.TrimSuffix(a.Verdict, "-to-bound")}
	note := func(name string, value json.RawMessage) {
		if len(value) > 0 && string(value) != "null" {
			facts[name] = strings.Trim(string(value), `"`)
		}
	}
	switch question {
	case "cover":
		facts["covered_count"], facts["least_k_digest"] = leastBounds(a.Transitions)
	case "trace":
		if a.Verdict != "allowed" {
			note("at", a.At)
		}
		note("exception_trace", a.ExceptionTrace)
	case "capacity":
		note("input_capacity", a.InputCapacity)
		note("output_capacity", a.OutputCapacity)
		if front := frontPairs(a.Front); front != "" {
			facts["front"] = front
		}
	case "conform", "intersect", "distinguish":
		for _, list := range []json.RawMessage{a.Counterexample, a.Witness, a.Steps} {
			var items []json.RawMessage
			if json.Unmarshal(list, &items) == nil && len(items) > 0 {
				facts["witness_length"] = strconv.Itoa(len(items))
			}
		}
	case "mutate":
		note("mutant_count", a.MutantCount)
		note("killed_count", a.KilledCount)
	}
	return facts
}

// leastBounds counts the covered transitions, and digests the least k of each.
func leastBounds(list json.RawMessage) (count, digest string) {
	var transitions []struct {
		Status string
		K      int
	}
	_ = json.Unmarshal(list, &transitions) // an answer without the list covers nothing
	covered, hash := 0, sha256.New()
	for i, t := range transitions {
		if t.Status == "covered" {
			covered++
			fmt.Fprintln(hash, i, t.K)
		}
	}
	return strconv.Itoa(covered), fmt.Sprintf("%.8x", hash.Sum(nil))
}

func frontPairs(list json.RawMessage) string {
	var front []answer
	_ = json.Unmarshal(list, &front) // a suite has no front
	pairs := make([]string, len(front))
	for i, point := range front {
		pairs[i] = fmt.Sprintf("(%s, %s)", point.InputCapacity, bytes.Trim(point.OutputCapacity, `"`))
	}
	return strings.Join(pairs, " ")
}
