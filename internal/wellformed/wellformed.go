// Package wellformed checks a test before it is used, whether it was read from a
// file or made by a program.
package wellformed

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
)

// QueueTest returns an error if a part of the test points nowhere, has an action
// of the wrong kind, or could repeat for ever.
func QueueTest(test models.QueueTest) error {
	for _, trace := range test.Traces {
		for _, a := range trace {
			if a != models.Delta && (a.Name == "" || a.Kind == models.Plain) {
				return fmt.Errorf("%s cannot stand in a trace, which has ?inputs, !outputs and delta", phrase.Excerpt(a.String()))
			}
		}
	}
	for _, target := range test.Targets {
		if target.Trace < 0 || target.Trace >= len(test.Traces) || target.Length < 0 || target.Length > len(test.Traces[target.Trace]) {
			return fmt.Errorf("the target %v points outside the traces", target.Move)
		}
	}
	for i, node := range test.Nodes {
		if err := checkNode(node, models.NodeID(len(test.Nodes))); err != nil {
			return fmt.Errorf("node %d %w", i, err)
		}
	}
	return checkEnds(test.Nodes)
}

// checkEnds allows only cycles of outputs, which the suite's bound on outputs ends.
func checkEnds(nodes []models.Node) error {
	component := graph.Directed{Size: len(nodes), Successors: func(n models.State, visit func(models.State)) {
		if nodes[n].Sends() {
			visit(models.State(nodes[n].Next))
		}
		for _, next := range nodes[n].Observe {
			visit(models.State(next))
		}
	}}.Components().Of
	for n, node := range nodes {
		next, quiet := node.Observe[models.Delta]
		if quiet && component[next] == component[n] || node.Sends() && component[node.Next] == component[n] {
			return fmt.Errorf("node %d is on a cycle, so the test might never end", n)
		}
	}
	return nil
}

func checkNode(node models.Node, count models.NodeID) error {
	switch {
	case node.Send != models.Action{} && (!node.Sends() || node.Send.Name == ""):
		return fmt.Errorf("sends %s, which is not an input", phrase.Excerpt(node.Send.String()))
	case node.Sends() && node.Observe != nil:
		return errors.New("both sends and observes")
	case node.Next < 0 || node.Next >= count:
		return fmt.Errorf("leads to node %d, which does not exist", node.Next)
	}
	byText := func(a, b models.Action) int { return strings.Compare(a.String(), b.String()) }
	for _, a := range slices.SortedFunc(maps.Keys(node.Observe), byText) {
		if a.Kind != models.Output && a != models.Delta {
			return fmt.Errorf("observes %s, which is neither an output nor delta", phrase.Excerpt(a.String()))
		}
		if next := node.Observe[a]; next < 0 || next >= count {
			return fmt.Errorf("leads to node %d, which does not exist", next)
		}
	}
	return nil
}
