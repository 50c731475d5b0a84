package cover

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/covering"
	"github.com/keyhole/keyhole/solver/internal/setcover"
)

// hit is a transition that a word covers at its least k, with its first so many actions.
type hit struct {
	transition int32
	length     int
}

// Suite builds the tests of Procedures 1 and 2 for the covered transitions, with
// the verdicts of Definition 3. It keeps only as many traces as it takes to cover
// each of them at its least k.
func (r *Result) Suite(ctx context.Context) (*models.QueueSuite, error) {
	var words []models.Word
	var hits [][]hit
	var sets []setcover.Set
	listed, cache := map[*covering.Witness]bool{}, map[*covering.Prefix][]int32{}
	for i, w := range r.witnesses {
		if w == nil || listed[w] {
			continue
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		listed[w] = true
		set, found := setcover.Set{Cost: 1 + w.Inputs}, r.hits(w, cache)
		for _, h := range found {
			set.Elements = append(set.Elements, h.transition)
		}
		words, hits, sets = append(words, r.Transitions[i].Trace), append(hits, found), append(sets, set)
	}
	kept, err := setcover.Least(ctx, solver.Settings{}, sets)
	if err != nil {
		return nil, err
	}
	var chosen []models.Word
	hitsOf := map[string][]hit{}
	for _, i := range kept.Chosen {
		chosen, hitsOf[words[i].String()] = append(chosen, words[i]), hits[i]
	}
	suite := &models.QueueSuite{Tests: []models.QueueTest{}}
	if r.problem.Cyclic {
		suite.MaxOutputs = r.MaxOutputs
	}
	system, targeted := queue.Specification(r.problem.LTS), make([]bool, len(r.Transitions))
	for _, group := range queue.Group(chosen) {
		test, err := system.Test(ctx, group)
		if err != nil {
			return nil, err
		}
		for trace, word := range group {
			for _, h := range hitsOf[word.String()] {
				if !targeted[h.transition] {
					targeted[h.transition] = true
					test.Targets = append(test.Targets, models.Target{Move: r.Transitions[h.transition].Move, Trace: trace, Length: h.length})
				}
			}
		}
		suite.Tests = append(suite.Tests, test)
	}
	return suite, nil
}

func (r *Result) hits(w *covering.Witness, cache map[*covering.Prefix][]int32) []hit {
	var hits []hit
	before, prefix := (*covering.Prefix)(nil), r.replay.Root
	for length := 0; length <= len(w.Word); length++ {
		if length > 0 {
			before, prefix = prefix, r.replay.After(prefix, w.Word[length-1])
		}
		transitions, known := cache[prefix]
		if !known {
			if tau, has := r.problem.Label(models.Tau); has {
				transitions = r.leastAt(prefix.States, tau, prefix.Inputs)
			}
			if length > 0 {
				transitions = slices.Concat(r.leastAt(before.States, w.Word[length-1], prefix.Inputs), transitions)
			}
			cache[prefix] = transitions
		}
		for _, t := range transitions {
			hits = append(hits, hit{t, length})
		}
	}
	return hits
}

// leastAt lists the transitions from the states with this label whose least k is the given one.
func (r *Result) leastAt(states []models.State, l models.Label, k int) []int32 {
	var found []int32
	for _, s := range states {
		for i, t := range r.problem.From(s) {
			if answer := &r.Transitions[r.problem.Offset(s)+i]; t.Label == l && answer.Status == Covered && answer.K == k {
				found = append(found, int32(answer.index))
			}
		}
	}
	return found
}
