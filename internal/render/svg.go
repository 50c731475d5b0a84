package render

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// svgRows is the most rows of a chart in a file of its own.
const svgRows = 400

// Measures, in pixels.
const (
	columnWidth = 7.9 // of a monospaced font at 13 pixels
	rowHeight   = 28.0
	margin      = 14.0
	headHeight  = 28.0
)

// The colours. None carries a meaning alone: a mark, a dash or a word goes with it.
const (
	ink   = "#1f2933"
	faint = "#66727f"
	rule  = "#b4bdc7"
	paper = "#f1f4f7"
	blue  = "#0b66b3"
	red   = "#c8321e"
	amber = "#b87400"
	green = "#0a7f62"
)

// SVG draws the chart as a whole document. It needs no style sheet and has no
// identifiers, so that it can be set in a page or converted for a paper.
func (c Chart) SVG() string { return c.svg(svgRows) }

func (c Chart) svg(limit int) string {
	d := drawing{Chart: c.shortened(limit)}
	right := d.place()
	bottom := d.y(len(d.rows)) - rowHeight/3
	d.put(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" role="img" `+
		`font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="13">`, right+margin, bottom+margin)
	d.put(`<title>Message sequence chart</title><rect width="100%%" height="100%%" fill="#fff"/>`)
	for l, name := range d.lanes {
		x, half := d.x[l], span(name)/2+10
		d.line(point{x, margin + headHeight}, point{x, bottom}, rule, "")
		d.put(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="5" fill="%s" stroke="%s"/>`, x-half, margin, 2*half, headHeight, paper, rule)
		d.text(point{x, margin + 18.5}, "middle", 0, ink, name)
	}
	for i := range d.rows {
		d.row(i)
	}
	// Labels come last, so that no line runs over one.
	return d.shapes.String() + d.labels.String() + "</svg>\n"
}

type point struct{ x, y float64 }

type drawing struct {
	Chart
	x              []float64 // of each lane
	shapes, labels strings.Builder
}

func span(text string) float64 { return columnWidth * float64(width(text)) }

// place sets the lanes as far apart as in the terminal, but wider, and gives the right edge.
func (d *drawing) place() (right float64) {
	for _, column := range d.grid().lanes {
		d.x = append(d.x, margin+12+1.3*columnWidth*float64(column))
	}
	last := len(d.x) - 1
	right = d.x[last] + span(d.lanes[last])/2 + 10
	for _, r := range d.rows {
		right = max(right, d.x[last]+14+span(r.note))
	}
	return right
}

func (d *drawing) y(row int) float64 { return margin + headHeight + rowHeight*float64(row+1) }

func (d *drawing) row(i int) {
	r, y := d.rows[i], d.y(i)
	from, to, last := point{d.x[r.from], y}, point{d.x[r.to], y}, d.x[len(d.x)-1]
	colour, noted := ink, faint
	if r.faulty {
		colour, noted = red, red
		d.put(`<path d="M%.1f %.1fl12 12m0 -12l-12 12" stroke="%s" stroke-width="2.4"/>`, to.x-6, y-6, red)
	}
	switch r.shape {
	case arrow:
		d.arrow(from, to, colour, "", r.label)
	case joint:
		d.line(from, to, colour, "")
		d.text(point{(from.x + to.x) / 2, y - 6}, "middle", 0, colour, r.label)
	case unseen:
		d.arrow(from, point{to.x + 20, y}, colour, dashed, r.label)
	case sent, read:
		d.queued(i)
	case band:
		middle, half := (d.x[tester]+d.x[system])/2, span(r.label)/2+6
		d.line(point{d.x[tester], y}, point{middle - half, y}, noted, dotted)
		d.line(point{middle + half, y}, point{last, y}, noted, dotted)
		d.text(point{middle, y + 4}, "middle", 0, noted, r.label)
	case omitted:
		for _, x := range d.x {
			d.put(`<path d="M%.1f %.1fv20" stroke="#fff" stroke-width="4" stroke-dasharray="4"/>`, x, y-10)
		}
	}
	d.text(point{last + 14, y + 4}, "start", 0, noted, r.note)
}

// queued draws an input as one slanting arrow, which crosses the outputs that it
// races with. One that is not read, or whose other end is left out, stops short.
func (d *drawing) queued(i int) {
	r := d.rows[i]
	end := func(s shape) int {
		return slices.IndexFunc(d.rows, func(other row) bool { return other.shape == s && other.serial == r.serial })
	}
	left, right, colour := d.x[tester], d.x[system], blue
	if r.faulty {
		colour = red
	}
	switch start := end(sent); {
	case r.shape == read && start >= 0:
		d.arrow(point{left, d.y(start)}, point{right, d.y(i)}, colour, "", r.label)
	case r.shape == read:
		d.arrow(point{left + 20, d.y(i) - rowHeight/2}, point{right, d.y(i)}, colour, dashed, r.label)
	case end(read) < 0:
		d.arrow(point{left, d.y(i)}, point{right - 20, d.y(i) + rowHeight/2}, colour, dashed, r.label)
	}
}

const (
	dashed = ` stroke-dasharray="6 4"`
	dotted = ` stroke-dasharray="2 4"`
)

func (d *drawing) put(format string, args ...any) { fmt.Fprintf(&d.shapes, format+"\n", args...) }

func (d *drawing) line(from, to point, colour, dashes string) {
	d.put(`<path d="M%.1f %.1fL%.1f %.1f" stroke="%s" stroke-width="1.4"%s/>`, from.x, from.y, to.x, to.y, colour, dashes)
}

// arrow writes its label along the line, beside the sender.
func (d *drawing) arrow(from, to point, colour, dashes, label string) {
	angle := math.Atan2(to.y-from.y, to.x-from.x)
	sin, cos := math.Sincos(angle)
	degrees := angle * 180 / math.Pi
	if colour == red { // leaves room for the cross
		to = point{to.x - 6*cos, to.y - 6*sin}
	}
	d.line(from, point{to.x - 8*cos, to.y - 8*sin}, colour, dashes)
	d.put(`<path d="M-1 0l-10 -4v8z" fill="%s" transform="translate(%.1f %.1f) rotate(%.1f)"/>`, colour, to.x, to.y, degrees)
	if to.x < from.x {
		d.text(point{from.x - 12, from.y - 6}, "end", 0, colour, label)
	} else {
		d.text(point{from.x + 12*cos + 6*sin, from.y + 12*sin - 6*cos}, "start", degrees, colour, label)
	}
}

func (d *drawing) text(at point, anchor string, degrees float64, colour, text string) {
	if text == "" {
		return
	}
	turned := ""
	if degrees != 0 {
		turned = fmt.Sprintf(` transform="rotate(%.1f %.1f %.1f)"`, degrees, at.x, at.y)
	}
	fmt.Fprintf(&d.labels, `<text x="%.1f" y="%.1f" text-anchor="%s" fill="%s" stroke="#fff" stroke-width="3" paint-order="stroke"%s>%s</text>`+"\n",
		at.x, at.y, anchor, colour, turned, html.EscapeString(text))
}
