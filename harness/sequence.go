package harness

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
)

// RunSequences runs fixed sequences against a system with one endpoint.
func RunSequences(ctx context.Context, tests []models.SequenceTest, system Endpoint, options Options) (*Report, error) {
	if options.Relay {
		return nil, errors.New("messages can be relayed only if each side has an endpoint of its own")
	}
	return RunSides(ctx, tests, map[string]Endpoint{"": system}, options)
}

// RunSides runs fixed sequences against a network that has an endpoint for each
// side, under the name of its component. An input goes to the side that accepts
// it, and the output must come from the side that sends it.
func RunSides(ctx context.Context, tests []models.SequenceTest, sides map[string]Endpoint, options Options) (*Report, error) {
	if options.Tick == 0 && slices.ContainsFunc(tests, timed) {
		options.Tick = DefaultTick
	}
	options, err := options.withDefaults()
	if err != nil {
		return nil, err
	}
	if len(tests) == 0 {
		return nil, errNoTests
	}
	r := &run{Options: options, sides: sides, alphabet: map[models.Action]bool{}, flood: maxFlood}
	for i, test := range tests {
		for j, step := range defined(test) {
			if err := r.admit(step); err != nil {
				return nil, fmt.Errorf("test %d, step %d: %w", i+1, j+1, err)
			}
		}
	}
	return r.all(ctx, len(tests), func(i int) tester { return sequenceTester(defined(tests[i])) }), nil
}

func timed(test models.SequenceTest) bool {
	return slices.ContainsFunc(test.Steps, func(s models.Step) bool { return s.Delay != 0 || !s.Wait.IsZero() })
}

// defined cuts a test where the specification stops saying what must happen.
func defined(test models.SequenceTest) []models.Step {
	if i := slices.IndexFunc(test.Steps, func(s models.Step) bool { return s.Outcome != "" }); i >= 0 {
		return test.Steps[:i]
	}
	return test.Steps
}

// admit checks that a step can be run, and notes its output.
func (r *run) admit(step models.Step) error {
	if step.Output == "" {
		return fmt.Errorf("the input %s has no output to expect", models.Quote(step.Input))
	}
	r.alphabet[models.Out(step.Output)] = true
	for _, ticks := range []models.Time{step.Wait, step.Delay.Time()} {
		if _, err := lengthOf(ticks, r.Tick); err != nil {
			return err
		}
	}
	if _, single := r.sides[""]; single {
		return nil
	}
	if step.Side == "" || len(step.Receivers) != len(step.Messages) {
		return errors.New("the suite does not say which side does what, so it needs a single endpoint")
	}
	needed := []string{step.Side, sender(step)}
	if r.Relay {
		needed = append(needed, step.Receivers...)
		for _, message := range step.Messages {
			r.alphabet[models.Out(message)] = true
		}
	}
	for _, side := range needed {
		if r.sides[side] == nil {
			return fmt.Errorf("side %s has no endpoint", models.Quote(side))
		}
	}
	return nil
}

// sender is the side that gives a step's external output.
func sender(step models.Step) string {
	if n := len(step.Receivers); n > 0 {
		return step.Receivers[n-1]
	}
	return step.Side
}

// maxWait keeps sums of times far from the end of a time.Duration.
const maxWait = 366 * 24 * time.Hour

func lengthOf(ticks models.Time, tick time.Duration) (time.Duration, error) {
	if ticks.IsZero() {
		return 0, nil
	}
	exact := ticks.Rat()
	length, _ := exact.Mul(exact, big.NewRat(int64(tick), 1)).Float64()
	if length < 0 || length > float64(maxWait) {
		return 0, fmt.Errorf("%v ticks of %v are not between 0 and a year", ticks, tick)
	}
	return time.Duration(length), nil
}

type sequenceTester []models.Step

func (t sequenceTester) covered() ([]models.Move, bool) { return nil, true }

func (t sequenceTester) messages() int {
	n := len(t)
	for _, step := range t {
		n += len(step.Messages)
	}
	return n
}

