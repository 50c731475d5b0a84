package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keyhole/keyhole/models"
)

// Diagram is a model as states and labelled arrows, which are in the model's order.
type Diagram struct {
	name    string
	states  []state
	initial []models.State
	arcs    []arc
}

type state struct {
	label string
	final bool
}

type arc struct {
	from, to models.State
	label    string
	kind     models.Kind
}

// OfLTS is the diagram of a transition system.
func OfLTS(m *models.LTS) Diagram {
	d := Diagram{name: m.Name(), initial: m.Initial()}
	for s := range models.State(m.StateCount()) {
		d.states = append(d.states, state{shown(m.StateName(s)), m.IsFinal(s)})
	}
	for _, t := range m.Transitions() {
		d.arcs = append(d.arcs, arc{t.From, t.To, shownAction(m.Action(t.Label)), m.Kind(t.Label)})
	}
	return d
}

// OfMachine is the diagram of a Mealy or timed machine.
func OfMachine(m *models.Machine) Diagram {
	d := Diagram{name: m.Name(), initial: m.Initial()}
	for s := range models.State(m.StateCount()) {
		d.states = append(d.states, state{label: shown(m.StateName(s))})
	}
	for _, r := range m.Rules() {
		guard := ""
		if r.Guard != models.Always {
			guard = " " + r.Guard.String()
		}
		label := shown(m.Inputs()[r.Input]) + guard + " / " + delayed(shown(m.Outputs()[r.Output]), r.Delay)
		d.arcs = append(d.arcs, arc{from: r.From, to: r.To, label: label})
	}
	return d
}

func delayed(output string, delay models.Ticks) string {
	if delay == 0 {
		return output
	}
	return fmt.Sprintf("%s after %d", output, delay)
}

// OfRefusals is the diagram of a refusal graph. Under its number each state has
// the maximal sets that it may refuse.
func OfRefusals(g *models.RefusalGraph) Diagram {
	d := OfLTS(g.LTS)
	for s := range d.states {
		for _, refusal := range g.Refusals(models.State(s)) {
			var lines []string
			for few := range slices.Chunk(refusal, 4) {
				lines = append(lines, listed(few, ", "))
			}
			d.states[s].label += "\n{" + strings.Join(lines, ",\n") + "}"
		}
	}
	return d
}

// states draws the states of a diagram, and gives the node of state 0.
func (b *box) states(d Diagram) node {
	first := node(b.graph.nodes)
	for _, s := range d.states {
		b.node(s.label, either(s.final, ", peripheries=2", ""))
	}
	for _, s := range d.initial {
		b.start(first + node(s))
	}
	return first
}

func kindStyle(kind models.Kind) string {
	switch kind {
	case models.Input:
		return coloured(blue)
	case models.Internal, models.Quiet:
		return ", style=dashed"
	}
	return ""
}

// Add draws a model. Like transitions between the same states share an arrow.
func (g *Graph) Add(d Diagram) {
	b := g.box(shown(d.name))
	first := b.states(d)
	for _, bundle := range d.bundles(func(i int) int { return int(d.arcs[i].kind) }) {
		b.bundle(d, first, bundle, kindStyle(d.arcs[bundle[0]].kind))
	}
}

// bundles groups the numbers of the arcs that have the same ends and class.
// Drawn apart, the loops of a complete machine would bury one another.
func (d Diagram) bundles(class func(arc int) int) (bundles [][]int) {
	index := map[[3]int]int{}
	for i, a := range d.arcs {
		key := [3]int{int(a.from), int(a.to), class(i)}
		if _, known := index[key]; !known {
			index[key], bundles = len(bundles), append(bundles, nil)
		}
		bundles[index[key]] = append(bundles[index[key]], i)
	}
	return bundles
}

// bundle draws one arrow, with a line of its label for each arc.
func (b *box) bundle(d Diagram, first node, arcs []int, attributes string) {
	labels := make([]string, len(arcs))
	for line, i := range arcs {
		labels[line] = d.arcs[i].label
	}
	a := d.arcs[arcs[0]]
	b.edge(first+node(a.from), first+node(a.to), strings.Join(labels, "\n"), attributes)
}

// Wire is what one component sends to another. The tester has no name.
type Wire struct {
	From, To string
	Messages []string
}

// AddWiring draws who sends what to whom in a network.
func (g *Graph) AddWiring(wires []Wire) {
	b, nodes := g.box("wiring"), map[string]node{}
	component := func(name string) node {
		if _, drawn := nodes[name]; !drawn {
			nodes[name] = b.node(either(name == "", "tester", shown(name)), either(name == "", ", style=dashed", ", style=filled"))
		}
		return nodes[name]
	}
	for _, w := range wires {
		messages := make([]string, len(w.Messages))
		for i, message := range w.Messages {
			messages[i] = shown(message)
		}
		b.edge(component(w.From), component(w.To), strings.Join(messages, "\n"), "")
	}
}
