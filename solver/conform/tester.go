package conform

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver/internal/delayed"
)

// Suite turns the counterexample that [Check] found, for the same models and a
// relation through queues, into a suite of one test. A system that shows the word
// fails it, and one that behaves as the specification does passes.
func Suite(ctx context.Context, impl, spec *models.LTS, relation Relation, result Result) (*models.QueueSuite, error) {
	switch {
	case !relation.Delayed():
		return nil, fmt.Errorf("a test works through queues, and relation %s does not", relation)
	case result.Verdict != Fails:
		return nil, errors.New("there is no counterexample to turn into a test")
	case result.Reversed:
		impl, spec = spec, impl
	}
	word := result.Counterexample
	if relation == AsyncQuiescent {
		word = append(slices.Clip(word), models.Delta)
	}
	system := queue.Specification(widened(spec, delayed.Union(impl))) // the trap shows any output
	if relation.async() {
		system = queue.Implementation(queue.CompleteWithSink(spec, word))
	}
	test, err := system.Test(ctx, []models.Word{word})
	if err != nil {
		return nil, err
	}
	if !relation.seesQuiescence() {
		allowSilence(&test)
	}
	suite := &models.QueueSuite{Tests: []models.QueueTest{test}}
	if graph.Cycle(spec, models.Output, models.Internal) != nil {
		suite.MaxOutputs = 2 * spec.StateCount()
	}
	return suite, nil
}

// allowSilence makes quiescence pass wherever it would fail.
func allowSilence(test *models.QueueTest) {
	pass := slices.IndexFunc(test.Nodes, models.Node.Passes)
	if pass < 0 {
		pass, test.Nodes = len(test.Nodes), append(test.Nodes, models.Node{})
	}
	for _, node := range test.Nodes {
		if _, allowed := node.Observe[models.Delta]; node.Observe != nil && !allowed {
			node.Observe[models.Delta] = models.NodeID(pass)
		}
	}
}
