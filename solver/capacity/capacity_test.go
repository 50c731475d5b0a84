package capacity_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/capacity"
	"github.com/keyhole/keyhole/solver/cover"
)

func ExampleFront() {
	var b models.Builder
	b.Edge("idle", "?get", "header")
	b.Edge("header", "!ok", "body")
	b.Edge("body", "!text", "idle")
	result, _ := capacity.Front(context.Background(), b.Build(), capacity.Options{MaxInputs: 4})
	fmt.Printf("%+v\n", result.Front)
	// Output: [{Input:1 Output:2}]
}

var (
	actions = []string{"?a", "?b", "!x", "!y", "tau"}
	engines = []solver.Engine{solver.Explicit, solver.SAT}
)

func literalFront(coverings [][]testmodel.Covering, k int) []queue.Capacities {
	var front []queue.Capacities
	for in := range k + 1 {
		for out := 0; out < 40 && (front == nil || out < int(front[len(front)-1].Output)); out++ {
			fits := func(c testmodel.Covering) bool { return c.In <= in && c.Out <= out }
			if !slices.ContainsFunc(coverings, func(all []testmodel.Covering) bool { return all != nil && !slices.ContainsFunc(all, fits) }) {
				front = append(front, queue.Capacities{Input: queue.Capacity(in), Output: queue.Capacity(out)})
			}
		}
	}
	return front
}

func front(t *testing.T, m *models.LTS, engine solver.Engine, k solver.Bound) []queue.Capacities {
	result, err := capacity.Front(t.Context(), m, capacity.Options{Settings: solver.Settings{Engine: engine}, MaxInputs: k})
	if err != nil || result.Verdict != capacity.Minimal {
		t.Fatalf("%s, %s: %s, %v", testmodel.Dump(m), engine, result.Verdict, err)
	}
	return result.Front
}

func TestFrontsAgreeWithLiteralQueues(t *testing.T) {
	t.Parallel()
	tradeOffs := 0
	for seed := range 1200 {
		m := testmodel.LTS(testmodel.Rand(seed), testmodel.Shape{MaxStates: 6, Actions: actions})
		want := literalFront(testmodel.Coverings(m, 3, 100, 100), 3)
		tradeOffs += len(want) - 1
		for _, engine := range engines {
			if got := front(t, m, engine, 3); !slices.Equal(got, want) {
				t.Fatalf("%s, %s: got %v, want %v", testmodel.Dump(m), engine, got, want)
			}
		}
	}
	if tradeOffs == 0 {
		t.Error("no front had two points")
	}
}

func TestFrontsAgreeWithCyclesOfOutputs(t *testing.T) {
	t.Parallel()
	for seed := range 300 {
		m := testmodel.LTS(testmodel.Rand(seed), testmodel.Shape{MaxStates: 6, Actions: actions, Cycles: true})
		if explicit, sat := front(t, m, solver.Explicit, 4), front(t, m, solver.SAT, 4); !slices.Equal(explicit, sat) {
			t.Fatalf("%s: explicit %v, sat %v", testmodel.Dump(m), explicit, sat)
		}
	}
}

func TestAQueueThatACycleFillsIsUnbounded(t *testing.T) {
	m := testmodel.Parse("0 ?a 1, 1 !x 1, 1 ?b 1")
	want := []queue.Capacities{{Input: 1, Output: queue.Unbounded}}
	for _, engine := range engines {
		if got := front(t, m, engine, 2); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", engine, got, want)
		}
	}
}

func TestSuitesAgreeWithLiteralQueues(t *testing.T) {
	t.Parallel()
	for seed := range 500 {
		cycles, room := seed%4 == 0, 100
		if cycles {
			room = 12
		}
		m := testmodel.LTS(testmodel.Rand(seed), testmodel.Shape{MaxStates: 5, Actions: []string{"?a", "?b", "!x", "tau"}, Cycles: cycles})
		covered, err := cover.Transitions(t.Context(), m, cover.Options{MaxInputs: 3})
		if err != nil {
			t.Fatal(err)
		}
		suite, _ := covered.Suite(t.Context())
		want := literalNeed(m, suite, room)
		for _, engine := range engines {
			result, err := capacity.OfSuite(t.Context(), m, suite, capacity.Options{Settings: solver.Settings{Engine: engine}})
			if err != nil || result.Capacities != want || result.Unfit != nil {
				t.Fatalf("%s, %s: got %+v, %v, want %v", testmodel.Dump(m), engine, result, err, want)
			}
		}
	}
}

func literalNeed(m *models.LTS, suite *models.QueueSuite, room int) (need queue.Capacities) {
	for _, test := range suite.Tests {
		for _, word := range test.Traces {
			queues := testmodel.NewQueues(m, room)
			for i := 0; i <= len(word); i++ {
				if i > 0 {
					queues = queues.After(word[i-1])
				}
				in, out := queues.Load()
				if out == queues.Room {
					out = int(queue.Unbounded)
				}
				need = need.Max(queue.Capacities{Input: queue.Capacity(in), Output: queue.Capacity(out)})
			}
		}
	}
	return need
}
