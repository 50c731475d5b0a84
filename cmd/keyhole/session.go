package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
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

	mutex    sync.Mutex // guards the fields below, and is held while the answer is printed
	command  string
	warnings []string
	answered bool
	status   exitStatus
}

func newSession() *session {
	s := &session{started: time.Now(), warnings: []string{}}
	s.ctx, s.stop = context.WithCancelCause(context.Background())
	return s
}

// begin applies the common flags, once they are parsed.
func (s *session) begin(cmd *cobra.Command) error {
	if err := s.flags.check(); err != nil {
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
	if s.flags.maxMemory > 0 {
		go s.watchMemory()
	}
	return nil
}

// execute runs the command. One that does not heed a limit within the grace
// period, as inside a library's parser, is left behind and reported undecided.
func (s *session) execute(root *cobra.Command) exitStatus {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-interrupts
		signal.Stop(interrupts) // a second interrupt ends the process at once
		s.stop(errors.New("interrupted"))
	}()
	done := make(chan error, 2)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("%w: %v\n%s", solver.ErrInternal, cause, debug.Stack())
			}
		}()
		done <- root.Execute()
	}()
	context.AfterFunc(s.ctx, func() {
		time.Sleep(grace)
		done <- context.Cause(s.ctx)
	})
	defer atomicfile.Abandon()
	return s.conclude(<-done)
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
	fmt.Fprintf(os.Stderr, "keyhole: %v\n", err)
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
	s.warnLocked(fmt.Sprintf(format, args...))
}

func (s *session) warnLocked(warning string) {
	s.warnings = append(s.warnings, warning)
	s.progress.clear()
	fmt.Fprintf(os.Stderr, "keyhole: warning: %s\n", warning)
}
