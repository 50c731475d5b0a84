package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keyhole/keyhole/models"
)

const (
	dotStyle  = ", shape=circle, width=0.14, height=0.14, fixedsize=true"
	passStyle = `, color="` + green + `", fontcolor="` + green + `", fillcolor="#e6f5f0"`
)

// AddQueueTest draws the tester of test number n. An observation with no arrow fails
// the test. Of a test that has only traces, it draws those.
func (g *Graph) AddQueueTest(n int, test models.QueueTest) {
	b := g.box(fmt.Sprintf("test %d", n))
	if len(test.Nodes) == 0 {
		t := newTree(b)
		for _, trace := range test.Traces {
			at := t.root
			for _, a := range trace {
				at = t.child(at, a.String(), shownAction(a), kindStyle(a.Kind))
			}
		}
		return
	}
	first := node(g.nodes)
	for _, state := range test.Nodes {
		b.node(either(state.Passes(), "pass", ""), either(state.Passes(), passStyle, dotStyle))
	}
	b.start(first)
	for i, state := range test.Nodes {
		next := state.Observe
		if state.Sends() {
			next = map[models.Action]models.NodeID{state.Send: state.Next}
		}
		for _, a := range slices.SortedFunc(maps.Keys(next), func(a, b models.Action) int { return strings.Compare(a.String(), b.String()) }) {
			b.edge(first+node(i), first+node(next[a]), shownAction(a), kindStyle(a.Kind))
		}
	}
}

// AddSequences draws tests, by their numbers, as one tree in which they share their beginnings.
func (g *Graph) AddSequences(tests map[int]models.SequenceTest) {
	t := newTree(g.box("tests"))
	for _, n := range slices.Sorted(maps.Keys(tests)) {
		at := t.root
		for _, step := range tests[n].Steps {
			label := shown(step.Input)
			if !step.Wait.IsZero() {
				label += "@" + step.Wait.String()
			}
			label += " / " + either(step.Outcome != "", string(step.Outcome), delayed(shown(step.Output), step.Delay))
			at = t.child(at, fmt.Sprintf("%q %q %s", step.Input, step.Output, label), label, "")
		}
		t.edge(at, t.node(fmt.Sprintf("test %d", n), passStyle), "", ", style=dotted, arrowhead=none")
	}
}

// tree draws words so that they share their prefixes.
type tree struct {
	*box
	root     node
	children map[branch]node
}

type branch struct {
	parent node
	key    string // not the label, in which a long name is cut
}

func newTree(b *box) tree {
	t := tree{b, b.node("", dotStyle), map[branch]node{}}
	b.start(t.root)
	return t
}

func (t tree) child(parent node, key, label, attributes string) node {
	child, drawn := t.children[branch{parent, key}]
	if !drawn {
		child = t.node("", dotStyle)
		t.children[branch{parent, key}] = child
		t.edge(parent, child, label, attributes)
	}
	return child
}
