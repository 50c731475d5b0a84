package render

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/keyhole/keyhole/models"
)

// awkward maps names to how every picture must show them.
var awkward = map[string]string{
	`<script>`: `<script>`, `</text><g>`: `</text><g>`, `a"b`: `"a\"b"`, "a\nb": `"a\nb"`, `a\nb`: `a\nb`, `\N\G`: `\N\G`, `end\`: `end\`,
	`&lt;`: `&lt;`, `&#65;`: `&#65;`, `]]>`: `]]>`, `%s`: `%s`, "\x1b[2J": `"\x1b[2J"`, "\u202eab": `"\u202eab"`, "\x9b": "\uFFFD", "接続": "接続",
}

// texts lists the text elements of an SVG document, which must be well formed.
func texts(t *testing.T, svg string) (found []string) {
	t.Helper()
	if strings.Contains(svg, "%!") {
		t.Fatalf("a format is wrong in\n%s", svg)
	}
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found
		}
		var text string
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "text" {
			err = decoder.DecodeElement(&text, &start)
			found = append(found, strings.Trim(text, " \u00a0"))
		}
		if err != nil {
			t.Fatalf("%v in\n%s", err, svg)
		}
	}
}

func TestNamesStayTextInCharts(t *testing.T) {
	for name, want := range awkward {
		plain := models.Action{Name: name}
		for _, chart := range []Chart{
			Trace{Observed: models.Word{plain}, Run: models.Run{{From: name, Action: plain, To: name}}}.Chart(),
			Dialogue{Steps: []models.Step{{Input: name, Side: name, Output: name}}}.Chart(),
		} {
			terminal := strings.Join(chart.Lines(), " ")
			if strings.Count(terminal, want) != 3 || !utf8.ValidString(terminal) || strings.ContainsFunc(terminal, func(r rune) bool { return !unicode.IsPrint(r) }) {
				t.Errorf("%q in the terminal: %q", name, terminal)
			}
			if got := texts(t, chart.SVG()); len(slices.DeleteFunc(slices.Clone(got), func(text string) bool { return text != want })) != 3 {
				t.Errorf("%q in SVG: %q", name, got)
			}
		}
	}
}

func needDot(t *testing.T) {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not installed")
	}
}

func TestNamesStayTextInGraphs(t *testing.T) {
	needDot(t)
	var g Graph
	for name := range awkward {
		b := models.Builder{Name: name}
		s := b.State(name)
		b.Add(s, b.Label(models.Action{Name: name}), s)
		g.Add(OfLTS(b.Build()))
	}
	svg, err := g.Layout(t.Context(), "svg")
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]int{}
	for _, text := range texts(t, string(svg)) {
		seen[text]++
	}
	for name, want := range awkward {
		if seen[want] != 3 {
			t.Errorf("%q should be the title, the state and the label, but the picture has %q", name, texts(t, string(svg)))
		}
	}
}

func TestLayoutGivesTheCauseOfAStop(t *testing.T) {
	needDot(t)
	cause := errors.New("enough")
	ctx, stop := context.WithCancelCause(t.Context())
	stop(cause)
	if _, err := new(Graph).Layout(ctx, "svg"); !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}
