package conform

import (
	"context"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/delayed"
	"github.com/keyhole/keyhole/solver/internal/race"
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

// finding is what an engine or an attempt at a proof has found out.
type finding struct {
	word  models.Word // a shortest word that is shown and not allowed, or nil
	proof Proof
	clear int // no such word has this many letters or fewer
}

func (f finding) settled() bool { return f.word != nil || f.proof != "" }

func checkDelayed(ctx context.Context, impl, spec *models.LTS, relation Relation, options Options) (Result, error) {
	q := &question{impl: impl, spec: spec, relation: relation, options: options, stats: solver.Stats{Engine: solver.Explicit}}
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
		return Result{Bound: solver.Bound(found.clear - q.uncounted), Stats: q.stats}, err
	}
	return q.conclude(found)
}

// decide searches to the bound, and then tries to go beyond it.
func (q *question) decide(ctx context.Context) (found finding, err error) {
	bound := q.options.MaxActions.Or(DefaultMaxActions) + q.uncounted
	if !q.options.BoundedOnly && q.options.Engine != solver.SAT {
		if found, err = q.withoutDelay(delayed.Glance)(ctx); err != nil || found.settled() {
			return found, err
		}
	}
	found, stats, err := race.Run(ctx, q.options.Settings,
		func(ctx context.Context, stats *solver.Stats) (finding, error) {
			return q.search(ctx, bound, delayed.Unlimited, stats)
		},
		func(ctx context.Context, stats *solver.Stats) (finding, error) { return q.solve(ctx, bound, stats) })
	q.stats.Engine = stats.Engine
	q.stats.Add(stats)
	if q.options.BoundedOnly {
		found.proof = ""
	}
	if err != nil || found.settled() || q.options.BoundedOnly {
		return found, err
	}
	for _, try := range []attempt{q.withoutDelay(delayed.Allowance(q.options.MaxActions)), q.withBlocks, q.searchOn, q.regular} {
		more, err := try(ctx)
		if more.word != nil {
			q.stats.Engine = solver.Explicit
		}
		if more.settled() {
			return more, nil
		}
		if q.options.MaxActions == solver.NoBound {
			found.clear = max(found.clear, more.clear)
		} else if race.Stopped(ctx, err) {
			break // what was asked is settled
		}
		if err != nil {
			return found, err
		}
	}
	return found, nil
}

func (q *question) conclude(found finding) (Result, error) {
	result := Result{Stats: q.stats}
	switch {
	case found.proof != "":
		result.Verdict, result.Proof = Holds, found.proof
		return result, nil
	case found.word == nil:
		result.Verdict, result.Bound = HoldsToBound, solver.Bound(found.clear-q.uncounted)
		return result, nil
	}
	run, err := q.replay(found.word)
	if word := found.word[:len(found.word)-q.uncounted]; len(word) > q.options.MaxActions.Or(len(word)) {
		result.Verdict, result.Bound, result.Longer = HoldsToBound, q.options.MaxActions, len(word)
	} else {
		result.Verdict, result.Counterexample, result.Run = Fails, word, run
	}
	return result, err
}
