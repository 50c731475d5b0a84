package graph_test

import (
	"fmt"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/multi"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
)

func TestComponentsAgreeWithGonum(t *testing.T) {
	for seed := range 2000 {
		m := testmodel.LTS(testmodel.Rand(seed), testmodel.Shape{MaxStates: 14, Actions: []string{"?a", "!x"}, Cycles: true})
		c := graph.Of(m).Components()
		if seed%2 == 0 {
			c = graph.DeepComponents(graph.Of(m))
		}
		theirs, cyclic := multi.NewDirectedGraph(), make([]bool, len(c.Members))
		for s := range m.StateCount() {
			theirs.AddNode(multi.Node(s))
		}
		for _, e := range m.Transitions() {
			theirs.SetLine(theirs.NewLine(multi.Node(e.From), multi.Node(e.To)))
			cyclic[c.Of[e.From]] = cyclic[c.Of[e.From]] || c.Of[e.From] == c.Of[e.To]
			if c.Of[e.From] > c.Of[e.To] {
				t.Fatalf("%s: %v goes against the order %v", testmodel.Dump(m), m.Move(e), c.Of)
			}
		}
		for _, nodes := range topo.TarjanSCC(theirs) {
			var want []models.State
			for _, node := range nodes {
				want = append(want, models.State(node.ID()))
			}
			if slices.Sort(want); !slices.Equal(c.Members[c.Of[want[0]]], want) {
				t.Fatalf("%s: %v is a component, but got %v", testmodel.Dump(m), want, c.Members)
			}
		}
		if !slices.Equal(c.Cyclic, cyclic) {
			t.Fatalf("%s: cyclic %v, want %v", testmodel.Dump(m), c.Cyclic, cyclic)
		}
	}
}

func TestComponentsOfALongRing(t *testing.T) {
	const size = 4_000_000
	ring := graph.Directed{Size: size, Successors: func(s models.State, visit func(models.State)) { visit((s + 1) % size) }}
	if c := ring.Components(); len(c.Members) != 1 || len(c.Members[0]) != size || !c.Cyclic[0] {
		t.Errorf("a ring has %d components", len(c.Members))
	}
}

func TestOnlyReachableFaultsCount(t *testing.T) {
	m := testmodel.Parse("a ?i b, c !x c, c ?i d")
	if cycle := graph.Cycle(m, models.Output); cycle != nil {
		t.Errorf("found the unreachable cycle %v", cycle)
	}
	if got := graph.Deadlocks(m); !slices.Equal(got, []models.State{1}) {
		t.Errorf("deadlocks %v, want only b", got)
	}
}

func ExampleCycle() {
	var b models.Builder
	b.Edge("idle", "?start", "on")
	b.Edge("on", "!tick", "off")
	b.Edge("off", "!tock", "on")
	fmt.Println(graph.Cycle(b.Build(), models.Output, models.Internal))
	// Output: [on -!tick-> off off -!tock-> on]
}
