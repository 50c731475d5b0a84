package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"time"
)

// Attempt names one run of one test. Both numbers count from 1.
type Attempt struct{ Test, Number int }

// Endpoint opens a new process or connection for an attempt. Its context ends
// with the start-up time-out, and limits only the opening.
//
// Reading must end with [io.EOF] if the system has finished in good order; any
// other error is a crash. Close must end a Read or Write that is under way.
type Endpoint func(ctx context.Context, attempt Attempt) (io.ReadWriteCloser, error)

// redial is the pause between two tries to reach a server that may be starting.
const redial = 25 * time.Millisecond

// Dial connects to a TCP address such as "localhost:25", and keeps trying until
// the start-up time-out.
func Dial(address string) Endpoint {
	return func(ctx context.Context, _ Attempt) (io.ReadWriteCloser, error) {
		var dialer net.Dialer
		var first error
		for {
			conn, err := dialer.DialContext(ctx, "tcp", address)
			if err == nil {
				return socket{conn}, nil
			}
			if first == nil {
				first = err // the last one would say only that time ran out
			}
			if !sleep(ctx, redial) {
				if failure, ok := errors.AsType[*net.OpError](first); ok {
					first = failure.Err
				}
				return nil, fmt.Errorf("cannot connect to %s: %w", address, first)
			}
		}
	}
}

// errBroken marks a connection that was reset. That need be no crash: a server
// that closes with input unread, as after QUIT, resets it too.
var errBroken = errors.New("the connection was broken")

type socket struct{ net.Conn }

func (s socket) Read(p []byte) (int, error) {
	n, err := s.Conn.Read(p)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		err = fmt.Errorf("%w: %w", errBroken, failure.Err)
	}
	return n, err
}

// Serve runs a function of this process as the system, once for each attempt.
// The function must return when its context or its input ends. An error from it
// is a crash.
func Serve(serve func(ctx context.Context, attempt Attempt, in io.Reader, out io.Writer) error) Endpoint {
	return func(ctx context.Context, attempt Attempt) (io.ReadWriteCloser, error) {
		ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
		in, toSystem := io.Pipe()
		fromSystem, out := io.Pipe()
		go func() {
			out.CloseWithError(serve(ctx, attempt, in, out))
			in.Close()
		}()
		return &served{fromSystem, toSystem, cancel}, nil
	}
}

type served struct {
	*io.PipeReader
	*io.PipeWriter
	cancel context.CancelFunc
}

func (s *served) Close() error {
	s.cancel()
	return errors.Join(s.PipeWriter.Close(), s.PipeReader.Close())
}

// sleep reports whether the time passed before the context ended.
func sleep(ctx context.Context, d time.Duration) bool {
	return !closedWithin(ctx.Done(), d) && ctx.Err() == nil
}

func closedWithin(signal <-chan struct{}, d time.Duration) bool {
	if d <= 0 {
		return false
	}
	select {
	case <-signal:
		return true
	case <-time.After(d):
		return false
	}
}
