package render

import (
	"fmt"
	"strings"
)

// Graph is a picture for Graphviz, with one box for each thing that is added to it.
// The zero value is empty. Names stand only in labels, never in identifiers.
type Graph struct {
	boxes []*box
	nodes int
	edges int
}

// Edges is the number of arrows to lay out.
func (g *Graph) Edges() int { return g.edges }

// Nodes is the number of nodes to lay out.
func (g *Graph) Nodes() int { return g.nodes }

// box is the part of a graph that shows one model or test.
type box struct {
	graph *Graph
	title string
	body  strings.Builder
}

// node numbers a node of a whole graph.
type node int

func (g *Graph) box(title string) *box {
	b := &box{graph: g, title: title}
	g.boxes = append(g.boxes, b)
	return b
}

// node takes further attributes, each after a comma.
func (b *box) node(label, attributes string) node {
	n := node(b.graph.nodes)
	b.graph.nodes++
	fmt.Fprintf(&b.body, "    n%d [label=%s%s];\n", n, quoted(label), attributes)
	return n
}

func (b *box) edge(from, to node, label, attributes string) {
	b.graph.edges++
	if label != "" {
		label = " " + strings.ReplaceAll(label, "\n", " \n ") + " " // keeps the text off the line
	}
	fmt.Fprintf(&b.body, "    n%d -> n%d [label=%s%s];\n", from, to, quoted(label), attributes)
}

func (b *box) start(n node) {
	b.edge(b.node("", `, shape=point, width=0.1, fillcolor="`+ink+`"`), n, "", "")
}

// quoted makes a label. Graphviz expands both backslashes and HTML entities in one.
// It also refuses a very long string, so each line is a string of its own.
func quoted(text string) string {
	escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n" + "`).Replace(text)
	return `"` + escaped + `"`
}

func coloured(colour string) string { return fmt.Sprintf(`, color=%q, fontcolor=%[1]q`, colour) }

// DOT writes the graph in Graphviz's language.
func (g *Graph) DOT() string {
	var out strings.Builder
	fmt.Fprintf(&out, `digraph keyhole {
  graph [fontname=Helvetica, fontsize=13, fontcolor=%[1]q, pad=0.15, nodesep=0.35, ranksep=0.35];
  node [fontname=Helvetica, fontsize=12, fontcolor=%[1]q, shape=box, style="rounded,filled", height=0.36, width=0.5, color=%[2]q, fillcolor=%[3]q];
  edge [fontname=Helvetica, fontsize=11, fontcolor=%[1]q, color=%[2]q, arrowsize=0.7];
`, ink, faint, paper)
	for i, b := range g.boxes {
		if len(g.boxes) == 1 {
			out.WriteString(b.body.String())
			break
		}
		fmt.Fprintf(&out, "  subgraph cluster%d {\n    graph [label=%s, style=rounded, color=%q, margin=14];\n%s  }\n", i, quoted(b.title), rule, &b.body)
	}
	return out.String() + "}\n"
}
