package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
)

const (
	startPrefix = "__start"
	// start stands for a node that only points at initial states.
	start models.State = -1
)

// edgeStyle holds the attributes of an edge that mean something, as written.
type edgeStyle struct{ label, guard, delay, interop string }

// dotDefaults are the attributes that "node [...]" and "edge [...]" set.
type dotDefaults struct {
	final bool
	style edgeStyle
	id    string
}

// dotGraph collects the nodes and edges of one graph. What its labels mean is
// settled at the end, once all are known.
type dotGraph struct {
	*reader
	draft
	arrows   *[]int32 // the lines of the edges still to come
	defaults dotDefaults
	isFinal  []bool
	edges    []dotEdge
	styles   []placedStyle
	byStyle  map[edgeStyle]int32
	ids      map[int]string // by index into edges
}

type dotEdge struct {
	from, to    models.State
	style, line int32
}

// placedStyle is a distinct style, with the line of its first edge.
type placedStyle struct {
	edgeStyle
	line int
}

func (r *reader) parseDOT(text string) ([]*draft, error) {
	v, err := r.surveyDOT(text)
	if err != nil {
		return nil, err
	}
	var graphs []*dotGraph
	for b := range v.parsed {
		if b.err != nil {
			return nil, b.err
		}
		for i, graph := range b.graphs {
			if !graph.Directed {
				return nil, r.errorf(0, "the graph is undirected: a model is a digraph")
			}
			if i > 0 || !b.resumes {
				graphs = append(graphs, &dotGraph{reader: r, draft: draft{title: unquoteID(graph.ID)}, arrows: &v.arrows, byStyle: map[edgeStyle]int32{}, ids: map[int]string{}})
			}
			if err := graphs[len(graphs)-1].statements(graph.Stmts, nil); err != nil {
				return nil, err
			}
		}
	}
	drafts := make([]*draft, len(graphs))
	for i, g := range graphs {
		if err := g.finish(); err != nil {
			return nil, err
		}
		drafts[i] = &g.draft
	}
	return drafts, nil
}

