package main

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"keyhole": main})
}

// TestScripts runs the command line as a user would. A script finds the bundled
// examples under $EXAMPLES, and "status N ARGS..." runs keyhole and wants that status.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": wantStatus},
	})
}

func wantStatus(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := script.Exec("keyhole", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		script.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, want %s", status, args[0])
	}
}