func (t sequenceTester) attempt(w *wire) *ending {
	if len(t) == 0 {
		return end(Inconclusive, "the test has no step that the specification defines")
	}
	last := w.opened
	for i, step := range t {
		sent, e := w.apply(step, last)
		if e == nil {
			last, e = w.answer(step, sent)
		}
		if e != nil {
			e.reason = fmt.Sprintf("step %d: %s", i+1, e.reason)
			return e
		}
	}
	if w.Tick == 0 && slices.Contains(w.Silent, t[len(t)-1].Output) {
		return nil // that step has just heard the silence
	}
	return w.wantSilence(w.quiet())
}

func (w *wire) wantSilence(seen observation, e *ending) *ending {
	if e == nil && seen.action != models.Delta {
		return w.unexpected(seen, models.Delta)
	}
	return e
}

func (w *wire) linkTo(side string) *link {
	return w.links[slices.IndexFunc(w.links, func(l *link) bool { return l.side == side || l.side == "" })]
}

// apply sends a step's input at its time after the last output, and says when it went.
func (w *wire) apply(step models.Step, last time.Time) (time.Time, *ending) {
	wait, _ := lengthOf(step.Wait, w.Tick) // admit has checked it
	due, to := last.Add(wait), w.linkTo(step.Side)
	if e := w.wantSilence(w.listen(due)); e != nil {
		return due, e
	}
	sent, first := time.Now(), len(w.observed) == 0
	if e := w.send(to, models.In(step.Input)); e != nil || w.Tick == 0 {
		return sent, e
	}
	if sent.Sub(due) > w.Tolerance {
		return sent, end(Inconclusive, "the tester itself was %v late: use a longer tick", sent.Sub(due).Round(time.Millisecond))
	}
	if first && !to.spoke {
		// A program that is still starting has no clock yet.
		for limit := w.patience(); to.unread() && time.Now().Before(limit) && sleep(w.ctx, time.Millisecond/4); {
			sent = time.Now()
		}
		if wait > 0 && sent.Sub(due) > w.Tolerance && !to.unread() {
			return sent, end(Inconclusive, "the program was still starting when its first input was due: let it say when it is ready")
		}
	}
	return sent, nil
}

// answer checks the dialogue and the output of a step, and says when that came.
func (w *wire) answer(step models.Step, sent time.Time) (time.Time, *ending) {
	delay, _ := lengthOf(step.Delay.Time(), w.Tick) // admit has checked it
	due := sent.Add(delay)
	if e := w.relay(step, due); e != nil {
		return due, e
	}
	switch silent := slices.Contains(w.Silent, step.Output); {
	case silent && w.Tick == 0:
		return due, w.wantSilence(w.quiet())
	case silent:
		return due, w.wantSilence(w.listen(due))
	}
	seen, e := w.expect(sender(step), step.Output, due)
	if e == nil && w.Tick > 0 && seen.at.Sub(due).Abs() > w.Tolerance {
		e = end(Fail, "expected %s after %v (%v, give or take %v), got it after %v", show(seen.action),
			phrase.Count(step.Delay, "tick"), delay, w.Tolerance, seen.at.Sub(sent).Round(time.Millisecond))
	}
	if e != nil && !w.Relay && len(w.links) > 1 && seen.action.Kind == models.Output && slices.Contains(step.Messages, seen.action.Name) {
		e.reason += ", which is meant for another side: should the harness relay it?"
	}
	return seen.at, e
}

// relay carries each internal message of a step from its sender to its receiver.
func (w *wire) relay(step models.Step, due time.Time) *ending {
	if !w.Relay {
		return nil
	}
	from := step.Side
	for i, message := range step.Messages {
		if _, e := w.expect(from, message, due); e != nil {
			return e
		}
		from = step.Receivers[i]
		if e := w.send(w.linkTo(from), models.In(message)); e != nil {
			return e
		}
		w.observed = w.observed[:len(w.observed)-2] // the word stays one of the whole network
	}
	return nil
}

// expect reads one message from a side.
func (w *wire) expect(side, name string, due time.Time) (observation, *ending) {
	seen, e := w.listen(w.patience().Add(max(time.Until(due), 0) + w.Tolerance))
	switch {
	case e != nil:
	case seen.action != models.Out(name):
		e = w.unexpected(seen, models.Out(name))
	case seen.link != w.linkTo(side):
		e = end(Fail, "%sgot %s, which must come from side %s", seen.link.about(), show(seen.action), models.Quote(side))
	}
	return seen, e
}
