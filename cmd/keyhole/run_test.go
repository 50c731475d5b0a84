package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"
)

// A grandchild that ignores every polite signal holds a named pipe, which ends only when it has died.
func TestSignalsStopTheChildrenOfRun(t *testing.T) {
	if _, err := exec.LookPath("mkfifo"); err != nil || runtime.GOOS == "windows" {
		t.Skip("this test needs named pipes and signals")
	}
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		held := filepath.Join(t.TempDir(), "held")
		if err := exec.Command("mkfifo", held).Run(); err != nil {
			t.Fatal(err)
		}
		var out bytes.Buffer
		run := exec.CommandContext(t.Context(), "keyhole", "run", "-", "--start-timeout", "10m", "--", "sh", "-c", `trap '' INT TERM; sleep 600 >"$0" & wait`, held)
		run.Stdin, run.Stdout = bytes.NewReader([]byte(`{"format":1,"kind":"sequence","tests":[{"steps":[{"input":"a","output":"x"}]}]}`)), &out
		if err := run.Start(); err != nil {
			t.Fatal(err)
		}
		pipe, err := os.Open(held) // returns once the grandchild has the other end
		if err != nil {
			t.Fatal(err)
		}
		if err := run.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		timer := time.AfterFunc(time.Minute, func() { pipe.Close() })
		if _, err := io.ReadAll(pipe); err != nil {
			t.Errorf("a process outlived %v", signal)
		}
		timer.Reset(0)
		if err := run.Wait(); run.ProcessState.ExitCode() != int(statusUndecided) {
			t.Errorf("after %v: %v\n%s", signal, err, &out)
		}
	}
}
