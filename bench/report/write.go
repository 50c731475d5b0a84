package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/keyhole/keyhole/internal/phrase"
)

// Conditions says how the results were measured.
func (r *Report) Conditions() string {
	text := fmt.Sprintf("%s of %s by %s. Limits: %s. A time is the wall time of a whole process",
		phrase.Count(r.count, "measurement"), phrase.Count(len(r.rows), "instance"), strings.Join(r.origins, "; "), strings.Join(r.limits, "; "))
	if r.repeats > 1 {
		text += fmt.Sprintf(", and the median of up to %d", r.repeats)
	}
	if r.solver != "" {
		text += ". SAT means " + r.solver + " unless a table says otherwise"
	}
	return text + ". No two answers disagree."
}

// escape puts each rune of the text through replace, but a space for a control character.
func escape(text string, replace func(rune) string) string {
	var escaped strings.Builder
	for _, c := range text {
		if unicode.IsControl(c) {
			c = ' '
		}
		escaped.WriteString(replace(c))
	}
	return escaped.String()
}

func markdown(text string) string {
	if len(text) > 1 && strings.Trim(text[1:], "0123456789.") == "" && strings.Contains("<>~", text[:1]) {
		return text // a bound on a figure
	}
	return escape(text, func(c rune) string {
		if strings.ContainsRune("\\`*_[]<>|&~$", c) {
			return `\` + string(c)
		}
		return string(c)
	})
}

var latexSpelling = map[rune]string{
	'\\': `\textbackslash{}`, '~': `\textasciitilde{}`, '^': `\textasciicircum{}`, '<': `\textless{}`, '>': `\textgreater{}`,
	'|': `\textbar{}`, '[': `{[}`, ']': `{]}`, '*': `{*}`, '"': `\textquotedbl{}`,
}

func latex(text string) string {
	return strings.ReplaceAll(escape(text, func(c rune) string {
		if spelling, special := latexSpelling[c]; special {
			return spelling
		}
		if strings.ContainsRune("#$%&_{}", c) {
			return `\` + string(c)
		}
		return string(c)
	}), "--", "-{}-")
}

// cells is the header and the rows, each cell escaped.
func (t Table) cells(escape func(string) string) [][]string {
	rows := slices.Concat([][]string{t.Header}, t.Rows)
	for i, row := range rows {
		rows[i] = make([]string, len(row))
		for j, cell := range row {
			rows[i][j] = escape(cell)
		}
	}
	return rows
}

// WriteMarkdown writes the conditions, then each table under a heading.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintln(&out, markdown(r.Conditions()))
	for _, table := range r.Tables() {
		fmt.Fprintf(&out, "\n## %s\n\n%s\n\n", table.Title, markdown(table.Note))
		table.writeMarkdown(&out)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// writeMarkdown pads the columns, so that the table also reads well as plain text.
func (t Table) writeMarkdown(out *strings.Builder) {
	rows := t.cells(markdown)
	widths, rule := make([]int, len(t.Header)), make([]string, len(t.Header))
	for j := range widths {
		for _, row := range rows {
			widths[j] = max(widths[j], utf8.RuneCountInString(row[j]))
		}
		if rule[j] = strings.Repeat("-", widths[j]-1) + ":"; j < t.labels {
			rule[j], widths[j] = strings.Repeat("-", widths[j]), -widths[j]
		}
	}
	for _, row := range slices.Insert(rows, 1, rule) {
		for j, cell := range row {
			fmt.Fprintf(out, "| %*s ", widths[j], cell)
		}
		out.WriteString("|\n")
	}
}

// WriteLaTeX writes each table as a longtable with the rules of booktabs, for \input.
func (r *Report) WriteLaTeX(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%% Needs \\usepackage[T1]{fontenc}, \\usepackage{booktabs,longtable} and lines of about 17 cm.\n%s\n", latex(r.Conditions()))
	for _, t := range r.Tables() {
		columns := strings.Repeat("l", t.labels) + strings.Repeat("r", len(t.Header)-t.labels)
		rows := t.cells(latex)
		header := "\\toprule\n" + strings.Join(rows[0], " & ") + " \\\\\n\\midrule\n"
		fmt.Fprintf(&out, "\n{\\scriptsize\\setlength{\\tabcolsep}{3pt}\n\\begin{longtable}{%s}\n\\caption{%s. %s}\\label{tab:%s}\\\\\n%s\\endfirsthead\n%[5]s\\endhead\n",
			columns, t.Title, latex(t.Note), t.Name, header)
		for _, row := range rows[1:] {
			fmt.Fprintf(&out, "%s \\\\\n", strings.Join(row, " & "))
		}
		out.WriteString("\\bottomrule\n\\end{longtable}}\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// WriteCSV writes the header and the rows. A cell that a spreadsheet would take for
// a formula gets an apostrophe in front.
func (t Table) WriteCSV(w io.Writer) error {
	return csv.NewWriter(w).WriteAll(t.cells(func(cell string) string {
		if strings.IndexAny(cell, "=+-@\t\r") == 0 {
			return "'" + cell
		}
		return cell
	}))
}
