package conform

import (
	"context"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/delayed"
)

// question is one direction of a relation through queues.
type question struct {
	impl, spec     *models.LTS
	relation       Relation
	shown, allowed *models.LTS // see reduce.go
	options        Options
	// uncounted is 1 if the words of shown end in a delta that counterexamples lack.
	uncounted int
	stats     solver.Stats
}

func checkDelayed(ctx context.Context, impl, spec *models.LTS, relation Relation, options Options) (Result, error) {
	q := &question{impl: impl, spec: spec, relation: relation, options: options}
	if relation == AsyncQuiescent {
		q.uncounted = 1
	}
	alphabet := delayed.Union(impl, spec)
	var err error
	if q.shown, err = shownBy(impl, relation, alphabet); err != nil {
		return Result{}, err
	}
	if q.allowed, err = allowedBy(spec, relation, alphabet); err != nil {
		return Result{}, err
	}
	found, err := q.decide(ctx)
	if err != nil {
		return Result{Cleared: found.Clear - q.uncounted, Stats: q.stats}, err
	}
	return q.conclude(ctx, found)
}

func (q *question) decide(ctx context.Context) (delayed.Finding, error) {
	return delayed.Plan{
		Settings: q.options.Settings, MaxActions: q.options.MaxActions,
		Bound:    q.options.MaxActions.Or(DefaultMaxActions) + q.uncounted,
		Explicit: q.search, SAT: q.solve,
		Proofs: []delayed.Attempt{q.withoutDelay, q.withBlocks},
	}.Run(ctx, &q.stats)
}

func (q *question) conclude(ctx context.Context, found delayed.Finding) (Result, error) {
	result := Result{Stats: q.stats}
	switch {
	case found.Proof != "":
		result.Verdict, result.Proof = Holds, Proof(found.Proof)
		return result, nil
	case found.Word == nil:
		result.Verdict, result.Cleared = HoldsToBound, found.Clear-q.uncounted
		return result, nil
	}
	run, err := q.replay(ctx, found.Word)
	if err != nil {
		return result, err
	}
	if word := found.Word[:len(found.Word)-q.uncounted]; len(word) > q.options.MaxActions.Or(len(word)) {
		result.Verdict, result.Cleared, result.Longer = HoldsToBound, q.options.MaxActions.Or(0), len(word)
	} else {
		result.Verdict, result.Counterexample, result.Run = Fails, word, run
	}
	return result, nil
}
