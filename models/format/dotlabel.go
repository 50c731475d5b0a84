package format

import (
	"html"
	"regexp"
	"strings"

	"github.com/keyhole/keyhole/models"
)

// dotLabel is the label of an edge, read both as one action and as a Mealy label.
type dotLabel struct {
	text  string
	pairs []pair // nil if it cannot be a Mealy label
	sure  bool   // it is laid out as a Mealy label, whatever marks it has
}

type pair struct{ input, output string }

// isOnlyPair reports whether the label makes no sense as one marked action.
func (l dotLabel) isOnlyPair() bool {
	return l.pairs != nil && (l.sure || markedAction(l.text).Kind == models.Plain)
}

var (
	idEscapes    = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
	labelEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\/`, `/`)
)

// unquoteID gives the name that a DOT identifier stands for.
func unquoteID(id string) string {
	if !strings.HasPrefix(id, `"`) {
		return id
	}
	if id = id[1 : len(id)-1]; !strings.Contains(id, `\`) {
		return id
	}
	return idEscapes.Replace(id)
}

func parseDOTLabel(id string) dotLabel {
	switch {
	case strings.HasPrefix(id, "<"):
		return parseHTMLLabel(id[1 : len(id)-1])
	case strings.HasPrefix(id, `"`):
		id = id[1 : len(id)-1]
	}
	return parseTextLabel(id)
}

// parseTextLabel splits at the first " / ", or else at the first slash that is not escaped.
func parseTextLabel(raw string) dotLabel {
	clean := func(part string) string { return strings.TrimSpace(labelEscapes.Replace(part)) }
	l := dotLabel{text: clean(raw)}
	slash := strings.Index(raw, " / ") + 1
	if slash == 0 {
		for ; slash < len(raw) && raw[slash] != '/'; slash++ {
			if raw[slash] == '\\' {
				slash++
			}
		}
	}
	if slash >= len(raw) {
		return l
	}
	p := pair{clean(raw[:slash]), clean(raw[slash+1:])}
	if input, output := markedAction(p.input), markedAction(p.output); input.Kind == models.Input && output.Kind == models.Output {
		p, l.sure = pair{input.Name, output.Name}, true
	}
	l.pairs = []pair{p}
	return l
}

var (
	htmlTag   = regexp.MustCompile(`<[^>]*>`)
	htmlBreak = regexp.MustCompile(`(?i)<br\b[^>]*>`)
	htmlCell  = regexp.MustCompile(`(?is)<td\b[^>]*>(.*?)</td\s*>`)
)

func htmlText(markup string) string {
	return strings.TrimSpace(html.UnescapeString(htmlTag.ReplaceAllString(markup, "")))
}

// parseHTMLLabel reads rows of cells A, /, X, or "A | B<br />X", or else the label's text.
func parseHTMLLabel(markup string) dotLabel {
	l := dotLabel{text: htmlText(htmlBreak.ReplaceAllString(markup, " ")), sure: true}
	cells := htmlCell.FindAllStringSubmatch(markup, -1)
	for ; len(cells) >= 3 && htmlText(cells[1][1]) == "/"; cells = cells[3:] {
		l.pairs = append(l.pairs, pair{htmlText(cells[0][1]), htmlText(cells[2][1])})
	}
	if l.pairs != nil && len(cells) == 0 {
		return l
	}
	if lines := htmlBreak.Split(markup, 2); len(lines) == 2 && len(cells) == 0 && htmlText(lines[1]) != "" {
		output := htmlText(htmlBreak.ReplaceAllString(lines[1], " "))
		for input := range strings.SplitSeq(htmlText(lines[0]), "|") {
			l.pairs = append(l.pairs, pair{strings.TrimSpace(input), output})
		}
		return l
	}
	return parseTextLabel(strings.ReplaceAll(l.text, `\`, `\\`))
}
