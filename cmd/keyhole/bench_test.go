package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/keyhole/keyhole/bench"
	"github.com/keyhole/keyhole/bench/family"
)

func mustRun(t *testing.T, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "keyhole", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("keyhole %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// factsIn fails if the files hold a measurement twice.
func factsIn(t *testing.T, paths ...string) map[string]map[string]string {
	t.Helper()
	facts := map[string]map[string]string{}
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		records, _, err := bench.ReadRecords(bytes.NewReader(text), path)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range records {
			key := fmt.Sprint(r.Instance.Key(), r.Setup, r.Repeat)
			if facts[key] != nil || r.Outcome != bench.Solved {
				t.Errorf("%s: measured twice, or not solved: %+v", path, r)
			}
			facts[key] = r.Facts
		}
	}
	return facts
}

func TestKilledShardResumes(t *testing.T) {
	file := func(name string) string { return filepath.Join(t.TempDir(), name) }
	manifest, whole, first, second := file("plan.json"), file("whole"), file("first"), file("second")
	plan := `{"format": 1, "repeats": 2, "experiments": [{"family": "branch", "sizes": [2, 3, 4]}, {"family": "echo", "sizes": [2, 3]}]}`
	if err := os.WriteFile(manifest, []byte(plan), 0o666); err != nil {
		t.Fatal(err)
	}
	mustRun(t, "bench", "run", manifest, "-o", whole)
	mustRun(t, "bench", "run", manifest, "-o", second, "--shard", "2/2")

	victim := exec.Command("keyhole", "bench", "run", manifest, "-o", first, "--shard", "1/2")
	victim.Env = append(os.Environ(), "TMPDIR="+t.TempDir())
	if err := victim.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "a first result", func() bool { return len(factsIn(t, first)) > 0 })
	_ = victim.Process.Kill()
	_ = victim.Wait()
	kept := len(factsIn(t, first))
	if output := mustRun(t, "bench", "run", manifest, "-o", first, "--shard", "1/2"); !strings.Contains(output, fmt.Sprintf(" %d of them from", kept)) {
		t.Errorf("with %d results kept:\n%s", kept, output)
	}
	if got, want := factsIn(t, first, second), factsIn(t, whole); len(want) != 30 || !reflect.DeepEqual(got, want) {
		t.Errorf("the shards give\n%v\nand the whole run\n%v", got, want)
	}
}

// descendants lists the processes below one, each before its own.
func descendants(pid string) (pids []string) {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for _, child := range strings.Fields(string(children)) {
			pids = append(append(pids, child), descendants(child)...)
		}
	}
	return pids
}

func TestNoChildOutlivesAKilledRun(t *testing.T) {
	if _, err := os.Stat(fmt.Sprintf("/proc/self/task/%d/children", os.Getpid())); err != nil {
		t.Skipf("%s does not list a process's children", runtime.GOOS)
	}
	run := exec.Command("keyhole", "bench", "run", "-", "-o", filepath.Join(t.TempDir(), "results"))
	run.Env = append(os.Environ(), "TMPDIR="+t.TempDir())
	run.Stdin = strings.NewReader(`{"format": 1, "time_limit_seconds": 600, "experiments": [
		{"family": "racecol", "sizes": [100], "engines": ["sat"], "solvers": ["gophersat"]}]}`)
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	defer run.Process.Kill() //nolint:errcheck // it is killed below, unless the test fails first
	var pids []string
	eventually(t, "a measurement and its solver", func() bool {
		pids = descendants(fmt.Sprint(run.Process.Pid))
		return len(pids) == 2
	})
	_ = run.Process.Kill()
	_ = run.Wait()
	for _, pid := range pids {
		eventually(t, "the end of process "+pid, func() bool {
			status, err := os.ReadFile("/proc/" + pid + "/status")
			return err != nil || bytes.Contains(status, []byte("(zombie)"))
		})
	}
}

// exportingFamilies has a small instance of each question that has a SAT engine.
var exportingFamilies = map[string]int{
	"branch": 4, "race": 8, "col": 6, "echo-front": 3, "branch-suite": 3,
	"conform-col": 8, "post": 1, "net-timed": 3, "domain-masked": 5, "paired-gates": 3,
}

func TestCaDiCaLAgreesWithExportedQueries(t *testing.T) {
	if _, err := exec.LookPath("cadical"); err != nil {
		t.Skip("the program cadical is not installed")
	}
	results := map[string]int{}
	for name, size := range exportingFamilies {
		f, err := family.Find(name)
		if err != nil {
			t.Fatal(err)
		}
		instance, _ := f.Generate(size, 1)
		ask := exec.Command("keyhole", append(instance.Args, "--engine", "sat", "--dimacs", "queries", "--fail-on", "unknown")...)
		ask.Dir = t.TempDir()
		if err := errors.Join(instance.Save(ask.Dir), ask.Run()); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		queries, _ := filepath.Glob(filepath.Join(ask.Dir, "queries", "*.cnf"))
		if len(queries) == 0 {
			t.Errorf("%s exported no query", name)
		}
		for _, query := range queries {
			solve := exec.Command("cadical", "-q", "-n", "--strict", query)
			_ = solve.Run() // the status is the answer
			want := map[int]string{10: "SAT", 20: "UNSAT"}[solve.ProcessState.ExitCode()]
			if text, _ := os.ReadFile(query); !bytes.HasPrefix(text, []byte("c result: "+want+"\n")) {
				t.Errorf("%s, %s: cadical says %q (%v) of %.20q", name, filepath.Base(query), want, solve.ProcessState, text)
			}
			results[want]++
		}
	}
	t.Log(results)
	if results["SAT"] == 0 || results["UNSAT"] == 0 {
		t.Errorf("both answers should occur: %v", results)
	}
}
