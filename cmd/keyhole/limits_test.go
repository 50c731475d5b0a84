//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// endless has questions that no machine could finish in the time of a test. An
// operand "-" never ends, and is where a command with no
// search spends its time.
var endless = []struct {
	args    string
	engines bool // it is asked of each engine and back end
	grows   bool // its memory has no bound
}{
	{args: "cover col/spec.dot -k 301 -o kept.json", engines: true, grows: true},
	{args: "capacity col/spec.dot -k 301", engines: true},
	{args: "trace crowd/spec.dot --log -"},
	{args: "conform post/model.dot post/model.dot --relation async --max-actions 10000000 --bounded-only --engine sat -o kept.json"},
	{args: "intersect post/model.dot post/property.dot --delay-property --max-actions 10000000", engines: true, grows: true},
	{args: "testability paired-gates/spec.dot --env paired-gates/env.dot -o kept.json", engines: true},
	{args: "refusals crowd/spec.dot -o kept.json", grows: true},
	{args: "compose net-wide/m[0-9]*.dot --max-transitions 1000000000 -o kept.json", grows: true},
	{args: "distinguish net-wide/m0.dot --mutant net-wide/m0.dot -k 10000000 --bounded-only --engine sat -o kept.json"},
	{args: "mutate net-wide/m[0-9]*.dot --component m20 -o kept.json"},
	{args: "suite net-wide/m[0-9]*.dot -o kept.json", grows: true},
	{args: "interop interaction-fans/composite.dot --max-tests 100000000000 --max-symbols 1000000000000 -o kept.json"},
	{args: "simulate - --steps i"},
	{args: "info -"},
	{args: "convert - -o kept.dot"},
	{args: "draw - -o kept.svg"},
	{args: "run suite.json --junit kept.json --start-timeout 1h --reply-timeout 1h -- sleep 3600"},
}

// limitsLab is a folder with the inputs of the endless questions.
type limitsLab string

