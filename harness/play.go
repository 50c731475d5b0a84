package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/keyhole/keyhole/models"
)

// Reaction is what a player does on an input that its model leaves unspecified.
type Reaction string

// The reactions.
const (
	Block  Reaction = "block"  // leave it at the head of the queue; also the zero value's meaning
	Ignore Reaction = "ignore" // drop it, and stay in the same state
	Crash  Reaction = "crash"  // stop with an error
)

// PlayOptions say how to play a model. The zero value is the default.
type PlayOptions struct {
	// Seed settles the choices and the latencies.
	Seed uint64
	// Latency is the longest pause before each step.
	Latency time.Duration
	// Map translates between actions and lines; with nil, a line is a name.
	Map *Map
	// Silent names the outputs that stand for no output.
	Silent []string
	// Ready, if set, is a line to write before anything else.
	Ready       string
	Unspecified Reaction
	// Tick is the length of a time unit; 0 means [DefaultTick].
	Tick time.Duration
	// Tolerance is how far a measured wait may be from the one that was meant; 0
	// means Tick/10. The simplest fraction of a tick that near is taken.
	Tolerance time.Duration
	// Stuck, if set, is told why the player will never answer again.
	Stuck func(why string)
}

// player is what the players of models and of networks share.
type player struct {
	PlayOptions
	ctx      context.Context
	random   *rand.Rand
	dialogue *dialogue
	out      io.Writer
	arrivals chan arrival
	accepts  func(models.Action) bool
	line     int
	head     *observation // the input that is to be read next, once it has come
	ended    bool
	err      error
}

func play(ctx context.Context, in io.Reader, out io.Writer, options PlayOptions, accepts func(models.Action) bool, act func(*player)) error {
	if min(options.Latency, options.Tick, options.Tolerance) < 0 {
		return errors.New("times cannot be negative")
	}
	options.Tick = cmp.Or(options.Tick, DefaultTick)
	options.Tolerance = cmp.Or(options.Tolerance, options.Tick/10)
	p := &player{
		PlayOptions: options, ctx: ctx, random: rand.New(rand.NewPCG(options.Seed, 0)), out: out,
		dialogue: cmp.Or(options.Map, &Map{}).begin(1), arrivals: make(chan arrival, 64), accepts: accepts,
	}
	done := make(chan struct{})
	defer close(done)
	go readLines(in, nil, p.arrivals, done)
	if p.Ready != "" {
		_, p.err = io.WriteString(out, p.Ready+p.dialogue.newline())
	}
	act(p)
	return p.err
}

func (p *player) going() bool { return p.err == nil && p.ctx.Err() == nil }

// forever stands for no deadline.
func forever() time.Time { return time.Now().Add(100 * maxWait) }

// peek waits until the deadline for an input, and reports whether one is at the head of the queue.
func (p *player) peek(deadline time.Time) bool {
	for p.head == nil && !p.ended && p.going() {
		a, arrived := receive(p.ctx, p.arrivals, deadline)
		if !arrived {
			break
		}
		p.admit(a)
	}
	return p.head != nil
}

func (p *player) admit(a arrival) {
	p.line++
	switch {
	case errors.Is(a.end, io.EOF):
		p.ended = true
	case errors.Is(a.end, errEndlessLine):
		p.err = fmt.Errorf("line %d of the input is longer than the limit of %d KiB", p.line, maxLineBytes>>10)
	case a.end != nil:
		p.err = a.end
	default:
		switch input := p.dialogue.read(a.line, models.Input); {
		case p.accepts(input):
			p.head = &observation{input, a}
		case input != models.Tau && a.line != "" && p.Unspecified != Ignore:
			p.err = fmt.Errorf("line %d of the input: %s is no input of the model", p.line, excerpt(a.line))
		}
	}
}

func (p *player) pause() {
	if p.Latency > 0 {
		sleep(p.ctx, time.Duration(p.random.Int64N(int64(p.Latency))))
	}
}

func (p *player) emit(output models.Action) {
	if !p.going() || slices.Contains(p.Silent, output.Name) {
		return
	}
	var text string
	if text, p.err = p.dialogue.write(output); p.err == nil {
		_, p.err = io.WriteString(p.out, text)
	}
}

// react deals with an unspecified input at the head of the queue, and reports whether it blocks.
func (p *player) react(why string) (blocks bool) {
	switch p.Unspecified {
	case Ignore:
		p.head = nil
	case Crash:
		p.err = errors.New(why)
	default:
		return true
	}
	return false
}

// hang stays silent until the input ends.
func (p *player) hang(why string) {
	if p.Stuck != nil {
		p.Stuck(why)
	}
	for p.head = nil; p.peek(forever()); {
		p.head = nil
	}
}

// raceWindow is how long a state that may read or emit waits for an input, once it has chosen to read.
const raceWindow = 2 * time.Millisecond

// Play acts as an input/output transition system: it reads inputs from in, and
// writes outputs to out. Where the model has a choice, the seed makes it. Play
// returns when the input has ended and the model is quiet, at a state with no
// transition, or when the context ends.
func Play(ctx context.Context, model *models.LTS, in io.Reader, out io.Writer, options PlayOptions) error {
	if err := model.CheckDirected(); err != nil {
		return err
	}
	accepts := func(a models.Action) bool {
		_, known := model.Label(a)
		return known && a.Kind == models.Input
	}
	return play(ctx, in, out, options, accepts, func(p *player) { p.walk(model) })
}

// cycleAllowance is how many steps a model may go round cycles without reading.
// Past it, an ended input stops the player, and internal steps are slowed down.
const cycleAllowance = 1000

func (p *player) walk(m *models.LTS) {
	state := m.Initial()[p.random.IntN(len(m.Initial()))]
	for unfed := 0; p.going() && len(m.From(state)) > 0; unfed++ {
		p.pause()
		t, moves := p.choose(m, state)
		if !moves {
			return
		}
		spinning := unfed > m.StateCount()+cycleAllowance
		switch state = t.To; {
		case m.Kind(t.Label) == models.Input:
			p.head, unfed = nil, 0
		case m.Kind(t.Label) == models.Output:
			p.emit(m.Action(t.Label))
		case spinning:
			sleep(p.ctx, time.Millisecond)
		}
		if spinning && unfed > 0 && !p.peek(time.Time{}) && p.ended {
			return
		}
	}
}

// choose picks the next transition. Reading counts as one choice beside each output or internal step.
func (p *player) choose(m *models.LTS, state models.State) (models.Transition, bool) {
	own := slices.DeleteFunc(slices.Clone(m.From(state)), func(t models.Transition) bool { return m.Kind(t.Label) == models.Input })
	if len(own) == len(m.From(state)) || p.random.IntN(len(own)+1) < len(own) {
		return own[p.random.IntN(len(own))], true
	}
	deadline := forever()
	if len(own) > 0 {
		deadline = time.Now().Add(raceWindow)
	}
	for p.peek(deadline) && p.going() {
		label, _ := m.Label(p.head.action) // admit has checked it
		if reads := m.On(state, label); len(reads) > 0 {
			return reads[p.random.IntN(len(reads))], true
		}
		why := fmt.Sprintf("%s is unspecified in state %s", show(p.head.action), models.Quote(m.StateName(state)))
		if p.react(why) {
			if len(own) == 0 {
				p.hang(why)
			}
			break
		}
	}
	if len(own) == 0 {
		return models.Transition{}, false
	}
	return own[p.random.IntN(len(own))], true
}
