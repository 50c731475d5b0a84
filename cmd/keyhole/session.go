package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/internal/atomicfile"
	"github.com/keyhole/keyhole/solver"
)

type exitStatus int

const (
	statusAnswered exitStatus = iota
	statusViolation
	statusBadInput
	statusUndecided
	statusInternal
)

// grace is how long a stopped command has to begin printing what it has settled.
const grace = 700 * time.Millisecond

// session is one invocation of keyhole: its flags, its limits and its answer.
type session struct {
	// ctx ends at a limit or an interrupt; its cause says which.
	ctx      context.Context
	stop     context.CancelCauseFunc
	flags    commonFlags
	started  time.Time
	progress progressBar
	solving  atomic.Bool // a solver may be using memory outside Go's heap
	// ended takes the command's error, or the cause if the session gives up on it.
	ended chan error

	mutex    sync.Mutex // guards the fields below, and is held while the answer is printed
	command  string
	warnings []string
	answered bool
	status   exitStatus
}

func newSession() *session {
	s := &session{started: time.Now(), warnings: []string{}, ended: make(chan error, 3)}
	s.ctx, s.stop = context.WithCancelCause(context.Background())
	return s
}

// begin applies the common flags, once they are parsed.
func (s *session) begin(cmd *cobra.Command) error {
	if err := cmp.Or(s.flags.check(), checkFailOn(cmd, s.flags.failOn)); err != nil {
		return err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.command = strings.TrimPrefix(cmd.CommandPath(), "keyhole ")
	if s.flags.jobs > 0 {
		runtime.GOMAXPROCS(min(s.flags.jobs, runtime.NumCPU()))
	}
	if limit := s.flags.timeout; limit > 0 {
		time.AfterFunc(limit, func() { s.stop(fmt.Errorf("the time limit of %v was reached", limit)) })
	}
	go s.watchMemory()
	return checkOutputs(cmd)
}

// execute runs the command. One that does not heed a limit within the grace
// period is left behind and reported undecided.
func (s *session) execute(root *cobra.Command) exitStatus {
	s.heedSignals()
	go func() { s.ended <- guarded(root.Execute) }()
	context.AfterFunc(s.ctx, func() {
		time.Sleep(grace)
		s.giveUp()
	})
	defer atomicfile.Abandon()
	return s.conclude(<-s.ended)
}

// guarded turns a panic into an internal error.
func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v\n%s", solver.ErrInternal, cause, debug.Stack())
		}
	}()
	return work()
}

// unlessStopped waits for work that takes no context, such as reading a file or a
// pipe, and leaves it behind if the context ends first.
func unlessStopped[T any](ctx context.Context, work func() (*T, error)) (*T, error) {
	var result *T
	done := make(chan error, 1)
	go func() {
		done <- guarded(func() (err error) {
			result, err = work()
			return err
		})
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// giveUp ends a stopped session without waiting for its command.
func (s *session) giveUp() { s.ended <- context.Cause(s.ctx) }

// heedSignals stops the session at an interrupt. A second one ends the process at
// once, even if the answer is stuck in a pipe.
func (s *session) heedSignals() {
	interrupts := make(chan os.Signal, 2)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(interrupts, syscall.SIGHUP)
	}
	go func() {
		<-interrupts
		s.stop(errors.New("interrupted"))
		first := time.Now()
		for range interrupts {
			// timeout(1) sends one signal twice: to the process, and to its group.
			if time.Since(first) > 100*time.Millisecond {
				atomicfile.Abandon()
				os.Exit(int(statusUndecided))
			}
		}
	}()
}

func (s *session) conclude(err error) exitStatus {
	if err != nil && s.ctx.Err() != nil && (errors.Is(err, context.Cause(s.ctx)) || errors.Is(err, context.Canceled)) {
		err = s.answerUnknown(solver.Stats{})
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err == nil {
		return s.status
	}
	s.progress.clear()
	if !errors.Is(err, atomicfile.ErrClosedPipe) {
		fmt.Fprintf(os.Stderr, "keyhole: %v\n", err)
	}
	if errors.Is(err, solver.ErrInternal) {
		return statusInternal
	}
	return statusBadInput
}

// stopReason says why an answer is unknown.
func (s *session) stopReason() string {
	if cause := context.Cause(s.ctx); cause != nil {
		return cause.Error()
	}
	return "a limit was reached"
}

// warn prints a warning now, and keeps it for the JSON answer.
func (s *session) warn(format string, args ...any) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	warning := fmt.Sprintf(format, args...)
	s.warnings = append(s.warnings, warning)
	s.progress.clear()
	fmt.Fprintf(os.Stderr, "keyhole: warning: %s\n", warning)
}
