package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
)

// Dialogue is a sequence of steps of a machine or a network.
type Dialogue struct {
	Steps []models.Step
	// Mutant is what a faulty network makes of the same inputs, unless it is nil.
	Mutant []models.Step
	// Network, unless it is nil, is what took the steps, and lends its states.
	Network *models.Network
}

// Chart gives a lifeline to the tester and to each component that takes part.
// With a mutant, the last step is drawn twice.
func (d Dialogue) Chart() Chart {
	n := narrator{Dialogue: d, chart: Chart{lanes: []string{"tester"}}}
	if d.Network != nil {
		n.now = d.Network.Start()
	}
	for i, step := range d.Steps {
		switch rows := n.annotated(step); {
		case i >= len(d.Mutant):
			n.add(rows...)
		case i < len(d.Steps)-1:
			n.add(contrasted(rows, n.rows(d.Mutant[i]))...)
		default:
			faulty := n.rows(d.Mutant[i])
			faulty[len(faulty)-1].faulty = true
			n.add(rows[0], row{shape: band, label: "specified"})
			n.add(rows[1:]...)
			n.add(row{shape: band, label: "mutant"})
			n.add(faulty[1:]...)
		}
	}
	return n.chart
}

// contrasted notes where the mutant's dialogue first departs, unseen by the tester.
func contrasted(rows, mutant []row) []row {
	for i := range min(len(rows), len(mutant)) {
		if rows[i].label != mutant[i].label {
			rows[i].note = sentence(rows[i].note, "the mutant sends "+mutant[i].label)
			break
		}
	}
	return rows
}

type narrator struct {
	Dialogue
	chart      Chart
	components []string // in the order of their lanes
	now        models.Configuration
}

func (n *narrator) add(rows ...row) { n.chart.rows = append(n.chart.rows, rows...) }

// lane finds a component's lifeline. The steps of a lone machine name no component.
func (n *narrator) lane(component string) lane {
	if !slices.Contains(n.components, component) {
		n.components = append(n.components, component)
		name := component
		if name == "" && n.Network != nil {
			name = n.Network.Machine(0).Name()
		}
		n.chart.lanes = append(n.chart.lanes, shown(cmp.Or(name, "system")))
	}
	return lane(1 + slices.Index(n.components, component))
}

// rows draws the input, each internal message, and how the step ends.
func (n *narrator) rows(step models.Step) []row {
	at := n.lane(step.Side)
	rows := []row{{to: at, label: shown(step.Input)}}
	if !step.Wait.IsZero() {
		rows[0].note = "after a wait of " + step.Wait.String()
	}
	for i, receiver := range step.Receivers {
		next := n.lane(receiver)
		rows = append(rows, row{from: at, to: next, label: shown(step.Messages[i])})
		at = next
	}
	end := row{shape: local, to: at, faulty: true}
	switch step.Outcome {
	case models.Livelock:
		end.note = "livelock: and so on for ever"
	case models.Undefined:
		end.note = fmt.Sprintf("%s has no transition for %s", n.chart.lanes[at], rows[len(rows)-1].label)
	default:
		if end = (row{from: at, label: shown(step.Output)}); step.Delay != 0 {
			end.note = fmt.Sprintf("delay %d", step.Delay)
		}
	}
	return append(rows, end)
}

// annotated adds to each message the state that its sender enters, if that is a new one.
func (n *narrator) annotated(step models.Step) []row {
	rows := n.rows(step)
	if n.Network == nil {
		return rows
	}
	var fired []models.Firing
	_, n.now, fired = n.Network.Step(n.now, step.Input, step.Wait)
	for i, firing := range fired[:min(len(fired), len(rows)-1)] {
		m, r := n.Network.Machine(firing.Component), &rows[i+1]
		if rule := m.Rules()[firing.Rule]; rule.To != rule.From {
			r.note = sentence(r.note, n.chart.lanes[r.from]+" enters "+shown(m.StateName(rule.To)))
		}
	}
	return rows
}
