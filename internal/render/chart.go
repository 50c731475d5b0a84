// Package render draws witnesses as message sequence charts, and models as graphs.
// Whatever a name holds, it stays text in every output.
package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/keyhole/keyhole/models"
)

// Chart is a message sequence chart. Time runs down the rows.
type Chart struct {
	lanes []string
	rows  []row
}

// lane numbers a lifeline, from the left.
type lane int

const (
	tester lane = iota
	system
)

// shape is how a row is drawn.
type shape uint8

const (
	arrow   shape = iota // a message that arrives at once
	joint                // an action with no direction, which both lanes take together
	sent                 // an input enters the queue
	read                 // an input leaves the queue
	unread               // the inputs that the queue still holds at the end
	unseen               // an output that has not reached the tester
	local                // nothing but a note about one lane
	band                 // a label across all lanes, such as silence
	omitted              // stands for rows that are left out
)

type row struct {
	shape       shape
	from, to    lane
	label, note string
	faulty      bool // marked at the lane to
	serial      int  // pairs the two rows of a queued input
	held        int  // inputs in the queue after this row
}

// shortened keeps the beginning of a long chart, and more of its end, where a witness has its point.
func (c Chart) shortened(limit int) Chart {
	if len(c.rows) <= limit {
		return c
	}
	head := limit / 4
	tail := len(c.rows) - (limit - head - 2)
	gap := row{shape: omitted, held: c.rows[tail-1].held, note: fmt.Sprintf("%d rows are left out", tail-head)}
	return Chart{c.lanes, slices.Concat(c.rows[:head], []row{gap}, c.rows[tail:])}
}

// maxNameWidth is the most columns that a name takes in a picture.
const maxNameWidth = 40

// shown is a name as a picture has it: on one line, with no control code, and not too long.
func shown(name string) string {
	text := strings.ToValidUTF8(models.Quote(name), "\uFFFD")
	if len(text) <= maxNameWidth || width(text) <= maxNameWidth {
		return text
	}
	var cut strings.Builder
	for g, used := uniseg.NewGraphemes(text), 0; g.Next() && used+g.Width() < maxNameWidth; used += g.Width() {
		cut.WriteString(g.Str())
	}
	return cut.String() + "…"
}

func shownAction(a models.Action) string { return shown(a.String()) }

// width counts columns: a wide character takes two, and a combining mark none.
func width(text string) int { return uniseg.StringWidth(text) }

// sentence joins the parts of a note that are not empty.
func sentence(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}
