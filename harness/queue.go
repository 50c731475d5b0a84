package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/keyhole/keyhole/internal/wellformed"
	"github.com/keyhole/keyhole/models"
)

// RunQueue runs a suite of adaptive tests against a system.
func RunQueue(ctx context.Context, suite *models.QueueSuite, system Endpoint, options Options) (*Report, error) {
	options, err := options.withDefaults()
	if err != nil {
		return nil, err
	}
	if len(suite.Tests) == 0 {
		return nil, errNoTests
	}
	options.Tick = 0 // these tests have no times
	r := &run{Options: options, sides: map[string]Endpoint{"": system}, alphabet: map[models.Action]bool{}}
	for i, test := range suite.Tests {
		if err := checkQueueTest(test); err != nil {
			return nil, fmt.Errorf("test %d: %w", i+1, err)
		}
		for _, node := range test.Nodes {
			for action := range node.Observe {
				r.alphabet[action] = true
			}
		}
		for _, trace := range test.Traces {
			r.flood = max(r.flood, len(trace))
		}
	}
	r.flood += maxFlood + max(suite.MaxOutputs, 0)
	for _, name := range r.Silent {
		if r.alphabet[models.Out(name)] {
			return nil, fmt.Errorf("the suite waits for %s, which is silent: make the suite again with the same silent outputs", show(models.Out(name)))
		}
	}
	report := r.all(ctx, len(suite.Tests), func(i int) tester {
		return &queueTester{suite.Tests[i], suite.MaxOutputs, make([]int, len(suite.Tests[i].Traces)), false}
	})
	report.divideTargets(suite)
	return report, nil
}

func (r *Report) divideTargets(suite *models.QueueSuite) {
	covered, listed := map[models.Move]bool{}, map[models.Move]bool{}
	for _, result := range r.Results {
		for _, move := range result.Covered {
			covered[move] = true
		}
	}
	for _, test := range suite.Tests {
		for _, target := range test.Targets {
			switch {
			case listed[target.Move]:
			case covered[target.Move]:
				r.Covered = append(r.Covered, target.Move)
			default:
				r.Missed = append(r.Missed, target.Move)
			}
			listed[target.Move] = true
		}
	}
}

func checkQueueTest(test models.QueueTest) error {
	if len(test.Nodes) == 0 {
		return errors.New("it has traces but no nodes, so it cannot reach a verdict")
	}
	return wellformed.QueueTest(test)
}

type queueTester struct {
	models.QueueTest
	maxOutputs int
	reached    []int // the longest prefix of each trace that a passing attempt has shown
	passed     bool  // some attempt has
}

func (t *queueTester) messages() int { return len(t.Nodes) }

func (t *queueTester) attempt(w *wire) *ending {
	shown := make([]int, len(t.Traces))
	node, beyond := t.Nodes[0], 0
	for !node.Passes() && (t.maxOutputs <= 0 || beyond < t.maxOutputs) {
		next, e := t.step(w, node)
		if e != nil {
			return e
		}
		node = t.Nodes[next]
		if !t.follow(shown, w.observed) && w.observed[len(w.observed)-1].Kind == models.Output {
			beyond++
		}
	}
	return t.judge(shown, w.observed)
}

// step adds one action to what the wire has observed.
func (t *queueTester) step(w *wire, node models.Node) (models.NodeID, *ending) {
	if node.Sends() {
		return node.Next, w.send(w.links[0], node.Send)
	}
	// If the test goes on after delta, an output that was only slow could fail it later.
	observe := w.reply
	if next, allowed := node.Observe[models.Delta]; allowed && (len(node.Observe) == 1 || t.Nodes[next].Passes()) {
		observe = w.quiet
	}
	seen, e := observe()
	if e != nil {
		return 0, e
	}
	next, allowed := node.Observe[seen.action]
	if !allowed {
		return 0, w.unexpected(seen, slices.SortedFunc(maps.Keys(node.Observe), func(a, b models.Action) int {
			return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
		})...)
	}
	if seen.action == models.Delta {
		w.observed = append(w.observed, models.Delta)
	}
	return next, nil
}

// follow extends the shown prefixes by the last action, and reports whether any grew.
func (t *queueTester) follow(shown []int, observed models.Word) (onTrace bool) {
	last := len(observed) - 1
	for i, trace := range t.Traces {
		if shown[i] == last && last < len(trace) && trace[last] == observed[last] {
			shown[i]++
			onTrace = true
		}
	}
	return onTrace
}

// judge passes an attempt that followed some trace to its goal.
func (t *queueTester) judge(shown []int, observed models.Word) *ending {
	t.passed = true
	nearest, achieved := -1, len(t.Traces) == 0
	for i := range t.Traces {
		t.reached[i] = max(t.reached[i], shown[i])
		if goal, has := t.goal(i); has && shown[i] >= goal {
			achieved = true
		} else if has && (nearest < 0 || shown[i] > shown[nearest]) {
			nearest = i
		}
	}
	if achieved {
		return nil
	}
	at := shown[nearest]
	if at == len(observed) {
		return end(Inconclusive, "the test ended before %s", show(t.Traces[nearest][at]))
	}
	return end(Inconclusive, "the system chose %s, which is allowed, where the test needs %s", show(observed[at]), show(t.Traces[nearest][at]))
}

// goal is how much of a trace must be shown: up to its last target. In a test
// with no targets it is all that the nodes allow, which of a counterexample is
// all but the offending action.
func (t *queueTester) goal(trace int) (length int, has bool) {
	for _, target := range t.Targets {
		if target.Trace == trace {
			length, has = max(length, target.Length), true
		}
	}
	if len(t.Targets) > 0 {
		return length, has
	}
	node := t.Nodes[0]
	for _, action := range t.Traces[trace] {
		next, allowed := node.Observe[action]
		if node.Sends() {
			next, allowed = node.Next, node.Send == action
		}
		if !allowed {
			break
		}
		node = t.Nodes[next]
		length++
	}
	return length, true
}

func (t *queueTester) covered() (moves []models.Move, all bool) {
	for _, target := range t.Targets {
		if t.passed && t.reached[target.Trace] >= target.Length {
			moves = append(moves, target.Move)
		}
	}
	// A test with no targets hunts a fault, which one more attempt may yet show.
	return moves, len(moves) == len(t.Targets) && len(moves) > 0
}
