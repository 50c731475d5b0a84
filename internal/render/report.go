package render

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"slices"
	"time"
)

// The limits of a report.
const (
	maxDrawn    = 300  // transitions or states in the graph; a larger model has only the table
	maxListed   = 2000 // transitions in the table
	maxHurried  = 200  // the same once the context has ended, and the answer is due
	reportRows  = 60   // of each chart
	layoutLimit = 10 * time.Second
)

// Tone is how good a status is, worst first. It picks the colour.
type Tone int

// The tones.
const (
	Bad Tone = iota
	Doubtful
	Neutral
	Good
)

// Status is the result for one transition.
type Status struct {
	Name string
	Tone Tone
}

// Report is a page that colours a model by result, and explains each transition.
type Report struct {
	Title, Headline string
	Model           Diagram
	// Statuses has one for each transition of the model.
	Statuses []Status
	// Explain is called for each transition that the page has room for.
	Explain func(transition int) Explanation
}

// Explanation is what a click on a transition shows.
type Explanation struct {
	Summary string   // a few words, for the table
	Text    []string // paragraphs
	Chart   *Chart
	Caption string
}

type page struct {
	Report
	Graph   template.HTML
	Notices []string
	Legend  []tally
	Entries []entry
}

type tally struct {
	Status
	Count int
}

type entry struct {
	Status
	Explanation
	Index           int
	From, Label, To string
	Picture         template.HTML
}

//go:embed report.html
var reportTemplate string

// Write writes the page, which needs no other file. The notices say what it lacks, and why.
func (r Report) Write(ctx context.Context, w io.Writer) (notices []string, err error) {
	p := page{Report: r}
	if p.Graph, err = r.graph(ctx); err != nil {
		p.Notices = append(p.Notices, fmt.Sprintf("The page has a table and no graph, since %v.", err))
	}
	order := make([]int, len(r.Statuses))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return int(r.Statuses[a].Tone - r.Statuses[b].Tone) })
	for _, i := range order {
		p.count(r.Statuses[i])
		if listed := len(p.Entries); listed < maxHurried || listed < maxListed && ctx.Err() == nil {
			p.Entries = append(p.Entries, r.entry(i))
		}
	}
	if len(order) > len(p.Entries) {
		p.Notices = append(p.Notices, fmt.Sprintf("The table has the first %d of %d transitions, worst first; --json has all.", len(p.Entries), len(order)))
	}
	layout, err := template.New("report").Parse(reportTemplate)
	if err != nil {
		return nil, err
	}
	return p.Notices, layout.Execute(w, p)
}

func (p *page) count(status Status) {
	i := slices.IndexFunc(p.Legend, func(t tally) bool { return t.Status == status })
	if i < 0 {
		i, p.Legend = len(p.Legend), append(p.Legend, tally{Status: status})
	}
	p.Legend[i].Count++
}

func (r Report) entry(i int) entry {
	a := r.Model.arcs[i]
	e := entry{Status: r.Statuses[i], Explanation: r.Explain(i), Index: i, From: r.Model.states[a.from].label, Label: a.label, To: r.Model.states[a.to].label}
	if e.Chart != nil {
		e.Picture = template.HTML(e.Chart.svg(reportRows)) // which escapes every name
	}
	return e
}

// graph lists in each arrow's id, as in [3 4], the transitions on the lines of its label.
func (r Report) graph(ctx context.Context) (template.HTML, error) {
	if max(len(r.Model.arcs), len(r.Model.states)) > maxDrawn {
		return "", fmt.Errorf("the model has more than %d transitions or states", maxDrawn)
	}
	var g Graph
	b := g.box("")
	first := b.states(r.Model)
	for _, bundle := range r.Model.bundles(func(i int) int { return int(r.Statuses[i].Tone) }) {
		tone := r.Statuses[bundle[0]].Tone
		style := coloured([...]string{Bad: red, Doubtful: amber, Neutral: faint, Good: green}[tone]) + either(tone == Good, "", ", style=dashed")
		b.bundle(r.Model, first, bundle, fmt.Sprintf(`, id="%v", penwidth=1.5%s`, bundle, style))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, layoutLimit, fmt.Errorf("dot needs more than %v to lay the model out", layoutLimit))
	defer cancel()
	document, err := g.Layout(ctx, "svg")
	if err != nil {
		return "", err
	}
	// A page takes no XML prologue, and the titles would show identifiers as tooltips.
	element := document[max(0, bytes.Index(document, []byte("<svg"))):]
	return template.HTML(regexp.MustCompile(`<title>[^<]*</title>`).ReplaceAll(element, nil)), nil
}
