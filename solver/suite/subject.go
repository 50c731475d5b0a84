package suite

import (
	"context"
	"fmt"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/compose"
)

// subject is a network as a plain table, and the way back from words to timed steps.
type subject struct {
	*table
	composed *compose.Result
	// bound is the largest guard bound that the table allows for, if it has guards.
	bound   models.Ticks
	guarded bool
	rules   []int32       // by [table.at]: the composed machine's transition
	waits   []models.Time // by input, unless each transition has a wait of its own
	steps   []models.Step // by transition of the composed machine
}

// transitionsOf views a composed machine for a tour: input x takes transition
// number x of a state. So the size of a guard costs nothing.
func transitionsOf(composed *compose.Result) (*subject, error) {
	m, width := composed.Machine, 0
	for s := range state(m.StateCount()) {
		width = max(width, len(m.From(s)))
	}
	t, err := explore(m.StateCount(), width, m.Initial()[0], func(s state, x symbol) (state, symbol) {
		if rules := m.From(s); int(x) < len(rules) {
			return rules[x].To, rules[x].Output
		}
		return nowhere, unspecified
	})
	if err != nil {
		return nil, err
	}
	u := &subject{table: t, composed: composed}
	u.link(func(s state, x symbol) int {
		first, _ := m.Span(s, 0)
		return first + int(x)
	})
	return u, nil
}

// abstractionOf views a composed machine through its FSM abstraction.
func abstractionOf(ctx context.Context, n *models.Network, composed *compose.Result, options compose.Options) (*subject, error) {
	u := &subject{composed: composed}
	for _, m := range append([]*models.Machine{composed.Machine}, n.Machines()...) {
		u.bound = max(u.bound, m.GuardBound())
	}
	options.Time = composed.Time
	abstraction, err := compose.Abstract(ctx, composed.Machine, u.bound, options)
	if err != nil {
		return nil, err
	}
	if u.table, err = tabulate(abstraction.Machine); err != nil {
		return nil, err
	}
	u.guarded = len(abstraction.Inputs) > len(composed.Machine.Inputs())
	for _, input := range abstraction.Inputs {
		u.waits = append(u.waits, input.Wait)
	}
	u.link(func(s state, x symbol) int {
		rule, _ := abstraction.Machine.Span(s, x)
		return abstraction.Rules[rule]
	})
	return u, nil
}

func (u *subject) link(rule func(state, symbol) int) {
	u.rules = make([]int32, len(u.next))
	for i, to := range u.next {
		if s, x := u.transition(i); to != nowhere {
			u.rules[i] = int32(rule(u.origin[s], x))
		}
	}
}

// replay takes each transition of the composed machine on the network's own step
// function. Every step of a test is one of these.
func (u *subject) replay(ctx context.Context) error {
	m := u.composed.Machine
	u.steps = make([]models.Step, len(m.Rules()))
	for i, r := range m.Rules() {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		u.steps[i], _ = u.composed.Dialogue(i)
		if !u.steps[i].LooksLike(models.Step{Output: m.Outputs()[r.Output], Delay: r.Delay}) {
			return fmt.Errorf("%w: the network does not follow %s", solver.ErrInternal, m.Describe(r))
		}
	}
	return nil
}

// appendSteps appends the timed steps of a test.
func (u *subject) appendSteps(steps []models.Step, test word) []models.Step {
	var s state
	for _, x := range test {
		i := u.at(s, x)
		if steps, s = append(steps, u.steps[u.rules[i]]), u.next[i]; u.waits != nil {
			steps[len(steps)-1].Wait = u.waits[x]
		}
	}
	return steps
}
