package trace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
	"github.com/keyhole/keyhole/models/queue"
)

// MonitorOptions say where the conversations of a [Monitor] begin.
type MonitorOptions struct {
	// AnyState lets each begin in any reachable state. Its verdict is that from
	// the start that explains the most of it.
	AnyState bool
	// InFlight, with AnyState, is how many of its first outputs may answer inputs
	// from before the log. Those are passed over.
	InFlight int
}

// Monitor judges a log of interleaved conversations, told apart by keys. Its
// memory follows the conversations that are open, not the length of the log.
type Monitor struct {
	starts  []candidate
	open    map[string]*conversation
	worst   *conversation // the first with the worst verdict; if all are allowed, the latest
	summary Summary
}

// Summary is the judgement on a log. Its Result is that on the first forbidden
// conversation, or failing that on the first exception, or on the latest one.
type Summary struct {
	Result
	Finding                                           Finding // where Result was decided
	ActionCount                                       int
	ConversationCount, ForbiddenCount, ExceptionCount int
	// Findings lists the first hundred conversations that are not allowed.
	Findings []Finding
}

const maxFindings = 100

// Finding is the verdict on one conversation, with the line that decided it.
type Finding struct {
	Key     string  `json:"key"`
	Verdict Verdict `json:"verdict"`
	Line    int     `json:"line,omitempty"`
}

type conversation struct {
	Finding
	candidates []candidate // once there is a verdict, the one that gave it
	at         int         // the actions judged
}

// candidate is a guess at how a conversation began.
type candidate struct {
	*Judge
	skip int // outputs still to pass over
}

// NewMonitor starts judging a log against Q(Comp(spec)).
func NewMonitor(spec *models.LTS, options MonitorOptions) (*Monitor, error) {
	if options.InFlight < 0 || options.InFlight > 0 && !options.AnyState {
		return nil, errors.New("outputs can be in flight only in a log that may begin in any state")
	}
	judge, err := NewJudge(spec, Options{})
	if err != nil {
		return nil, err
	}
	m := &Monitor{starts: []candidate{{Judge: judge}}, open: map[string]*conversation{}}
	if options.AnyState {
		m.starts = anyStart(spec, options.InFlight)
	}
	m.worst = &conversation{Finding: Finding{Verdict: Allowed}, candidates: m.starts}
	return m, nil
}

// anyStart keeps the starts apart: in one view, an input that any state leaves
// unspecified would make every log an exception.
func anyStart(spec *models.LTS, inFlight int) []candidate {
	system := queue.Specification(spec)
	var judges []*Judge
	for s, reachable := range graph.Of(spec).Reachable(spec.Initial()) {
		if reachable {
			view := system.StartIn([]models.State{models.State(s)})
			judges = append(judges, &Judge{view: view, base: view})
		}
	}
	var starts []candidate
	for skip := range inFlight + 1 {
		for _, judge := range judges {
			starts = append(starts, candidate{judge, skip})
		}
	}
	return starts
}

// Add takes the next action of a conversation, which stands at a line of the log.
func (m *Monitor) Add(key string, a models.Action, line int) {
	c := m.open[key]
	if c == nil {
		c = &conversation{Finding: Finding{Key: strings.Clone(key), Verdict: Allowed}}
		for _, start := range m.starts {
			c.candidates = append(c.candidates, candidate{start.Clone(), start.skip})
		}
		m.open[c.Key] = c
		m.summary.ConversationCount++
	}
	m.summary.ActionCount++
	if c.Verdict != Allowed {
		if c == m.worst {
			c.candidates[0].Add(a)
		}
		return
	}
	c.add(a)
	if m.worst.Verdict == Allowed || m.worst.Verdict == Exception && c.Verdict == Forbidden {
		m.worst = c
	}
	if c.Verdict != Allowed {
		m.record(c, line)
	}
}

func (m *Monitor) record(c *conversation, line int) {
	if c.Line = line; c.Verdict == Forbidden {
		m.summary.ForbiddenCount++
	} else {
		m.summary.ExceptionCount++
	}
	if len(m.summary.Findings) < maxFindings {
		m.summary.Findings = append(m.summary.Findings, c.Finding)
	}
	if c != m.worst {
		c.candidates = nil
	}
}

func (c *conversation) add(a models.Action) {
	c.at++
	var decided *Judge
	alive := c.candidates[:0]
	for _, guess := range c.candidates {
		switch {
		case guess.skip > 0 && a == models.Delta:
			// Nothing is in flight after silence, so a twin that skips no more has taken over.
		case guess.skip > 0 && a.Kind == models.Output:
			alive = append(alive, candidate{guess.Judge, guess.skip - 1})
		case guess.Add(a):
			decided = cmp.Or(decided, guess.Judge)
		default:
			alive = append(alive, guess)
		}
	}
	if c.candidates = alive; len(alive) == 0 {
		c.Verdict, c.candidates = decided.verdict, []candidate{{Judge: decided}}
	} else if c.at&(c.at-1) == 0 || c.at%window == 0 {
		c.merge()
	}
}

// merge drops the candidates that have come to the same view as an earlier one.
func (c *conversation) merge() {
	type future struct {
		view string
		skip int
	}
	if len(c.candidates) == 1 {
		return
	}
	seen := map[future]bool{}
	c.candidates = slices.Clone(slices.DeleteFunc(c.candidates, func(guess candidate) bool {
		f := future{guess.view.Key(), guess.skip}
		repeated := seen[f]
		seen[f] = true
		return repeated
	}))
}

// End closes a conversation, so that its key may begin another.
func (m *Monitor) End(key string) { delete(m.open, key) }

// Summary is the judgement on the log so far; see [Judge.Result].
func (m *Monitor) Summary(ctx context.Context) (Summary, error) {
	summary := m.summary
	result, err := m.worst.candidates[0].Result(ctx)
	result.At = m.worst.at
	summary.Result, summary.Finding = result, m.worst.Finding
	return summary, err
}
