package render

import (
	"fmt"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
)

// Trace is what a tester saw, with what the system did meanwhile.
type Trace struct {
	Observed models.Word
	// Run is nil if it is not known. It may have outputs that the tester has yet
	// to see, and lack inputs that the system has yet to read.
	Run models.Run
	// Trapped says that the last move reads an unspecified input.
	Trapped bool
	// Forbidden says that the last observation is not allowed. The run may lack it.
	Forbidden bool
	// Refusal is a set that the system wrongly refuses in the end, unless it is nil.
	Refusal []models.Action
}

// Chart lays the trace out on two lifelines. Since outputs can only fall behind
// inputs, every race can be drawn by holding inputs in their queue while outputs pass.
func (t Trace) Chart() Chart {
	w := weaver{Trace: t}
	if len(t.Run) > 0 {
		w.add(row{shape: local, to: system, note: shown(t.Run[0].From)})
	}
	for len(w.Observed) > 0 || len(w.Run) > 0 {
		w.step()
	}
	if waiting := w.queue; len(waiting) > 0 {
		w.queue = nil
		w.add(row{shape: unread, note: "not read: " + listed(waiting, " ")})
	}
	if t.Refusal != nil {
		w.add(row{shape: local, to: system, faulty: true, note: "refuses {" + listed(t.Refusal, ", ") + "}"})
	}
	return Chart{[]string{"tester", "system"}, w.rows}
}

// listed names the first few actions.
func listed(actions []models.Action, separator string) string {
	const few = 6
	return phrase.Few(actions, few, separator, shownAction)
}

// weaver merges the two views of a trace, consuming both.
type weaver struct {
	Trace
	rows   []row
	queue  models.Word // sent and not yet read
	serial int         // inputs that have entered the queue
}

func (w *weaver) add(r row) {
	r.held = len(w.queue)
	w.rows = append(w.rows, r)
}

// step adds one row. The system moves as early as it can, so arrows cross only where they must.
func (w *weaver) step() {
	performs := func(kind models.Kind) bool { return len(w.Run) > 0 && w.Run[0].Action.Kind == kind }
	switch {
	case performs(models.Internal):
		r := w.perform(row{shape: local, to: system})
		r.note += " (internal step)"
		w.add(r)
	case performs(models.Input) && len(w.queue) > 0:
		r := row{shape: read, to: system, label: shownAction(w.queue[0]), serial: w.serial - len(w.queue)}
		w.queue = w.queue[1:]
		w.add(w.perform(r))
	case len(w.Run) > 0 && len(w.Observed) > 0 && w.Run[0].Action == w.Observed[0]:
		w.add(w.observe(w.perform(message(w.Observed[0]))))
	case w.Run != nil && len(w.Observed) > 0 && w.Observed[0].Kind == models.Input:
		w.queue = append(w.queue, w.Observed[0])
		w.add(w.observe(row{shape: sent, label: shownAction(w.Observed[0]), serial: w.serial}))
		w.serial++
	case performs(models.Output):
		r := w.perform(row{shape: unseen, from: system, label: shownAction(w.Run[0].Action)})
		r.note = sentence(r.note, r.label+" still in the queue")
		w.add(r)
	case len(w.Observed) > 0:
		w.add(w.observe(message(w.Observed[0])))
	default:
		w.add(w.perform(message(w.Run[0].Action)))
	}
}

func message(a models.Action) row {
	switch a.Kind {
	case models.Input:
		return row{shape: arrow, to: system, label: shownAction(a)}
	case models.Output:
		return row{shape: arrow, from: system, label: shownAction(a)}
	case models.Quiet:
		return row{shape: band, label: "silence"}
	}
	return row{shape: joint, to: system, label: shownAction(a)}
}

// perform gives the row the system's next move.
func (w *weaver) perform(r row) row {
	move := w.Run[0]
	r.note = shown(move.To)
	if w.Run = w.Run[1:]; len(w.Run) == 0 && w.Trapped {
		r.faulty, r.note = true, fmt.Sprintf("%s does not specify %s", shown(move.From), shownAction(move.Action))
	}
	return r
}

// observe gives the row the tester's next action.
func (w *weaver) observe(r row) row {
	if w.Observed = w.Observed[1:]; len(w.Observed) == 0 && w.Forbidden {
		r.faulty, r.note = true, sentence(r.note, r.label+" is forbidden")
	}
	return r
}
