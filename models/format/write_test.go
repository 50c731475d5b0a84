package format_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

// checkRoundTrip wants DOT to keep all of a model, and .aut all that AutLosses
// does not name. It reports whether DOT could write the model.
func checkRoundTrip(t *testing.T, m *format.Model) bool {
	t.Helper()
	var dot, aut strings.Builder
	machine, err := m.Machine()
	if err == nil {
		err = format.WriteMachineDOT(&dot, machine)
	} else {
		system, _ := m.LTS()
		if format.WriteAut(&aut, system) == nil {
			back, _ := mustRead(t, aut.String(), format.Options{}).LTS()
			if format.AutLosses(system) == nil && transitionsOf(back) != transitionsOf(system) {
				t.Errorf("%s\nreads back as %s", aut.String(), dumpSystem(back))
			}
		}
		err = format.WriteDOT(&dot, system)
	}
	if err != nil {
		return false
	}
	if got, want := dumpFile(mustRead(t, dot.String(), format.Options{})), dumpModel(m); got != want && !strings.HasSuffix(want, ": ") {
		t.Errorf("%s\nreads back as %s\nnot as       %s", dot.String(), got, want)
	}
	return true
}

func transitionsOf(m *models.LTS) string {
	_, transitions, _ := strings.Cut(dumpSystem(m), ": ")
	return m.StateName(m.Initial()[0]) + ": " + transitions
}

func TestSamplesRoundTrip(t *testing.T) {
	for _, s := range samples {
		for _, m := range mustRead(t, s.text, format.Options{}).Models {
			if !checkRoundTrip(t, m) {
				t.Errorf("%s cannot be written", s.name)
			}
		}
	}
}

func TestAwkwardNamesRoundTrip(t *testing.T) {
	awkward := []string{"node", "a/b", "a / b", "/", `\`, `\/`, `a\"b`, "<b>", "?", "!x", "x?", "1a", "-1", "a\nb", "a|b", "tau", "é,(", "#", "{;"}
	for _, x := range awkward {
		for _, y := range awkward {
			var mb models.MachineBuilder
			mb.Edge(x, x, y, y)
			machine, _ := mb.Build()
			var b models.Builder
			b.Edge(x, "?"+x, y)
			b.Edge(y, "!"+y, y)
			system := b.Build()
			var text strings.Builder
			if err := errors.Join(format.WriteMachineDOT(&text, machine), format.WriteDOT(&text, system)); err != nil {
				t.Fatal(err)
			}
			if got, want := dumpFile(mustRead(t, text.String(), format.Options{})), "mealy "+dumpMachine(machine)+" | iots "+dumpSystem(system); got != want {
				t.Fatalf("%s\nreads back as %s", text.String(), got)
			}
		}
	}
}

func TestAutSaysWhatItLoses(t *testing.T) {
	b := testmodel.Parse("a ?x b").Edit()
	b.MarkInitial(1)
	b.MarkFinal(1)
	m := b.Build()
	var text strings.Builder
	if err := format.WriteAut(&text, m); err != nil {
		t.Fatal(err)
	}
	if want := "des (2, 3, 3)\n(2, \"tau\", 0)\n(2, \"tau\", 1)\n(0, \"?x\", 1)\n"; text.String() != want {
		t.Errorf("wrote %s", text.String())
	}
	if losses := format.AutLosses(m); len(losses) != 3 {
		t.Errorf("losses %q, want names, final states and initial states", losses)
	}
	if losses := format.AutLosses(testmodel.Parse("1 ?x 0")); losses != nil {
		t.Errorf("losses %q, want none", losses)
	}
	if err := format.WriteAut(io.Discard, testmodel.Parse("0 i 0")); err == nil {
		t.Error("a visible action i was written, and would read back as internal")
	}
}
