package conform

import (
	"context"
	"fmt"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
)

// forbids judges a word of shown by the relation's definition, on the original
// specification between two queues.
func (q *question) forbids(word models.Word) bool {
	last := len(word) - 1
	switch q.relation {
	case AsyncQuiescent:
		return word[last] == models.Delta && !queue.AsyncQuiescent.Contains(q.spec, word[:last])
	case Async, AsyncPartial:
		return !queue.Async.Contains(q.spec, word)
	}
	view := queue.Specification(q.spec).Start()
	for _, a := range word {
		judged := q.relation == QueueSuspension || q.relation == QueueQuiescent && a == models.Delta
		if judged && view.Exception() {
			return false
		}
		view = view.After(a)
	}
	return !view.Possible()
}

// replay checks a counterexample, and finds the implementation's run behind it.
func (q *question) replay(ctx context.Context, word models.Word) (run models.Run, err error) {
	var shown bool
	if q.relation.async() {
		run, shown, err = queue.Language(q.relation).Explain(ctx, q.impl, word[:len(word)-q.uncounted])
	} else {
		run, shown, err = queue.Implementation(q.impl).Start().Explain(ctx, word)
	}
	if err != nil {
		return nil, err
	}
	if !shown || !q.forbids(word) {
		return nil, fmt.Errorf("%w: the counterexample to %s, %v, fails its replay", solver.ErrInternal, q.relation, word)
	}
	return run, nil
}
