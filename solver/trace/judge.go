package trace

import (
	"context"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
)

// window is how many actions a judge remembers at least, and half of the most,
// for the run behind its verdict.
const window = 256

// Judge is the explicit engine. It takes a log one action at a time, in memory
// that follows the backlog of unread inputs and not the length of the log.
type Judge struct {
	view   queue.View
	length int
	quiet  bool // the log has a delta
	// verdict is empty until a prefix decides; at is then its length.
	verdict Verdict
	at      int
	// recent leads from base to the deciding action; middle is the view after the
	// first window of it.
	recent       models.Word
	base, middle queue.View
}

// NewJudge starts judging a log. Of the options only Start applies.
func NewJudge(spec *models.LTS, options Options) (*Judge, error) {
	if err := spec.CheckDirected(); err != nil {
		return nil, err
	}
	start := queue.Specification(spec).StartIn(options.start(spec))
	return &Judge{view: start, base: start}, nil
}

// Clone returns a judge that goes on from the same point, at no cost in the size
// of the model. The two must stay on one goroutine.
func (j *Judge) Clone() *Judge {
	clone := *j
	clone.recent = slices.Clone(j.recent)
	return &clone
}

// Add takes the next action, and reports whether it is the one that decides. An
// action outside the model's alphabet is one that no state has; see [CheckAction].
func (j *Judge) Add(a models.Action) (decides bool) {
	j.length++
	j.quiet = j.quiet || a == models.Delta
	if j.verdict != "" {
		// Only the whole word's membership in etraces is still open.
		if !j.quiet {
			j.view = j.view.After(a)
		}
		return false
	}
	if len(j.recent) == 2*window {
		j.base, j.recent = j.middle, slices.Delete(j.recent, 0, window)
	}
	if len(j.recent) == window {
		j.middle = j.view
	}
	j.view, j.recent, j.at = j.view.After(a), append(j.recent, a), j.length
	// Seeing something only rules runs out, so only an input can begin an exception.
	if a.Kind == models.Input && j.view.Exception() {
		j.verdict = Exception
	} else if !j.view.Possible() {
		j.verdict = Forbidden
	}
	return j.verdict != ""
}

func (j *Judge) decision() decision {
	if j.verdict == "" {
		return decision{Allowed, j.at, false}
	}
	return decision{j.verdict, j.at, j.verdict == Exception && (j.quiet || j.view.Exception())}
}

// Result is the judgement on the log so far. A search for the run behind it, which
// shares nothing with the judging, must bear it out. If the context ends first, its
// cause is the error.
func (j *Judge) Result(ctx context.Context) (Result, error) {
	d := j.decision()
	result := Result{
		Verdict: d.verdict, At: d.at, ExceptionTrace: d.exceptionTrace, Expected: []models.Action{},
		Stats: solver.Stats{Engine: solver.Explicit},
	}
	var behind queue.Resumption
	var possible bool
	var err error
	switch d.verdict {
	case Exception:
		behind, err = j.base.ResumeToException(ctx, j.recent)
	case Forbidden:
		before := j.recent[:len(j.recent)-1]
		if _, possible, err = j.base.Explain(ctx, j.recent); err != nil {
			break
		}
		behind, err = j.base.Resume(ctx, before)
		result.Expected = j.base.Follow(before).Expected()
	default:
		behind, err = j.base.Resume(ctx, j.recent)
		result.Expected = j.view.Expected()
	}
	if err != nil {
		return Result{}, err
	}
	if !behind.Found || possible {
		return Result{}, fmt.Errorf("%w: no run bears out the verdict %s at action %d", solver.ErrInternal, d.verdict, d.at)
	}
	result.Observed, result.Run = append(behind.Queued, j.recent...), behind.Run
	return result, nil
}
