package harness_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyhole/keyhole/harness"
	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
)

// patient options leave no verdict to the speed of the machine.
var patient = harness.Options{StartTimeout: time.Minute, ReplyTimeout: time.Minute, QuietAfter: time.Minute}

func needShell(t testing.TB) {
	if _, err := exec.LookPath("sh"); err != nil || runtime.GOOS == "windows" {
		t.Skip("the programs of this test need a POSIX shell")
	}
}

func shell(script string, args ...string) harness.Endpoint {
	return harness.Command("sh", append([]string{"-c", script, "sh"}, args...)...)
}

func TestPrograms(t *testing.T) {
	needShell(t)
	for _, c := range []struct {
		script         string
		verdict        harness.Verdict
		reason, stderr string
	}{
		{"read a; echo x", harness.Pass, "", ""},
		{"printf x", harness.Pass, "", ""},
		{"head -c 3000000 /dev/zero >&2; echo x", harness.Pass, "", ""},
		{"echo why >&2; echo $KEYHOLE_TEST.$KEYHOLE_ATTEMPT", harness.Fail, `"1.1"`, "why\n"},
		{"cat /dev/zero", harness.Fail, "limit of 64 KiB", ""},
		{"echo oops >&2; printf half; exit 3", harness.Error, "exit status 3", "oops\n"},
		{"sleep 600 & kill -KILL $$", harness.Error, "signal: killed", ""},
	} {
		report := testmodel.Must(harness.RunQueue(t.Context(), suiteOf(echo, "?a !x"), shell(c.script), patient))
		if wantResult(t, report, c.verdict, c.reason); !strings.HasPrefix(report.Results[0].Stderr, c.stderr) {
			t.Errorf("%s: stderr is %q", c.script, report.Results[0].Stderr)
		}
	}
}

func TestSystemsThatDoNotComeUp(t *testing.T) {
	needShell(t)
	listener := testmodel.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	// Nothing listens on the port of a client, and nothing else can take it.
	client := testmodel.Must(net.Dial("tcp", listener.Addr().String()))
	defer client.Close()
	suite := suiteOf(echo, "?a !x")
	suite.Tests = slices.Repeat(suite.Tests, 3)
	for reason, system := range map[string]harness.Endpoint{
		"cannot start":   harness.Command(filepath.Join(t.TempDir(), "absent")),
		"hangs":          harness.Command("sleep", "600"),
		"cannot connect": harness.Dial(client.LocalAddr().String()),
	} {
		report := testmodel.Must(harness.RunQueue(t.Context(), suite, system, harness.Options{StartTimeout: 200 * time.Millisecond, ReplyTimeout: 200 * time.Millisecond, Jobs: 1}))
		if wantResult(t, report, harness.Error, reason); report.Count(harness.Error) != 3 || report.Results[2].Attempts != 0 {
			t.Errorf("the other tests should not be tried: %+v", report)
		}
	}
}

func TestServer(t *testing.T) {
	listener := testmodel.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_, _ = io.CopyN(conn, conn, 2) // the test fails if this does
			conn.Close()
		}
	}()
	tests := []models.SequenceTest{{Steps: []models.Step{{Input: "a", Output: "a"}}}, {Steps: []models.Step{{Input: "b", Output: "c"}}}}
	report := testmodel.Must(harness.RunSequences(t.Context(), tests, harness.Dial(listener.Addr().String()), patient))
	if report.Results[0].Verdict != harness.Pass || report.Results[1].Verdict != harness.Fail {
		t.Errorf("%+v", report)
	}
}

func TestReset(t *testing.T) {
	needShell(t)
	state, options := filepath.Join(t.TempDir(), "state"), patient
	suite := suiteOf(echo, "?a !x")
	suite.Tests = slices.Repeat(suite.Tests, 3)
	options.Reset = []string{"sh", "-c", `echo x > "$0"`, state}
	if err := testmodel.Must(harness.RunQueue(t.Context(), suite, shell(`cat "$1"; rm "$1"`, state), options)).Err(); err != nil {
		t.Error(err)
	}
	options.Reset = []string{"false"}
	wantResult(t, testmodel.Must(harness.RunQueue(t.Context(), suite, shell("echo x"), options)), harness.Error, "reset: the program ended with exit status 1")
}

// A grandchild that ignores SIGTERM holds a named pipe, which ends only when it has died.
func TestGrandchildrenAreStopped(t *testing.T) {
	needShell(t)
	for _, c := range []struct {
		launcher, then string
		stop           bool
	}{{"", "echo wrong; wait", false}, {"", "echo x", false}, {"", "exit 1", false}, {"", "wait", true}, {"setsid", "wait", true}} {
		if _, err := os.Stat(fmt.Sprintf("/proc/self/task/%d/children", os.Getpid())); err != nil && c.launcher != "" {
			continue // only Linux lists descendants
		}
		held := filepath.Join(t.TempDir(), "held")
		testmodel.Must(0, exec.Command("mkfifo", held).Run())
		ctx, stop := context.WithCancel(t.Context())
		released := make(chan error)
		go func() {
			pipe := testmodel.Must(os.Open(held))
			defer pipe.Close()
			if _, err := pipe.Read(make([]byte, 1)); err == nil && c.stop {
				stop()
			}
			_, err := io.ReadAll(pipe)
			released <- err
		}()
		script := fmt.Sprintf(`trap '' TERM; exec 3>"$1"; %s sh -c 'echo >&3; exec sleep 600' >/dev/null & %s`, c.launcher, c.then)
		if _, err := harness.RunQueue(ctx, suiteOf(echo, "?a !x"), shell(script, held), patient); err != nil {
			t.Fatal(err)
		}
		select {
		case err := <-released:
			testmodel.Must(0, err)
		case <-time.After(time.Minute):
			t.Errorf("a process outlived %s", script)
		}
		stop()
	}
}
