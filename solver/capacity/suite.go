package capacity

import (
	"context"
	"fmt"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/encode/word"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/deepen"
	"github.com/keyhole/keyhole/solver/internal/race"
	"github.com/keyhole/keyhole/solver/trace"
)

// SuiteResult gives the least capacities with which no trace of a suite overflows.
type SuiteResult struct {
	Verdict Verdict
	queue.Capacities
	// InputWitness and OutputWitness are shortest prefixes of traces that need so much.
	InputWitness, OutputWitness models.Word
	// Unfit is a shortest prefix that is unsafe, or that the specification cannot
	// show, if the suite has one. Runs count only until they read an unspecified input.
	Unfit models.Word
	Stats solver.Stats
}

// prefix is a node in the tree of a suite's traces.
type prefix struct {
	word   models.Word
	parent int // in the level above
}

// OfSuite finds the least capacities for the traces of a suite.
func OfSuite(ctx context.Context, spec *models.LTS, suite *models.QueueSuite, options Options) (SuiteResult, error) {
	if err := spec.CheckDirected(); err != nil {
		return SuiteResult{}, err
	}
	tree, err := prefixTree(spec, suite)
	if err != nil {
		return SuiteResult{}, err
	}
	var result SuiteResult
	need, stats, err := race.Run(ctx, options.Settings,
		func(ctx context.Context, stats *solver.Stats) (need queue.Capacities, err error) {
			result, err = follow(ctx, spec, tree, stats)
			return result.Capacities, err
		},
		func(ctx context.Context, stats *solver.Stats) (queue.Capacities, error) {
			return gauge(ctx, spec, tree, options.Settings, stats)
		})
	if err == nil && stats.Engine == solver.SAT {
		result, err = follow(ctx, spec, tree, &solver.Stats{})
	}
	switch {
	case race.Stopped(ctx, err):
		return SuiteResult{Verdict: Unknown, Stats: stats}, nil
	case err != nil:
		return SuiteResult{}, err
	case need != result.Capacities:
		return SuiteResult{}, fmt.Errorf("%w: the SAT engine says %v, and the replay %v", solver.ErrInternal, need, result.Capacities)
	}
	result.Verdict, result.Stats = Minimal, stats
	return result, nil
}

// prefixTree lists the distinct prefixes by their length. A suite with no trace has none.
func prefixTree(spec *models.LTS, suite *models.QueueSuite) ([][]prefix, error) {
	type branch struct {
		depth, parent int
		action        models.Action
	}
	var tree [][]prefix
	known := map[branch]int{}
	for number, test := range suite.Tests {
		for _, w := range test.Traces {
			if tree == nil {
				tree = [][]prefix{{{word: models.Word{}}}}
			}
			at := 0
			for i, a := range w {
				if err := trace.CheckAction(spec, a); err != nil {
					return nil, fmt.Errorf("test %d of the suite: %w", number+1, err)
				}
				if len(tree) == i+1 {
					tree = append(tree, nil)
				}
				key := branch{i, at, a}
				if _, has := known[key]; !has {
					known[key], tree[i+1] = len(tree[i+1]), append(tree[i+1], prefix{w[:i+1], at})
				}
				at = known[key]
			}
		}
	}
	return tree, nil
}

// fills reports whether the queues can be longer after this prefix than before it.
func (p prefix) fills() bool { return len(p.word) == 0 || p.word[len(p.word)-1].Kind == models.Input }

// descend gives the views of a level from those of the level above.
func descend[View any](level []prefix, above []View, after func(View, models.Action) View) []View {
	views := make([]View, len(level))
	for i, p := range level {
		if views[i] = above[p.parent]; len(p.word) > 0 {
			views[i] = after(views[i], p.word[len(p.word)-1])
		}
	}
	return views
}

// follow is the explicit engine.
func follow(ctx context.Context, spec *models.LTS, tree [][]prefix, stats *solver.Stats) (SuiteResult, error) {
	result := SuiteResult{InputWitness: models.Word{}, OutputWitness: models.Word{}}
	views := []queue.View{queue.Specification(spec).Start()}
	for _, level := range tree {
		views = descend(level, views, queue.View.After)
		for i, p := range level {
			if ctx.Err() != nil {
				return SuiteResult{}, context.Cause(ctx)
			}
			stats.Nodes++
			if result.Unfit == nil && (!views[i].Possible() || p.fills() && views[i].Exception()) {
				result.Unfit = p.word
			}
			if !p.fills() {
				continue
			}
			load := views[i].Load()
			if load.Input > result.Input {
				result.Input, result.InputWitness = load.Input, p.word
			}
			if load.Output > result.Output {
				result.Output, result.OutputWitness = load.Output, p.word
			}
		}
	}
	return result, nil
}

// gauge is the SAT engine. It deepens along the traces, and then through the
// lengths of each queue until one can be ruled out.
func gauge(ctx context.Context, spec *models.LTS, tree [][]prefix, settings solver.Settings, stats *solver.Stats) (need queue.Capacities, err error) {
	session := deepen.Open(settings, stats)
	defer session.Close()
	encoder := word.NewGauge(session.Formula, spec)
	views := []word.View{encoder.Start(spec.Initial())}
	err = session.Grow(ctx, len(tree)-1, func(depth int) {
		views = descend(tree[depth], views, encoder.After)
		for i, p := range tree[depth] {
			if p.fills() {
				encoder.Measure(views[i])
			}
		}
	}, func(solution cnf.Assignment) {
		for i := range views {
			views[i] = views[i].Prune(solution)
		}
	})
	least := func(exceeds func(n int) cnf.Lit) (capacity queue.Capacity) {
		if err == nil {
			_, err = session.Run(ctx, int(queue.Unbounded)-1, deepen.Question{
				Extend: func(int) {},
				Goal:   func(n int) ([]cnf.Lit, bool) { return []cnf.Lit{exceeds(n).Not()}, true },
				Found: func(n int, _ cnf.Assignment) (bool, error) {
					capacity = queue.Capacity(n)
					return true, nil
				},
			})
		}
		return capacity
	}
	need = queue.Capacities{Input: least(encoder.InputsExceed), Output: queue.Unbounded}
	if err != nil {
		return need, err
	}
	unbounded, err := session.Forces(ctx, encoder.OutputsUnbounded())
	if !unbounded {
		need.Output = least(func(int) cnf.Lit { return encoder.OutputsExceedNext() })
	}
	return need, err
}
