package harness

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/keyhole/keyhole/models"
)

// PlayNetwork acts as a network of Mealy or timed machines, in real time. It
// returns when the input or the context ends.
func PlayNetwork(ctx context.Context, network *models.Network, in io.Reader, out io.Writer, options PlayOptions) error {
	accepts := func(a models.Action) bool {
		_, known := network.Input(a.Name)
		return known && a.Kind == models.Input
	}
	return play(ctx, in, out, options, accepts, func(p *player) { p.answer(network) })
}

func (p *player) answer(n *models.Network) {
	now, last := n.Start(), time.Now()
	for p.peek(forever()) && p.going() {
		waited := max(p.head.at.Sub(last), 0) // an input that comes early waits in the queue
		var wait models.Time
		if n.Timed() {
			wait = simplest(int64(waited-p.Tolerance), int64(p.Tick), int64(waited+p.Tolerance), int64(p.Tick))
		}
		step, next, _ := n.Step(now, p.head.action.Name, wait)
		if step.Outcome != "" {
			why := fmt.Sprintf("%s leads to a livelock", show(p.head.action))
			if step.Outcome == models.Undefined {
				why = fmt.Sprintf("%s is undefined here", show(p.head.action))
			}
			if step.Outcome == models.Livelock || p.react(why) {
				p.hang(why)
			}
			continue
		}
		var delay time.Duration
		if delay, p.err = lengthOf(step.Delay.Time(), p.Tick); p.err != nil {
			return
		}
		sleep(p.ctx, time.Until(last.Add(waited+delay)))
		p.pause()
		now, last, p.head = next, time.Now(), nil
		p.emit(models.Out(step.Output))
	}
}

// simplest is the fraction with the least denominator from a/b to c/d that is
// not negative. A real wait never falls exactly on the end of a guard, and this
// recovers the one that a test meant.
func simplest(a, b, c, d int64) models.Time {
	if a <= 0 {
		return models.Time{}
	}
	// The continued fraction so far is p/q, and the one before it pp/qq.
	p, q, pp, qq := int64(1), int64(0), int64(0), int64(1)
	for {
		whole := a / b
		if ceiling := (a + b - 1) / b; ceiling <= c/d {
			return models.Fraction(ceiling*p+pp, ceiling*q+qq)
		}
		p, q, pp, qq = whole*p+pp, whole*q+qq, p, q
		a, b, c, d = d, c-whole*d, b, a-whole*b
	}
}
