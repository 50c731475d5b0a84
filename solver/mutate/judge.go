package mutate

import (
	"context"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/internal/dialogue"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/distinguish"
)

// arenaBytes is the size at which an arena, which all faults share, leaves them to
// [distinguish.Networks], whose engines are made for one large product.
const arenaBytes = 32 << 20

// viewer decides single faults of one network explicitly.
type viewer struct {
	fresh   *search // from the start
	context *dialogue.Context
	// base has searched the fault-free network to the end, or is nil. A fault then only
	// needs the search to go on from where its transition is used.
	base *search
	uses [][]use // in base, by transition
}

func (q question) newViewer(ctx context.Context, table *dialogue.Table, maxBytes int) (*viewer, error) {
	a := newArena(ctx, q.spec, q.spec, q.component, q.Time)
	v := &viewer{fresh: q.newSearch(a), context: dialogue.NewContext(q.spec, q.component), uses: make([][]use, len(table.Rules))}
	if v.fresh.maxBytes = maxBytes; q.BoundedOnly {
		return v, nil
	}
	base := &search{arena: a, bound: unbounded, prove: true, batch: 1, maxBytes: maxBytes}
	found, err := base.run(table)
	if v.fresh.nodes, base.nodes = base.nodes, 0; found == unkillable {
		v.base = base
		for _, u := range base.uses {
			v.uses[u.rule] = append(v.uses[u.rule], u)
		}
	}
	return v, err
}

// baseVisits is how far a fault is followed from the base before a fresh search takes over.
const baseVisits = 1 << 14

// view decides the fault that is in the table.
func (v *viewer) view(table *dialogue.Table, fault models.Fault) (fate, []models.Step, error) {
	if v.base != nil {
		uses := v.uses[fault.Rule]
		if fault.Kind == models.GuardFault {
			uses = slices.Concat(uses, v.uses[fault.Rule+1])
		}
		switch steps, closed, err := v.base.probe(uses, baseVisits); {
		case closed || err != nil:
			return unkillable, nil, err
		case steps != nil && len(steps) <= int(v.fresh.bound) && v.kills(table, steps):
			return killable, steps, nil
		}
	}
	found, err := v.fresh.run(table)
	if err != nil || found != killable {
		return found, nil, err
	}
	steps, err := v.fresh.test(v.fresh.kills[0])
	return found, steps, err
}

func (v *viewer) kills(table *dialogue.Table, steps []models.Step) bool {
	tree := dialogue.NewTree()
	tree.Add(v.context.Compile(steps))
	_, killed := v.context.Kills(tree, table)
	return killed
}

// judge decides single faults. Proofs without bound are explicit; under the SAT engine,
// every test and every bounded answer comes from the solver.
type judge struct {
	question
	result       *Result
	table        *dialogue.Table
	whole, alone *viewer
	// patience is how deep to go, for now, in a network that is too large for the arena.
	patience solver.Bound
}

func (q question) newJudge(ctx context.Context, result *Result) (j *judge, err error) {
	m := q.spec.Machine(q.component)
	j = &judge{question: q, result: result, table: dialogue.NewTable(m)}
	if j.whole, err = q.newViewer(ctx, j.table, arenaBytes); err != nil {
		return nil, err
	}
	if q.spec, err = models.NewNetwork([]*models.Machine{m}); err != nil {
		return nil, err
	}
	q.component, q.MaxInputs = 0, solver.NoBound
	j.alone, err = q.newViewer(ctx, j.table, 0)
	return j, err
}

func (j *judge) close() {
	for _, s := range []*search{j.whole.fresh, j.whole.base, j.alone.fresh, j.alone.base} {
		if s != nil {
			j.result.Stats.Nodes += s.nodes
		}
	}
}

// decide gives the status of a fault, which is [Missed] if it has found a test.
func (j *judge) decide(ctx context.Context, fault models.Fault, mutant *models.Network) (status Status, steps []models.Step, err error) {
	fault.Apply(j.table.Rules)
	defer fault.Undo(j.table.Rules, j.spec.Machine(j.component))
	found := tooLarge
	if j.Engine != solver.SAT || !j.BoundedOnly {
		found, steps, err = j.whole.view(j.table, fault)
	}
	if err == nil && found != killable && !j.BoundedOnly {
		var inIsolation fate
		if inIsolation, _, err = j.alone.view(j.table, fault); inIsolation == unkillable && err == nil {
			return Equivalent, nil, nil
		}
	}
	switch {
	case err != nil:
		return Unsettled, nil, err
	case found == unkillable:
		return Masked, nil, nil
	case found == tooLarge || j.Engine == solver.SAT:
		return j.delegate(ctx, mutant, found, len(steps))
	case found == killable:
		return Missed, steps, nil
	}
	j.result.Bound = j.MaxInputs
	return BeyondBound, nil, nil
}

// delegate asks the engines of distinguish, and checks them against what is known already.
func (j *judge) delegate(ctx context.Context, mutant *models.Network, found fate, length int) (Status, []models.Step, error) {
	options := distinguish.Options{Settings: j.Settings, MaxInputs: j.MaxInputs, Time: j.Time}
	hasty := j.patience != solver.NoBound && j.whole.fresh.full() && int(j.patience) < j.MaxInputs.Or(unbounded)
	if options.Progress = nil; found == killable {
		options.MaxInputs, options.BoundedOnly = solver.AtMost(length), true
	} else if hasty {
		options.MaxInputs, options.BoundedOnly = j.patience, true
	}
	answer, err := distinguish.Networks(ctx, j.spec, mutant, options)
	j.result.Stats.Add(answer.Stats)
	switch {
	case err != nil:
		return Unsettled, nil, err
	case answer.Verdict == distinguish.Unknown:
		return Unsettled, nil, context.Cause(ctx)
	case found != tooLarge && (found == killable) != (answer.Verdict == distinguish.Distinguishable):
		return Unsettled, nil, fmt.Errorf("%w: the engines disagree on a fault", solver.ErrInternal)
	case answer.Verdict == distinguish.Distinguishable:
		return Missed, answer.Steps, nil
	case answer.Verdict == distinguish.Equivalent:
		return Masked, nil, nil
	case hasty:
		return Unsettled, nil, nil
	}
	j.result.Bound = solver.AtMost(min(j.result.Bound.Or(answer.Cleared), answer.Cleared))
	return BeyondBound, nil, nil
}
