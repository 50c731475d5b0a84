package interop_test

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/interop"
)

// nearestFault is the least number of inputs that ends in a broken dialogue, or 0
// if more than four would be needed.
func nearestFault(n *models.Network) int {
	for queue := [][]models.Step{nil}; len(queue) > 0 && len(queue[0]) < 4; queue = queue[1:] {
		for _, port := range n.Inputs() {
			steps := n.Run(append(slices.Clone(queue[0]), models.Step{Input: n.Message(port)}))
			if last := steps[len(steps)-1]; last.Outcome == "" {
				queue = append(queue, steps)
			} else if len(last.Messages) > 0 {
				return len(steps)
			}
		}
	}
	return 0
}

func TestTestsAndFaultsReplayOnTheNetwork(t *testing.T) {
	outcomes := map[models.Outcome]int{}
	for seed := range 600 {
		n := testmodel.Network(testmodel.Rand(seed), testmodel.NetworkShape{Machines: 2 + seed%2, MaxStates: 3, Partial: true})
		replay := func(steps []models.Step) {
			steps = slices.Clone(steps)
			for i := range steps {
				steps[i].ID = ""
			}
			if got := n.Run(steps); !reflect.DeepEqual(got, steps) {
				t.Fatalf("seed %d: the network does %v, not %v", seed, got, steps)
			}
		}
		c, err := interop.Compose(t.Context(), n, solver.Settings{})
		if err != nil {
			continue // they share no message
		}
		for _, fault := range c.Faults {
			replay(fault.Steps)
			outcomes[fault.Steps[len(fault.Steps)-1].Outcome]++
		}
		if want := nearestFault(n); want > 0 && (len(c.Faults) == 0 || len(c.Faults[0].Steps) != want) {
			t.Fatalf("seed %d: the faults are %v, and the nearest takes %d steps", seed, c.Faults, want)
		}
		result, err := interop.Generate(t.Context(), c, interop.Options{Criterion: interop.Transitions})
		if err != nil {
			t.Fatal(err)
		}
		for test := range result.Tests() {
			replay(test.Steps)
			outcomes[""]++
		}
	}
	if outcomes[""] < 100 || outcomes[models.Livelock] < 20 || outcomes[models.Undefined] < 20 {
		t.Errorf("too few cases: %v", outcomes)
	}
}

func TestUnsuitableMachines(t *testing.T) {
	for want, machines := range map[string][]string{
		"share no message": {"s a/x s", "s b/y s"},
		"m1 is timed":      {"s a/u s", "s u/y s [0,2)"},
	} {
		if _, err := interop.Compose(t.Context(), testmodel.ParseNetwork(machines...), solver.Settings{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := interop.Ready(testmodel.ParseMachine("m", "s a/x s; s a/y s")); err == nil || !strings.Contains(err.Error(), "nondeterministic") {
		t.Errorf("got %v", err)
	}
}

func ExampleGenerate() {
	client, server := models.MachineBuilder{Name: "client"}, models.MachineBuilder{Name: "server"}
	client.Edge("idle", "open", "HELLO", "waiting")
	client.Edge("waiting", "WELCOME", "opened", "done")
	client.Edge("waiting", "SORRY", "refused", "done")
	server.Edge("up", "HELLO", "WELCOME", "serving")
	server.Edge("up", "drain", "draining", "down")
	server.Edge("down", "HELLO", "SORRY", "down")
	a, _ := client.Build()
	b, _ := server.Build()
	network, _ := models.NewNetwork([]*models.Machine{a, b})

	composite, _ := interop.Compose(context.Background(), network, solver.Settings{})
	result, _ := interop.Generate(context.Background(), composite, interop.Options{Criterion: interop.Minimal})
	for test := range result.Tests() {
		fmt.Println("test:")
		for _, step := range test.Steps {
			fmt.Println(" ", step.Side, step.Input, step.Messages, step.Output)
		}
	}
	// Output:
	// test:
	//   client open [HELLO WELCOME] opened
	// test:
	//   server drain [] draining
	//   client open [HELLO SORRY] refused
}
