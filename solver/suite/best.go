package suite

import (
	"cmp"
	"context"
	"slices"
)

// The budgets of the method best. They count steps and not time, so that its
// result is the same on every run.
const (
	// trialBudget is the input symbols to generate, over all trials, in search of a smaller suite.
	trialBudget = 3_000_000
	// tailorBudget bounds states² × inputs × the width of the tailor's beam.
	tailorBudget = 10_000_000
	maxBeamWidth = 32
	// maxThriftyStates bounds the work of identifying a class rival by rival.
	maxThriftyStates = 1000
)

// trial is one way to run a [verifier].
type trial struct {
	family     identifiers
	harmonised bool
	thrifty    bool // whether inner classes are identified rival by rival
	deepFirst  bool // whether transitions far from the initial state are verified first
}

// best runs the verifier in several ways, and keeps the smallest suite.
func best(ctx context.Context, s *specification, options Options) ([]word, error) {
	trials, err := plan(ctx, s, options.ExtraStates)
	if err != nil {
		return nil, err
	}
	var smallest *folded
	var refusal *SizeError
	var spent int64
	limit := options.limit()
	for i, t := range trials {
		// Each kind of identifier gets one trial, whatever the budget.
		if spent > trialBudget && (i > 1 || t.harmonised) {
			break
		}
		// A large suite that will not do is not worth starting.
		if least := t.least(s.table, options.ExtraStates); least > float64(max(limit, trialBudget)) {
			refusal = &SizeError{Estimate: least, Limit: limit}
			continue
		}
		v, order := newVerifier(s, options.ExtraStates, t), s.agenda(t)
		done, finished := v.run(ctx, order, limit, func(done int) { options.Report("verifying transitions", done, len(order)) })
		switch spent += v.symbols; {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case finished:
			smallest, limit = v.folded, v.symbols-1
		default:
			refusal = overrun(v.symbols, limit, float64(done), float64(len(order)))
		}
	}
	if smallest == nil {
		return nil, refusal
	}
	return smallest.tests, nil
}

// least forecasts a trial's size if no symbol were spent on getting to a transition.
func (t trial) least(m *table, extra int) float64 {
	return m.forecast(extra+1, false, func(s state) int {
		symbols := max(0, len(t.family[s])-1) * (extra + 1)
		for _, w := range t.family[s] {
			symbols += len(w)
		}
		return symbols
	}).symbols
}

// plan lists the trials, with the most promising first.
func plan(ctx context.Context, s *specification, extra int) ([]trial, error) {
	harmonised, err := s.harmonised(ctx, extra+1)
	if err != nil {
		return nil, err
	}
	kinds := []trial{{family: harmonised, harmonised: true}}
	if width := min(maxBeamWidth, tailorBudget/s.size()/s.size()/max(1, s.inputs)); width > 1 {
		t := &tailor{machine: s.table, separators: s.separators, restart: s.restartPrice(extra + 1), width: width}
		tailored, err := t.identifiers(ctx)
		if err != nil {
			return nil, err
		}
		if tailored != nil {
			kinds = append(kinds, trial{family: tailored})
		}
	}
	thrift := []bool{false}
	if extra > 0 && s.size() <= maxThriftyStates {
		thrift = []bool{true, false}
	}
	var trials []trial
	for _, thrifty := range thrift {
		for _, deepFirst := range []bool{false, true} {
			for _, t := range kinds {
				t.thrifty, t.deepFirst = thrifty, deepFirst
				trials = append(trials, t)
			}
		}
	}
	return trials, nil
}

// agenda orders the transitions outside the cover. A test can go on past an
// identifier only when all its transitions are verified, so those come first.
func (t *table) agenda(tr trial) []int {
	use, popularity := make([]float64, len(t.next)), t.popularity()
	for s, words := range tr.family {
		for _, w := range words {
			now := state(s)
			for _, x := range w {
				use[t.at(now, x)] += popularity[s]
				now = t.next[t.at(now, x)]
			}
		}
	}
	var order []int
	for i, to := range t.next {
		if to != nowhere && !t.inCover(i) {
			order = append(order, i)
		}
	}
	if tr.deepFirst {
		slices.Reverse(order)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(use[b], use[a]) })
	return order
}
