package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/keyhole/keyhole/models"
)

// ending stops an attempt before it has passed.
type ending struct {
	verdict  Verdict
	reason   string
	expected models.Word
	foreign  bool // see Result
	hopeless bool // the system never came up, so other tests need not try
}

func end(verdict Verdict, format string, args ...any) *ending {
	return &ending{verdict: verdict, reason: fmt.Sprintf(format, args...)}
}

func hopeless(format string, args ...any) *ending {
	e := end(Error, format, args...)
	e.hopeless = true
	return e
}

// wire joins the tester to the system for one attempt, and records what passes.
type wire struct {
	*run
	ctx      context.Context
	links    []*link
	children []*process
	unwatch  []func() bool
	arrivals chan arrival
	early    []arrival // from a side that was ready before the others
	done     chan struct{}
	opened   time.Time // when the system was ready
	dialogue *dialogue
	observed models.Word
	// These count from the last input.
	outputs, lines int
}

// open resets the system, connects to each side and waits until all are ready.
// The attempt sends no more than the given number of messages.
func (w *wire) open(attempt Attempt, messages int) *ending {
	if e := w.reset(attempt); e != nil {
		return e
	}
	ctx, cancel := context.WithTimeout(w.ctx, w.StartTimeout)
	defer cancel()
	for _, side := range slices.Sorted(maps.Keys(w.sides)) {
		l := &link{side: side, outbox: make(chan string, messages)}
		var err error
		if l.conn, err = w.sides[side](ctx, attempt); err != nil {
			return hopeless("%s%v", l.about(), err)
		}
		if p, isProcess := l.conn.(*process); isProcess {
			w.adopt(p)
		}
		w.links = append(w.links, l)
		go l.write()
		go readLines(l.conn, l, w.arrivals, w.done)
	}
	w.opened = time.Now()
	if w.Ready != nil {
		return w.awaitReady()
	}
	return nil
}

// adopt kills a child as soon as the run is stopped, whatever the attempt is doing.
func (w *wire) adopt(p *process) {
	w.children = append(w.children, p)
	w.unwatch = append(w.unwatch, context.AfterFunc(w.ctx, p.abort))
}

func (w *wire) reset(attempt Attempt) *ending {
	if len(w.Reset) == 0 {
		return nil
	}
	p, err := startProcess(w.Reset[0], w.Reset[1:], attempt)
	if err != nil {
		return hopeless("reset: %v", err)
	}
	w.adopt(p)
	p.stdin.w.Close()
	go func() { _, _ = io.Copy(io.Discard, p.stdout.r) }() // it ends when the pipe does
	switch {
	case !closedWithin(p.exited, w.StartTimeout):
		return hopeless("reset: the command hangs: it did not end within %v", w.StartTimeout)
	case p.exit != nil:
		return end(Error, "reset: %v", p.exit)
	}
	return nil
}

func (w *wire) awaitReady() *ending {
	deadline := w.opened.Add(w.StartTimeout)
	for _, l := range w.links {
		for !l.spoke {
			a, e := w.nextLine(deadline)
			switch {
			case e != nil:
				return e
			case a == nil:
				return hopeless("%sthe system was not ready: no line matched %#q within %v", l.about(), w.Ready, w.StartTimeout)
			case a.link.spoke:
				w.early = append(w.early, *a)
			case w.Ready.MatchString(a.line):
				a.link.spoke, w.opened = true, a.at
			}
		}
	}
	return nil
}

// close ends the attempt, and returns what its programs wrote on stderr.
func (w *wire) close() string {
	close(w.done)
	for _, l := range w.links {
		close(l.outbox)
		if _, isProcess := l.conn.(*process); !isProcess {
			l.conn.Close()
		}
	}
	var stderr strings.Builder
	for i, p := range slices.Backward(w.children) {
		p.Close()
		w.unwatch[i]()
		stderr.WriteString(p.tail.String())
	}
	return stderr.String()
}

// send puts a message in a side's input queue.
func (w *wire) send(to *link, input models.Action) *ending {
	text, err := w.dialogue.write(input)
	if err != nil {
		return end(Error, "%v", err)
	}
	to.unwritten.Add(1)
	to.outbox <- text
	w.observed = append(w.observed, input)
	w.outputs, w.lines = 0, 0
	return nil
}