// statements reads a list of statements. If members is not nil, it collects the nodes in them.
func (g *dotGraph) statements(list []ast.Stmt, members *[]models.State) (err error) {
	for _, statement := range list {
		switch s := statement.(type) {
		case *ast.NodeStmt:
			if state := g.node(s.Node, members); state != start {
				g.isFinal[state] = isFinal(s.Attrs, g.isFinal[state])
			}
		case *ast.AttrStmt:
			switch s.Kind {
			case ast.NodeKind:
				g.defaults.final = isFinal(s.Attrs, g.defaults.final)
			case ast.EdgeKind:
				g.defaults = g.defaults.with(s.Attrs)
			}
		case *ast.EdgeStmt:
			err = g.chain(s, members)
		case *ast.Subgraph:
			err = g.subgraph(s, members)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (g *dotGraph) subgraph(s *ast.Subgraph, members *[]models.State) error {
	outer := g.defaults
	err := g.statements(s.Stmts, members)
	g.defaults = outer
	return err
}

func (g *dotGraph) node(n *ast.Node, members *[]models.State) models.State {
	s := start
	if name := unquoteID(n.ID); !isStart(name) {
		if s = g.state(name); int(s) == len(g.isFinal) {
			g.isFinal = append(g.isFinal, g.defaults.final)
		}
	}
	if members != nil {
		*members = append(*members, s)
	}
	return s
}

func isStart(name string) bool {
	digits, ok := strings.CutPrefix(name, startPrefix)
	return ok && strings.Trim(digits, "0123456789") == ""
}

func isFinal(attributes []*ast.Attr, final bool) bool {
	for _, a := range attributes {
		if unquoteID(a.Key) == "shape" {
			final = unquoteID(a.Val) == "doublecircle"
		}
	}
	return final
}

func (d dotDefaults) with(attributes []*ast.Attr) dotDefaults {
	for _, a := range attributes {
		switch unquoteID(a.Key) {
		case "label":
			d.style.label = a.Val
		case "guard":
			d.style.guard = a.Val
		case "delay":
			d.style.delay = a.Val
		case "interop":
			d.style.interop = a.Val
		case "id":
			d.id = unquoteID(a.Val)
		}
	}
	return d
}

// vertex appends the nodes of one end of an edge to ends.
func (g *dotGraph) vertex(v ast.Vertex, ends []models.State, members *[]models.State) ([]models.State, error) {
	if n, ok := v.(*ast.Node); ok {
		return append(ends, g.node(n, members)), nil
	}
	var inner []models.State
	err := g.subgraph(v.(*ast.Subgraph), &inner)
	slices.Sort(inner)
	if inner = slices.Compact(inner); members != nil {
		*members = append(*members, inner...)
	}
	return inner, err
}

// chain reads a statement such as a -> b -> {c d} [label=x].
func (g *dotGraph) chain(s *ast.EdgeStmt, members *[]models.State) error {
	attributes := g.defaults.with(s.Attrs)
	sources, err := g.vertex(s.From, make([]models.State, 0, 1), members)
	for link := s.To; link != nil && err == nil; link = link.To {
		line := 0
		if lines := *g.arrows; len(lines) > 0 {
			line, *g.arrows = int(lines[0]), lines[1:]
		}
		var targets []models.State
		if targets, err = g.vertex(link.Vertex, nil, members); err == nil {
			err = g.connect(sources, targets, attributes, line)
		}
		sources = targets
	}
	return err
}

func (g *dotGraph) connect(sources, targets []models.State, attributes dotDefaults, line int) error {
	if err := g.imply(line, int64(len(sources))*int64(len(targets))-1); err != nil {
		return err
	}
	for _, from := range sources {
		for _, to := range targets {
			switch {
			case to == start:
				return g.errorf(line, "an edge cannot lead to %s, which only marks initial states", startPrefix)
			case from == start:
				g.initial = append(g.initial, to)
			default:
				if attributes.id != "" {
					g.ids[len(g.edges)] = attributes.id
				}
				g.edges = append(g.edges, dotEdge{from, to, g.style(attributes.style, line), int32(line)})
			}
		}
	}
	return nil
}

func (g *dotGraph) style(style edgeStyle, line int) int32 {
	number, known := g.byStyle[style]
	if !known {
		number = int32(len(g.styles))
		g.byStyle[style], g.styles = number, append(g.styles, placedStyle{style, line})
	}
	return number
}

func (g *dotGraph) finish() (err error) {
	for s, final := range g.isFinal {
		if final {
			g.final = append(g.final, models.State(s))
		}
	}
	labels := make([]dotLabel, len(g.styles))
	for i, style := range g.styles {
		if labels[i] = parseDOTLabel(style.label); labels[i].text == "" {
			return g.errorf(style.line, "the edge has no label: give it an action, or mark an initial state with an edge from %s0", startPrefix)
		}
	}
	if g.mealy, err = g.isMealy(labels); err != nil {
		return err
	}
	if g.mealy {
		err = g.finishMachine(labels)
	} else {
		err = g.finishSystem(labels)
	}
	g.edges, g.styles, g.byStyle, g.ids = nil, nil, nil, nil
	return err
}

// isMealy decides by all the labels, since a slash may be part of an action such as ?GET/index.
func (g *dotGraph) isMealy(labels []dotLabel) (bool, error) {
	pair := slices.IndexFunc(labels, dotLabel.isOnlyPair)
	single := slices.IndexFunc(labels, func(l dotLabel) bool { return l.pairs == nil })
	if pair >= 0 && single >= 0 {
		return false, g.errorf(g.styles[single].line, "the label %s is one action, but %s on line %d is an input and an output: a model has one kind of label (write \\/ for a slash in an action)",
			phrase.Excerpt(labels[single].text), phrase.Excerpt(labels[pair].text), g.styles[pair].line)
	}
	return pair >= 0, nil
}

func (g *dotGraph) finishSystem(labels []dotLabel) (err error) {
	numbers := make([]models.Label, len(labels))
	for i, style := range g.styles {
		if style.guard != "" || style.delay != "" {
			return g.errorf(style.line, "only a transition labelled input/output can have a guard or a delay, and this one is %s", phrase.Excerpt(labels[i].text))
		}
		if numbers[i], err = g.newLabel(&g.draft, style.line, markedAction(labels[i].text)); err != nil {
			return err
		}
	}
	g.transitions = make([]models.Transition, 0, len(g.edges))
	for _, e := range g.edges {
		if err := g.addTransition(&g.draft, int(e.line), models.Transition{From: e.from, Label: numbers[e.style], To: e.to}); err != nil {
			return err
		}
	}
	return nil
}

func (g *dotGraph) finishMachine(labels []dotLabel) (err error) {
	patterns := make([][]models.Rule, len(labels))
	for i, style := range g.styles {
		if patterns[i], err = g.patterns(style.edgeStyle, labels[i]); err != nil {
			return g.errorf(style.line, "%w", err)
		}
	}
	for _, e := range g.edges {
		if err := g.imply(int(e.line), int64(len(patterns[e.style]))-1); err != nil {
			return err
		}
	}
	g.rules = make([]models.Rule, 0, len(g.edges))
	for i, e := range g.edges {
		for _, rule := range patterns[e.style] {
			rule.From, rule.To, rule.ID = e.from, e.to, g.ids[i]
			g.addRule(int(e.line), rule)
		}
	}
	return nil
}

// patterns are the transitions that an edge of one style stands for, without their states.
func (g *dotGraph) patterns(style edgeStyle, l dotLabel) ([]models.Rule, error) {
	rules := make([]models.Rule, len(l.pairs))
	for i, p := range l.pairs {
		if p.input == "" || p.output == "" {
			return nil, fmt.Errorf("the label %s needs both an input and an output; to say that there is no output, name it and use --silent", phrase.Excerpt(l.text))
		}
		rule, err := g.rule(0, p.input, p.output, 0), error(nil)
		if style.guard != "" {
			rule.Guard, err = parseGuard(unquoteID(style.guard))
		}
		if style.delay != "" && err == nil {
			rule.Delay, err = parseDelay(unquoteID(style.delay))
		}
		if style.interop != "" && err == nil {
			if rule.Interop, err = strconv.ParseBool(unquoteID(style.interop)); err != nil {
				err = fmt.Errorf("interop must be true or false, not %s", phrase.Excerpt(unquoteID(style.interop)))
			}
		}
		if err != nil {
			return nil, err
		}
		rules[i] = rule
	}
	return rules, nil
}
