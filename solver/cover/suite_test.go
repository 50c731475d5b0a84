package cover_test

import (
	"slices"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/cover"
)

// canFail runs a tester against every behaviour of an implementation on literal
// queues, up to a number of observations.
func canFail(test models.QueueTest, at models.NodeID, queues testmodel.Queues, observations int) bool {
	node := test.Nodes[at]
	if node.Sends() {
		return canFail(test, node.Next, queues.After(node.Send), observations)
	}
	if node.Passes() || observations == 0 {
		return false
	}
	for _, a := range []models.Action{models.Out("x"), models.Out("y"), models.Delta} {
		if after := queues.After(a); len(after.Configurations) > 0 {
			if next, allowed := node.Observe[a]; !allowed || canFail(test, next, after, observations-1) {
				return true
			}
		}
	}
	return false
}

// misbehave gives the specification the worst behaviour wherever it has none. The
// result conforms, and fails any test that sends an unspecified input.
func misbehave(spec *models.LTS) *models.LTS {
	b := spec.Edit()
	wild := b.FreshState("wild")
	for _, output := range spec.Labels(models.Output) {
		b.Add(wild, output, wild)
	}
	for _, s := range spec.PartiallySpecified() {
		for _, input := range spec.Labels(models.Input) {
			if len(spec.On(s, input)) == 0 {
				b.Add(s, input, wild)
			}
		}
	}
	return b.Build()
}

func suiteOf(t *testing.T, m *models.LTS) (*cover.Result, *models.QueueSuite) {
	result := solve(t, m, cover.Options{MaxInputs: 3, MaxOutputs: 3})
	suite, err := result.Suite(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result, suite
}

// This is Proposition 1.
func TestAConformingImplementationNeverFails(t *testing.T) {
	t.Parallel()
	for seed := range 400 {
		m := testmodel.LTS(testmodel.Rand(seed), testmodel.Shape{MaxStates: 6, Actions: actions, Cycles: seed%4 == 0})
		_, suite := suiteOf(t, m)
		for _, test := range suite.Tests {
			if canFail(test, 0, testmodel.NewQueues(misbehave(m), 7), 6) {
				t.Fatalf("%s: a false alarm from the test of %v", testmodel.Dump(m), test.Traces)
			}
		}
	}
}

func TestAWrongOutputAndSilenceAreCaught(t *testing.T) {
	_, suite := suiteOf(t, testmodel.Parse("0 ?a 1, 1 !x 2, 2 ?a 3, 3 !y 0"))
	for _, faulty := range []string{"0 ?a 1, 1 !x 2, 2 ?a 3, 3 !x 0, 4 !y 4", "0 ?a 1, 1 !x 2, 2 ?a 0, 4 !y 4"} {
		if len(suite.Tests) != 1 || !canFail(suite.Tests[0], 0, testmodel.NewQueues(testmodel.Parse(faulty), 7), 6) {
			t.Errorf("%s passes %v", faulty, suite.Tests)
		}
	}
}

func TestTheSuiteTargetsEachCoveredTransitionOnceAtItsLeastK(t *testing.T) {
	t.Parallel()
	for seed := range 400 {
		m := testmodel.LTS(testmodel.Rand(seed), testmodel.Shape{MaxStates: 7, Actions: actions, Cycles: seed%4 == 0})
		result, suite := suiteOf(t, m)
		got := slices.Repeat([]int{-1}, len(result.Transitions))
		for _, test := range suite.Tests {
			if len(test.Targets) == 0 {
				t.Fatalf("%s: the test of %v has no target", testmodel.Dump(m), test.Traces)
			}
			for _, target := range test.Targets {
				i := slices.IndexFunc(result.Transitions, func(u cover.Transition) bool { return u.Move == target.Move })
				word := test.Traces[target.Trace][:target.Length]
				if got[i] >= 0 || target.Action != models.Tau && word[len(word)-1] != target.Action {
					t.Fatalf("%s: a bad target %v of %v", testmodel.Dump(m), target, word)
				}
				got[i] = len(word.Only(models.Input))
			}
		}
		if want := leastK(result); !slices.Equal(got, want) {
			t.Fatalf("%s: targets at %v, want %v", testmodel.Dump(m), got, want)
		}
	}
}
