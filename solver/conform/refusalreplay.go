package conform

import (
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
	"github.com/keyhole/keyhole/solver"
)

// replayFailure confirms that the culprit can perform the word and then refuse the
// actions, and that the judge cannot. It returns the culprit's run. With a
// refusal, the word itself must be a trace of the judge.
func replayFailure(culprit, judge *models.LTS, word models.Word, refusal []models.Action) (models.Run, error) {
	ours, theirs := visitsAfter(culprit, word), visitsAfter(judge, word)
	end := refuser(culprit, ours, refusal)
	if end == nil || refuser(judge, theirs, refusal) != nil || len(refusal) > 0 && len(theirs) == 0 {
		return nil, fmt.Errorf("%w: the counterexample %v with the refusal %v fails its replay", solver.ErrInternal, word, refusal)
	}
	run := models.Run{}
	for ; end.previous != nil; end = end.previous {
		run = append(run, culprit.Move(end.step))
	}
	slices.Reverse(run)
	return run, nil
}

// visit is a run that ends in step.To.
type visit struct {
	step     models.Transition
	previous *visit
}

// visitsAfter has one run for each state that the word leads to.
func visitsAfter(m *models.LTS, word models.Word) []*visit {
	var visits []*visit
	met, length := make([]int, m.StateCount()), 1 // a state is among the visits if met equals length
	follow := func(from *visit, a models.Action) {
		for _, t := range m.From(from.step.To) {
			if m.Action(t.Label) == a && met[t.To] != length {
				met[t.To], visits = length, append(visits, &visit{t, from})
			}
		}
	}
	for _, s := range m.Initial() {
		met[s], visits = length, append(visits, &visit{step: models.Transition{To: s}})
	}
	for {
		for i := 0; i < len(visits); i++ {
			follow(visits[i], models.Tau)
		}
		if length > len(word) {
			return visits
		}
		before, a := visits, word[length-1]
		visits, length = nil, length+1
		for _, from := range before {
			follow(from, a)
		}
	}
}

// refuser finds a visit from which internal steps lead to none of the actions.
func refuser(m *models.LTS, visits []*visit, actions []models.Action) *visit {
	var direct []models.State
	for _, v := range visits {
		if slices.ContainsFunc(m.From(v.step.To), func(t models.Transition) bool { return slices.Contains(actions, m.Action(t.Label)) }) {
			direct = append(direct, v.step.To)
		}
	}
	accepts := graph.Of(m, models.Internal).Reverse().Reachable(direct)
	for _, v := range visits {
		if !accepts[v.step.To] {
			return v
		}
	}
	return nil
}
