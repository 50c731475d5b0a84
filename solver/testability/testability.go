// Package testability finds the deadlock faults of a component that no test
// through its environment can show (Drira, Azema, Soulas and Chemali, section 4).
package testability

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/race"
	"github.com/keyhole/keyhole/solver/refusal"
)

// Verdict is the answer in one word.
type Verdict string

// The verdicts.
const (
	Good     Verdict = "good"     // no state has a blind spot
	Degraded Verdict = "degraded" // some state has one
	Unknown  Verdict = "unknown"  // the context ended first
)

// Options tune [Analyse].
type Options struct{ solver.Settings }

// State is the finding for one state of the specification's refusal graph. Each
// set is a part of what the state offers, and each list has the smallest first.
type State struct {
	// Reached says whether the environment ever lets the component come here.
	Reached bool
	// Limits are the minimal refusals that a test through the environment detects.
	Limits [][]models.Action
	// BlindSpots are the maximal refusals that are faults, and that no such test detects.
	BlindSpots [][]models.Action
}

// Detects reports whether a test through the environment detects that the state
// refuses all of the actions, which it does exactly if they hold a limit.
func (s State) Detects(refused []models.Action) bool {
	return slices.ContainsFunc(s.Limits, func(limit []models.Action) bool {
		return !slices.ContainsFunc(limit, func(a models.Action) bool { return !slices.Contains(refused, a) })
	})
}

// Result is the answer of [Analyse].
type Result struct {
	Verdict Verdict
	// Graph is the specification's refusal graph, or nil if it was not finished.
	// Graph.Degrade(s, set).System() is an implementation with that fault.
	Graph *models.RefusalGraph
	// States follows the numbering of Graph. If the verdict is [Unknown], it has
	// only the first states, those that were settled.
	States []State
	Stats  solver.Stats
}

// Analyse finds the limits and blind spots of every state of a specification. If
// hiding the gates creates divergence, the error is a [*refusal.DivergenceError].
func Analyse(ctx context.Context, spec *models.LTS, env refusal.Environment, options Options) (Result, error) {
	var result Result
	err := result.analyse(ctx, spec, env, options.Settings)
	switch {
	case race.Stopped(ctx, err):
		result.Verdict = Unknown
	case err != nil:
		return Result{}, err
	case slices.ContainsFunc(result.States, func(s State) bool { return len(s.BlindSpots) > 0 }):
		result.Verdict = Degraded
	default:
		result.Verdict = Good
	}
	return result, nil
}

func (r *Result) analyse(ctx context.Context, spec *models.LTS, env refusal.Environment, settings solver.Settings) (err error) {
	// This shows a divergence in the author's own states, and before any blow-up.
	if _, err = env.Embed(ctx, spec); err != nil {
		return err
	}
	if r.Graph, err = refusal.Graph(ctx, spec, settings); err != nil {
		return err
	}
	survey, err := probeStates(ctx, r.Graph, env, settings)
	if err != nil {
		return err
	}
	var borders []border
	borders, r.Stats, err = race.Run(ctx, settings, survey.engine(settings, byHittingSets), survey.engine(settings, bySAT))
	r.Stats.Nodes += survey.nodes
	for s, p := range survey.problemOf {
		if p >= len(borders) {
			break
		}
		offered := r.Graph.Offered(models.State(s))
		r.States = append(r.States, State{survey.reached[s], named(borders[p].limits, offered), named(borders[p].blindSpots, offered)})
	}
	return err
}

// method finds the border of one problem.
type method func(context.Context, *problem, solver.Settings, *solver.Stats) (border, error)

// engine solves the problems in order, and checks each answer.
func (s *survey) engine(settings solver.Settings, solve method) race.Engine[[]border] {
	return func(ctx context.Context, stats *solver.Stats) (borders []border, err error) {
		for i, p := range s.problems {
			settings.Report("states", i, len(s.problems))
			b, err := solve(ctx, p, settings, stats)
			if err == nil {
				err = p.verify(ctx, b)
			}
			if err != nil {
				return borders, err
			}
			borders = append(borders, b)
		}
		return borders, nil
	}
}

func named(sets []set, offered []models.Action) [][]models.Action {
	lists := make([][]models.Action, len(sets))
	for i, s := range sets {
		lists[i] = make([]models.Action, 0, s.size())
		for a := range s.all {
			lists[i] = append(lists[i], offered[a])
		}
	}
	return lists
}