func newLimitsLab(t *testing.T) limitsLab {
	lab := limitsLab(t.TempDir())
	sizes := map[string]int{"col": 300, "crowd": 3000, "post": 5, "paired-gates": 32, "net-wide": 40, "interaction-fans": 10}
	for family, size := range sizes {
		if out, err := exec.Command("keyhole", "generate", family, "-n", fmt.Sprint(size), "-o", filepath.Join(string(lab), family)).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	suite := `{"format":1,"kind":"sequence","tests":[{"steps":[{"input":"a","output":"x"}]}]}`
	if err := os.WriteFile(filepath.Join(string(lab), "suite.json"), []byte(suite), 0o666); err != nil {
		t.Fatal(err)
	}
	return lab
}

// command runs in the lab with an input that never ends. Files called kept.* are
// put in a folder of their own, which must be as it was when the test is over.
func (lab limitsLab) command(t *testing.T, flags, args string) (cmd *exec.Cmd, stdout, stderr *bytes.Buffer) {
	folder, words := t.TempDir(), strings.Fields(flags)
	var kept []string
	for word := range strings.FieldsSeq(args) {
		switch {
		case strings.HasPrefix(word, "kept."):
			kept, words = append(kept, filepath.Join(folder, word)), append(words, filepath.Join(folder, word))
			if err := os.WriteFile(kept[0], []byte("as it was"), 0o666); err != nil {
				t.Fatal(err)
			}
		case strings.Contains(word, "*"):
			matches, _ := filepath.Glob(filepath.Join(string(lab), word))
			words = append(words, matches...)
		default:
			words = append(words, word)
		}
	}
	t.Cleanup(func() {
		if left, _ := filepath.Glob(filepath.Join(folder, "*")); !slices.Equal(left, kept) {
			t.Errorf("the folder of the output holds %v", left)
		}
		for _, path := range kept {
			// A stopped mutate or run writes what it has settled, which must then be whole.
			text, _ := os.ReadFile(path)
			if string(text) != "as it was" && !json.Valid(text) && !bytes.HasSuffix(bytes.TrimSpace(text), []byte("</testsuite>")) {
				t.Errorf("the output is half written: %.200s", text)
			}
		}
	})
	// Only a hang meets this deadline.
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	cmd, stdout, stderr = exec.CommandContext(ctx, "keyhole", words...), new(bytes.Buffer), new(bytes.Buffer)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = string(lab), stdout, stderr, time.Minute
	if _, err := cmd.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	return cmd, stdout, stderr
}

func wantStopped(t *testing.T, cmd *exec.Cmd, stdout, stderr *bytes.Buffer, reason string) {
	t.Helper()
	var answer struct{ Verdict, Stopped string }
	err := json.Unmarshal(stdout.Bytes(), &answer)
	if cmd.ProcessState.ExitCode() != int(statusUndecided) || err != nil || answer.Verdict != verdictUnknown || !strings.Contains(answer.Stopped, reason) {
		t.Errorf("%v, with the answer %.300s\n%s", cmd.ProcessState, stdout, stderr)
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	lab := newLimitsLab(t)
	stops := func(flags, args, reason string) {
		t.Run(strings.Fields(args)[0]+" "+flags, func(t *testing.T) {
			t.Parallel()
			cmd, stdout, stderr := lab.command(t, "--json "+flags, args)
			_ = cmd.Run() // the status is checked below
			wantStopped(t, cmd, stdout, stderr, reason)
		})
	}
	asked := []string{"bench", "completion", "examples", "generate", "help", "play", serveGophersat}
	for _, question := range endless {
		asked = append(asked, strings.Fields(question.args)[0])
		stops("--timeout 200ms", question.args, "time limit")
		if question.engines {
			for _, engine := range []string{"explicit", "sat", "sat --solver gophersat"} {
				stops("--timeout 200ms --engine "+engine, question.args, "time limit")
			}
		}
		if question.grows {
			stops("--max-memory 30MB", question.args, "memory limit")
		}
	}
	for _, cmd := range rootCommand(newSession()).Commands() {
		if !slices.Contains(asked, cmd.Name()) {
			t.Errorf("no endless question holds %s to the limits", cmd.Name())
		}
	}

	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			pipe := filepath.Join(t.TempDir(), "spec.dot")
			if err := syscall.Mkfifo(pipe, 0o666); err != nil {
				t.Skip(err)
			}
			cmd, stdout, stderr := lab.command(t, "--json", "cover "+pipe+" -k 301 -o kept.json")
			spec, _ := os.ReadFile(filepath.Join(string(lab), "col", "spec.dot"))
			// Once keyhole has read from the pipe, it is listening for signals.
			if err := errors.Join(cmd.Start(), os.WriteFile(pipe, spec, 0), cmd.Process.Signal(signal)); err != nil {
				t.Fatal(err)
			}
			_ = cmd.Wait() // the status is checked below
			wantStopped(t, cmd, stdout, stderr, "interrupted")
		})
	}

	// The question has no end, so each of these is found before the search.
	refusals := map[string]string{
		"-o missing/suite.json": "no such file", "-o col": "is a directory", "-o col/../col/spec.dot": "also an input",
		"-o same --report same": "two flags", "--svg suite.json/chart.svg": "not a directory",
	}
	if _, err := os.Stat("/dev/full"); err == nil {
		refusals["-o /dev/full"] = "no space left"
	}
	for flags, cause := range refusals {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			cmd, stdout, stderr := lab.command(t, "", "cover col/spec.dot -k 301 "+flags)
			_ = cmd.Run() // the status is checked below
			if message := stderr.String(); cmd.ProcessState.ExitCode() != int(statusBadInput) || stdout.Len() > 0 || strings.Count(message, "\n") != 1 || !strings.Contains(message, cause) {
				t.Errorf("%v: %s%s", cmd.ProcessState, stdout, message)
			}
		})
	}

	t.Run("live log", func(t *testing.T) {
		t.Parallel()
		spec, _ := filepath.Abs("../../examples/upload.dot")
		cmd, stdout, stderr := lab.command(t, "--json", "trace "+spec+" --log -")
		cmd.Stdin = nil
		log, _ := cmd.StdinPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// No buffer holds all the comments, so the first line has been judged once they are written.
		_, err := fmt.Fprint(log, "!ready\n", strings.Repeat("# comment\n", 1<<19))
		if err := errors.Join(err, cmd.Process.Signal(os.Interrupt)); err != nil {
			t.Fatal(err)
		}
		_ = cmd.Wait() // the status is checked below
		wantStopped(t, cmd, stdout, stderr, "interrupted")
		if !strings.Contains(stdout.String(), `"forbidden_count":1`) {
			t.Errorf("what was settled is lost: %s", stdout)
		}
	})

	t.Run("play", func(t *testing.T) {
		t.Parallel()
		cmd, stdout, stderr := lab.command(t, "--timeout 200ms", "play net-wide/m0.dot")
		if _ = cmd.Run(); cmd.ProcessState.ExitCode() != int(statusUndecided) || stdout.Len() > 0 {
			t.Errorf("%v: %s%s", cmd.ProcessState, stdout, stderr)
		}
	})

	t.Run("closed pipe", func(t *testing.T) {
		t.Parallel()
		reader, writer, err := os.Pipe()
		if err != nil || reader.Close() != nil {
			t.Fatal(err)
		}
		defer writer.Close()
		cmd, _, stderr := lab.command(t, "", "info col/spec.dot")
		if cmd.Stdout = writer; cmd.Run() == nil || stderr.Len() > 0 {
			t.Errorf("%v: %s", cmd.ProcessState, stderr)
		}
	})
}
