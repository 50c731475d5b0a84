package main

import (
	"slices"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
)

// wire is the messages that go one way between two components. An absent end is the tester.
type wire struct {
	From     string   `json:"from,omitempty"`
	To       string   `json:"to,omitempty"`
	Messages []string `json:"messages"`
}

// wiringJSON is the value of the key "wiring".
type wiringJSON struct {
	Components []string `json:"components"`
	Wires      []wire   `json:"wires"`
	// Unsent holds the inputs of embedded components that nobody sends.
	Unsent []wire `json:"unsent"`
}

// wiring says who sends what to whom.
func (n *network) wiring() wiringJSON {
	w := wiringJSON{Wires: []wire{}, Unsent: []wire{}}
	name := func(c models.Component) string {
		if c == models.Tester {
			return ""
		}
		return n.Machine(c).Name()
	}
	sent, index := map[models.Port]bool{}, map[[2]models.Component]int{}
	connect := func(from models.Component, to models.Port) {
		ends := [2]models.Component{from, to.Component}
		if _, known := index[ends]; !known {
			index[ends], w.Wires = len(w.Wires), append(w.Wires, wire{From: name(from), To: name(to.Component)})
		}
		messages := &w.Wires[index[ends]].Messages
		sent[to], *messages = true, append(*messages, n.Message(to))
	}
	for _, port := range n.Inputs() {
		connect(models.Tester, port)
	}
	for c, m := range n.Machines() {
		w.Components = append(w.Components, m.Name())
		for output := range m.Outputs() {
			connect(models.Component(c), n.Route(models.Component(c), models.Symbol(output)))
		}
	}
	for c, m := range n.Machines() {
		unsent := wire{To: m.Name()}
		for input, message := range m.Inputs() {
			if !sent[models.Port{Component: models.Component(c), Symbol: models.Symbol(input)}] {
				unsent.Messages = append(unsent.Messages, message)
			}
		}
		if unsent.Messages != nil {
			w.Unsent = append(w.Unsent, unsent)
		}
	}
	return w
}

// The text shows this much of the wiring; JSON has it all.
const (
	shownWires    = 16
	shownMessages = 12
)

// wiring prints the wiring as a paragraph of its own. One machine has none to speak of.
func (p *printer) wiring(n *network) {
	if len(n.Machines()) == 1 {
		return
	}
	w := n.wiring()
	var ends []string
	for i, each := range slices.Concat(w.Wires, w.Unsent) {
		from := wireEnd(each.From)
		if i >= len(w.Wires) {
			from = "nobody"
		}
		ends = append(ends, from+" -> "+wireEnd(each.To)+":")
	}
	shown := ends[:min(len(ends), shownWires)]
	width := 0
	for _, text := range shown {
		width = max(width, len([]rune(text)))
	}
	p.line("\nWiring:")
	for i, each := range slices.Concat(w.Wires, w.Unsent)[:len(shown)] {
		p.line("  %-*s %s", width, shown[i], phrase.Few(each.Messages, shownMessages, " ", models.Quote))
	}
	if len(ends) > len(shown) {
		p.line("  and %d more, which --json lists", len(ends)-len(shown))
	}
}

func wireEnd(component string) string {
	if component == "" {
		return "tester"
	}
	return models.Quote(component)
}
