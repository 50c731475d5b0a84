package format_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

func read(text string, options format.Options) (*format.File, error) {
	options.Path = "m"
	return format.Read(strings.NewReader(text), options)
}

func mustRead(t testing.TB, text string, options format.Options) *format.File {
	t.Helper()
	file, err := read(text, options)
	if err != nil {
		t.Fatalf("%v\nin\n%.2000s", err, text)
	}
	return file
}

type withStates interface {
	StateCount() int
	StateName(models.State) string
	Initial() []models.State
}

// dump writes the states in their order, > before an initial one and * after a
// final one, and then the transitions, sorted.
func dump(m withStates, final func(models.State) bool, transitions []string) string {
	states := make([]string, m.StateCount())
	for s := range models.State(len(states)) {
		if states[s] = models.Quote(m.StateName(s)); slices.Contains(m.Initial(), s) {
			states[s] = ">" + states[s]
		}
		if final(s) {
			states[s] += "*"
		}
	}
	slices.Sort(transitions)
	return strings.Join(states, " ") + ": " + strings.Join(transitions, "; ")
}

func dumpSystem(m *models.LTS) string {
	var transitions []string
	for _, t := range m.Transitions() {
		transitions = append(transitions, m.Move(t).String())
	}
	return dump(m, m.IsFinal, transitions)
}

func dumpMachine(m *models.Machine) string {
	var transitions []string
	for _, r := range m.Rules() {
		text := fmt.Sprintf("%s %s %s %s", m.StateName(r.From), models.Quote(m.Inputs()[r.Input]), models.Quote(m.Outputs()[r.Output]), m.StateName(r.To))
		if r.Timed() {
			text += fmt.Sprintf(" %v+%d", r.Guard, r.Delay)
		}
		if r.ID != "" {
			text += " id=" + r.ID
		}
		if r.Interop {
			text += " interop"
		}
		transitions = append(transitions, text)
	}
	return dump(m, func(models.State) bool { return false }, transitions)
}

func dumpModel(m *format.Model) string {
	if machine, err := m.Machine(); err == nil {
		return fmt.Sprint(m.Kind, " ", dumpMachine(machine))
	}
	system, _ := m.LTS() // it is not a machine
	return fmt.Sprint(m.Kind, " ", dumpSystem(system))
}

func dumpFile(file *format.File) string {
	var all []string
	for _, m := range file.Models {
		all = append(all, dumpModel(m))
	}
	return strings.Join(all, " | ")
}
