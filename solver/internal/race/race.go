// Package race runs the engine that the settings name, or both against each other.
package race

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/keyhole/keyhole/solver"
)

// Engine decides a question and counts its work in stats. When the context ends
// it returns promptly, with what it has settled and the context's cause.
type Engine[R any] func(ctx context.Context, stats *solver.Stats) (R, error)

// ErrGaveUp is wrapped by an engine that cannot take the question, such as one
// that is too large for it. In a race the other engine then goes on alone.
var ErrGaveUp = errors.New("this engine cannot decide the question")

// headStart is how long explicit search runs alone. Most questions end within it,
// and never pay for an encoding.
const headStart = 10 * time.Millisecond

type finish[R any] struct {
	result R
	stats  solver.Stats
	err    error
}

// Run decides a question as the settings say. In a race the first answer stops
// the other engine; if neither answers, the result is the explicit engine's.
// Both have returned when Run does. Use [Stopped] on the error.
func Run[R any](ctx context.Context, settings solver.Settings, explicit, sat Engine[R]) (R, solver.Stats, error) {
	var f finish[R]
	switch settings.Engine {
	case solver.Explicit:
		f = run(ctx, solver.Explicit, explicit)
	case solver.SAT:
		f = run(ctx, solver.SAT, sat)
	case solver.Auto, "":
		f = both(ctx, explicit, sat)
	default:
		f.err = fmt.Errorf("unknown engine %q: choose auto, sat or explicit", settings.Engine)
	}
	return f.result, f.stats, f.err
}

// Stopped reports whether err only says that the context has ended, so that the
// answer is "unknown" and not an error.
func Stopped(ctx context.Context, err error) bool {
	return ctx.Err() != nil && (errors.Is(err, context.Cause(ctx)) || errors.Is(err, ctx.Err()))
}

func run[R any](ctx context.Context, name solver.Engine, engine Engine[R]) (f finish[R]) {
	defer func() {
		// A panic on a racing goroutine would otherwise be out of the caller's reach.
		if cause := recover(); cause != nil {
			f.err = fmt.Errorf("%w: %v\n%s", solver.ErrInternal, cause, debug.Stack())
		}
		f.stats.Engine = name
	}()
	f.result, f.err = engine(ctx, &f.stats)
	return f
}

func both[R any](outer context.Context, explicit, sat Engine[R]) finish[R] {
	ctx, stop := context.WithCancel(outer)
	defer stop()
	decided := func(f finish[R]) bool { return !errors.Is(f.err, ErrGaveUp) && !Stopped(ctx, f.err) }
	rival := make(chan finish[R], 1)
	start := func() {
		f := run(ctx, solver.SAT, sat)
		if decided(f) {
			stop()
		}
		rival <- f
	}
	timer := time.AfterFunc(headStart, start)
	first := run(ctx, solver.Explicit, explicit)
	if decided(first) {
		stop()
	}
	if timer.Stop() {
		if ctx.Err() != nil && !errors.Is(first.err, ErrGaveUp) {
			return first
		}
		start()
	}
	second := <-rival
	if errors.Is(second.err, solver.ErrInternal) || !decided(first) && (decided(second) || errors.Is(first.err, ErrGaveUp)) {
		first, second = second, first
	}
	first.stats.Add(second.stats)
	return first
}
