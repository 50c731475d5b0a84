package format

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"

	"github.com/keyhole/keyhole/models"
)

// ActionSet writes a set of actions as {a, b}.
func ActionSet(actions []models.Action) string {
	names := make([]string, len(actions))
	for i, a := range actions {
		names[i] = models.Quote(a.String())
	}
	return "{" + strings.Join(names, ", ") + "}"
}

// WriteRefusalDOT writes a refusal graph for Graphviz to draw. Each state shows
// its number and, one a line, the maximal sets that it may refuse.
func WriteRefusalDOT(w io.Writer, g *models.RefusalGraph) error {
	out := bufio.NewWriter(w)
	shown := strings.NewReplacer(`"`, `\"`, `\`, `\\`, "&", "&amp;") // Graphviz expands entities in labels
	put(out, "digraph ", quoteID(g.Name()), " {\n  node [shape=box, style=rounded];\n")
	for s := range models.State(g.StateCount()) {
		put(out, "  ", quoteID(g.StateName(s)), ` [label="`, shown.Replace(g.StateName(s)))
		for _, refusal := range g.Refusals(s) {
			put(out, `\n`, shown.Replace(ActionSet(refusal)))
		}
		put(out, "\"];\n")
	}
	put(out, "  ", startPrefix, "0 [label=\"\", shape=none];\n  ", startPrefix, "0 -> ", quoteID(g.StateName(0)), ";\n")
	for _, t := range g.Transitions() {
		put(out, "  ", quoteID(g.StateName(t.From)), " -> ", quoteID(g.StateName(t.To)), ` [label="`, shown.Replace(g.Action(t.Label).String()), "\"];\n")
	}
	put(out, "}\n")
	return out.Flush()
}

// WriteRefusalJSON writes a refusal graph as one JSON object. Its first state is
// the initial one.
func WriteRefusalJSON(w io.Writer, g *models.RefusalGraph) error {
	type state struct {
		Name     string            `json:"name"`
		Offers   []models.Action   `json:"offers"`
		Refusals [][]models.Action `json:"refusals"`
	}
	states, moves := make([]state, g.StateCount()), make([]models.Move, len(g.Transitions()))
	for s := range models.State(len(states)) {
		states[s] = state{g.StateName(s), g.Offered(s), g.Refusals(s)}
	}
	for i, t := range g.Transitions() {
		moves[i] = g.Move(t)
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Format      int           `json:"format"`
		Kind        string        `json:"kind"`
		States      []state       `json:"states"`
		Transitions []models.Move `json:"transitions"`
	}{1, "refusal-graph", states, moves})
}
