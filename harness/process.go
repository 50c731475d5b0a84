package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The variables that tell a program which attempt it serves.
const (
	TestVariable    = "KEYHOLE_TEST"
	AttemptVariable = "KEYHOLE_ATTEMPT"
)

// After a test a program has exitGrace to notice the end of its input, and then
// termGrace to heed a request to stop. Its stderr is read for drainGrace more.
const (
	exitGrace  = 50 * time.Millisecond
	termGrace  = 200 * time.Millisecond
	drainGrace = 200 * time.Millisecond
)

// Command starts a program for each attempt, and talks to it on its stdin and
// stdout. Afterwards the program is stopped, with every process that it started.
func Command(name string, args ...string) Endpoint {
	return func(_ context.Context, attempt Attempt) (io.ReadWriteCloser, error) {
		p, err := startProcess(name, args, attempt)
		if err != nil {
			return nil, err
		}
		return p, nil
	}
}

// process is a running program. Its pipes are made here and not by os/exec, which
// would close them when the program exits and so lose its last message.
type process struct {
	cmd                   *exec.Cmd
	family                family
	stdin, stdout, stderr pipe
	tail                  tail
	drained, exited       chan struct{}
	exit                  error // set before exited is closed
}

type pipe struct{ r, w *os.File }

func startProcess(name string, args []string, attempt Attempt) (*process, error) {
	p := &process{cmd: exec.Command(name, args...), drained: make(chan struct{}), exited: make(chan struct{})}
	var err error
	for _, each := range []*pipe{&p.stdin, &p.stdout, &p.stderr} {
		if each.r, each.w, err = os.Pipe(); err != nil {
			p.closePipes()
			return nil, fmt.Errorf("cannot start %s: %w", name, err)
		}
	}
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = p.stdin.r, p.stdout.w, p.stderr.w
	p.cmd.Env = append(os.Environ(), TestVariable+"="+strconv.Itoa(attempt.Test), AttemptVariable+"="+strconv.Itoa(attempt.Number))
	started := make(chan error)
	go p.live(started)
	if err := <-started; err != nil {
		p.closePipes()
		if cause := errors.Unwrap(err); cause != nil {
			err = cause // the wrapping repeats the name
		}
		return nil, fmt.Errorf("cannot start %s: %w", name, err)
	}
	// The read end of stdin stays open, to tell whether the program has emptied it.
	p.stdout.w.Close()
	p.stderr.w.Close()
	go func() {
		defer close(p.drained)
		_, _ = io.Copy(&p.tail, p.stderr.r) // it ends when the pipe does
	}()
	return p, nil
}

// live starts the program and waits for it on one thread, since Linux kills it
// when the thread that started it ends.
func (p *process) live(started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := p.family.start(p.cmd)
	if started <- err; err != nil {
		return
	}
	if err := p.cmd.Wait(); err != nil {
		p.exit = fmt.Errorf("the program ended with %w", err)
		// Its children may hold stdout open, which would pass a crash off as silence.
		p.family.kill()
	}
	close(p.exited)
}

func (p *process) Write(b []byte) (int, error) { return p.stdin.w.Write(b) }

func (p *process) Read(b []byte) (int, error) {
	n, err := p.stdout.r.Read(b)
	if err != nil {
		if <-p.exited; p.exit != nil {
			err = p.exit
		}
	}
	return n, err
}

// Close asks the program to stop, ever less politely.
func (p *process) Close() error {
	p.family.survey()
	p.stdin.w.Close()
	if !closedWithin(p.exited, exitGrace) {
		p.family.terminate()
		closedWithin(p.exited, termGrace)
	}
	p.family.kill()
	<-p.exited
	p.family.release()
	closedWithin(p.drained, drainGrace)
	p.closePipes()
	return nil
}

// abort kills the program and its children without waiting. Close must follow.
func (p *process) abort() {
	p.family.survey()
	p.family.kill()
}

func (p *process) closePipes() {
	for _, each := range []pipe{p.stdin, p.stdout, p.stderr} {
		each.r.Close()
		each.w.Close()
	}
}

// tail keeps the last bytes written to it.
type tail struct {
	mutex sync.Mutex
	bytes []byte
}

func (t *tail) Write(b []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.bytes = append(t.bytes, b...)
	if extra := len(t.bytes) - maxStderrBytes; extra > 0 {
		t.bytes = t.bytes[:copy(t.bytes, t.bytes[extra:])]
	}
	return len(b), nil
}

func (t *tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return strings.ToValidUTF8(string(t.bytes), "\uFFFD")
}
