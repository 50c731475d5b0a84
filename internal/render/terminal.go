package render

import (
	"slices"
	"strings"
)

// terminalRows is the most rows of a chart in the terminal.
const terminalRows = 40

// Lines draws the chart for a terminal. A chart with no rows has no lines.
func (c Chart) Lines() []string {
	if len(c.rows) == 0 {
		return nil
	}
	c = c.shortened(terminalRows)
	g := c.grid()
	lines := []string{g.heading(c.lanes)}
	held := 0
	for _, r := range c.rows {
		lines = append(lines, strings.TrimRight(g.draw(r, held > 0)+" "+r.note, " "))
		held = r.held
	}
	return lines
}

// grid holds the column of each lifeline, and that of the input queue if it is drawn.
type grid struct {
	lanes []int
	queue int
}

// padding is what an arrow needs beside its label.
const padding = 8

func (c Chart) grid() grid {
	gaps := make([]int, len(c.lanes)) // to the left of each lane
	queued, sentWidth := false, 0
	for l, name := range c.lanes[1:] {
		gaps[l+1] = max(12, (width(c.lanes[l])+width(name))/2+3)
	}
	for _, r := range c.rows {
		// A label stands in the gap beside its sender.
		gap := max(r.from, 1)
		if r.to > r.from {
			gap = r.from + 1
		}
		gaps[gap] = max(gaps[gap], width(r.label)+padding)
		queued = queued || r.held > 0
		if r.from == tester && r.shape != band {
			sentWidth = max(sentWidth, width(r.label))
		}
	}
	g := grid{lanes: []int{width(c.lanes[tester]) / 2}}
	if queued {
		g.queue = g.lanes[tester] + sentWidth + 5
		gaps[system] += sentWidth + 4
	}
	for l, gap := range gaps[1:] {
		g.lanes = append(g.lanes, g.lanes[l]+gap)
	}
	return g
}

func (g grid) heading(names []string) string {
	text := ""
	for l, name := range names {
		text += strings.Repeat(" ", g.lanes[l]-width(name)/2-width(text)) + name
	}
	return text
}

// cells is a line being drawn, one string a column.
type cells []string

func (c cells) fill(from, to int, glyph string) {
	for x := min(from, to); x <= max(from, to); x++ {
		c[x] = glyph
	}
}

// write puts text, with a space on each side, from column x on.
func (c cells) write(x int, text string) {
	c.fill(x, x+width(text)+1, "")
	c[x] = " " + text + " "
}

// draw takes whether the queue held an input before the row.
func (g grid) draw(r row, busy bool) string {
	right := g.lanes[len(g.lanes)-1]
	line := slices.Repeat(cells{" "}, right+1)
	lifeline := "│"
	if r.shape == omitted {
		lifeline = ":"
	}
	for _, x := range g.lanes {
		line[x] = lifeline
	}
	if busy || r.held > 0 {
		line[g.queue] = lifeline
	}
	from, to := g.lanes[r.from], g.lanes[r.to]
	switch r.shape {
	case arrow, joint, unseen:
		g.message(line, r, busy)
	case sent:
		line.fill(from, g.queue, "─")
		line[from], line[g.queue] = "├", either(busy, "┤", "┐")
		line.write(from+2, r.label)
	case read:
		line.fill(g.queue, to-1, "─")
		line[g.queue], line[to-1] = either(r.held > 0, "├", "└"), "►"
		line.write(to-width(r.label)-4, r.label)
	case unread:
		line[g.queue] = "▼"
	case band:
		line.fill(g.lanes[tester]+1, right-1, "·")
		for _, x := range g.lanes {
			line[x] = lifeline
		}
		if busy {
			line[g.queue] = lifeline
		}
		line.write(g.lanes[system]-width(r.label)-4, r.label)
	}
	if r.faulty {
		line[to] = "×"
	}
	return strings.Join(line, "")
}

func (g grid) message(line cells, r row, busy bool) {
	from, to := g.lanes[r.from], g.lanes[r.to]
	if r.shape == unseen {
		to += 2
	}
	line.fill(min(from, to)+1, max(from, to)-1, "─")
	for _, x := range g.lanes {
		if min(from, to) < x && x < max(from, to) {
			line[x] = "┼"
		}
	}
	if busy {
		line[g.queue] = "┼"
	}
	switch {
	case r.shape == joint:
		line[from], line[to] = "├", "┤"
		line.write(from+2, r.label)
	case from < to:
		line[from], line[to-1] = "├", "►"
		line.write(from+2, r.label)
	default:
		line[from], line[to+1] = "┤", "◄"
		line.write(from-width(r.label)-3, r.label)
	}
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