// observation is an output, or delta.
type observation struct {
	action models.Action
	arrival
}

// reply observes where silence could fail the test.
func (w *wire) reply() (observation, *ending) { return w.listen(w.patience()) }

// quiet observes where silence is harmless. The silence counts from when the
// system is seen to be up and to have taken its input.
func (w *wire) quiet() (observation, *ending) {
	if seen, e := w.settle(); e != nil || seen.action != models.Delta {
		return seen, e
	}
	return w.listen(time.Now().Add(w.QuietAfter))
}

// settle listens for as long as the system has not caught up.
func (w *wire) settle() (seen observation, e *ending) {
	seen.action = models.Delta
	pause := 50 * time.Microsecond
	for limit := w.patience(); e == nil && seen.action == models.Delta && w.behind() && time.Now().Before(limit); {
		seen, e = w.listen(time.Now().Add(pause))
		pause = min(2*pause, 50*time.Millisecond)
	}
	return seen, e
}

func (w *wire) behind() bool {
	unheard := func(l *link) bool { return !l.spoke && l.end == nil }
	return slices.ContainsFunc(w.links, (*link).unread) || len(w.observed) == 0 && slices.ContainsFunc(w.links, unheard)
}

// patience is when to give up on an output that is due now.
func (w *wire) patience() time.Time {
	wait := w.ReplyTimeout
	if slices.ContainsFunc(w.links, func(l *link) bool { return !l.spoke }) {
		wait = max(wait, w.StartTimeout-time.Since(w.opened))
	}
	return time.Now().Add(wait)
}

// listen returns the next output, which it records, or delta at the deadline.
func (w *wire) listen(deadline time.Time) (observation, *ending) {
	for {
		a, e := w.nextOutputLine(deadline)
		if a == nil {
			return observation{action: models.Delta}, e
		}
		a.link.spoke = true
		output := w.dialogue.read(a.line, models.Output)
		if output == models.Tau || slices.Contains(w.Silent, output.Name) {
			continue
		}
		if len(output.Name) > excerptBytes && !w.alphabet[output] {
			output = cutShort(output.Name)
		}
		w.observed = append(w.observed, output)
		if w.outputs++; w.OutputCapacity > 0 && w.outputs > w.OutputCapacity {
			e = end(Fail, "the output queue overflows its capacity of %d at %s", w.OutputCapacity, show(output))
			e.foreign = !w.alphabet[output]
		}
		return observation{output, *a}, e
	}
}

func (w *wire) nextOutputLine(deadline time.Time) (*arrival, *ending) {
	if len(w.early) == 0 {
		return w.nextLine(deadline)
	}
	a := &w.early[0]
	w.early = w.early[1:]
	return a, nil
}

// nextLine returns neither a line nor an ending at the deadline, or when every side has finished.
func (w *wire) nextLine(deadline time.Time) (*arrival, *ending) {
	for slices.ContainsFunc(w.links, func(l *link) bool { return l.end == nil }) {
		a, arrived := receive(w.ctx, w.arrivals, deadline)
		switch {
		case w.ctx.Err() != nil:
			return nil, end(Unknown, "stopped")
		case !arrived:
			return nil, nil
		case a.end == nil:
			if w.lines++; w.lines > w.flood {
				return nil, end(Error, "%sa flood was cut off at the limit of %d lines with no input between them", a.link.about(), w.flood)
			}
			return &a, nil
		case errors.Is(a.end, errEndlessLine):
			w.observed = append(w.observed, cutShort(a.line))
			e := end(Fail, "%sa line was cut off at the limit of %d KiB: %s", a.link.about(), maxLineBytes>>10, excerpt(a.line))
			e.foreign = true
			return nil, e
		case !errors.Is(a.end, io.EOF) && !errors.Is(a.end, errBroken):
			return nil, end(Error, "%s%v", a.link.about(), a.end)
		}
		a.link.end = a.end
	}
	return nil, nil
}

// receive prefers a value that is there to a deadline that has passed.
func receive[T any](ctx context.Context, from <-chan T, deadline time.Time) (value T, received bool) {
	if wait := time.Until(deadline); wait > 0 && len(from) == 0 {
		select {
		case value = <-from:
			return value, true
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	select {
	case value = <-from:
		return value, true
	default:
		return value, false
	}
}
