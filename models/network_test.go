package models_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
)

func observe(t *testing.T, n *models.Network, text string) string {
	t.Helper()
	inputs, err := n.ParseInputs(text)
	if err != nil {
		t.Fatal(err)
	}
	var seen []string
	for _, step := range n.Run(inputs) {
		seen = append(seen, fmt.Sprintf("%s%s@%d", step.Output, step.Outcome, step.Delay))
	}
	return strings.Join(seen, " ")
}

func TestNetworkSteps(t *testing.T) {
	idler := []string{"a i/o a [0,inf) 1; a j/v a; a u/early a; a w/late a", "s v/u s [0,2); s v/w s [2,inf)"}
	for _, c := range []struct {
		name         string
		machines     []string
		inputs, want string
	}{
		{"the paper's step", []string{"s1 i/v s2 [1,1] 1; s2 u/o2 s2 [5,5] 1", "p1 v/u p2 [2,2] 5"}, "i@1", "o2@7"},
		{"an idle clock keeps fractions", idler, "i@1/3 j@1/2", "o@1 early@0"},
		{"and adds them exactly", idler, "i@1/3 j@2/3 j@1.9", "o@1 late@0 early@0"},
		{"no machine sends to itself", []string{"a ack/ack a"}, "ack ack", "ack@0 ack@0"},
		{"a run stops where it is undefined", []string{"a i/o a [0,1] 2"}, "i@1 i@2 i", "o@2 undefined@0"},
		{"a livelock beside a distant guard", []string{"a i/v a; a u/v a [0,inf) 1", "s v/u s", "s k/o s [0,1000000000000]"}, "i i", "livelock@0"},
		{"the same states with another clock", []string{"a i/v a; a u/v a; a w/o a", "s v/u s [1,inf); s v/w s [0,1)"}, "i@1", "o@0"},
	} {
		if got := observe(t, testmodel.ParseNetwork(c.machines...), c.inputs); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestMutantKeepsTheWiring(t *testing.T) {
	spec := testmodel.ParseNetwork("a i/v a; a u/o a; a w/p a; a j/q a", "s v/u t; t v/w s")
	for text, want := range map[string]string{"x v/w x": "p@0", "x v/j x": "j@0", "x v/v x": "v@0", "t v/w s; s v/u t": "p@0"} {
		mutant, err := spec.WithMutant(1, testmodel.ParseMachine("mutant", text))
		if err != nil {
			t.Fatal(err)
		}
		if got := observe(t, mutant, "i"); got != want || !slices.Equal(mutant.Inputs(), spec.Inputs()) {
			t.Errorf("%s: got %s, want %s; inputs %v", text, got, want, mutant.Inputs())
		}
	}
	if got := observe(t, spec, "i"); got != "o@0" {
		t.Errorf("the specification has changed: %s", got)
	}
}

func TestInputsAreReadAsTheyAreWritten(t *testing.T) {
	var b models.MachineBuilder
	names := []string{"a", "a@1", "me@host", "two words", `"`}
	for _, name := range names {
		b.Edge("s", name, "o", "s")
	}
	m, _ := b.Build()
	n, _ := models.NewNetwork([]*models.Machine{m})
	for _, name := range names {
		for _, wait := range []models.Time{{}, models.Fraction(1, 1), models.Fraction(3, 2)} {
			text := models.FormatInputs([]models.Step{{Input: name, Wait: wait}})
			if got, err := n.ParseInputs(text); err != nil || got[0].Input != name || got[0].Wait.Cmp(wait) != 0 {
				t.Errorf("%s: got %v, %v", text, got, err)
			}
		}
	}
}

func TestRenamedMessages(t *testing.T) {
	m, err := testmodel.ParseMachine("m", "s ack/ack s; s syn/synack s").Renamed(
		models.Renaming{Old: "ack", New: "in", Only: models.Input}, models.Renaming{Old: "*ack", New: "<*>"})
	if err != nil || !slices.Equal(m.Inputs(), []string{"in", "syn"}) || !slices.Equal(m.Outputs(), []string{"<>", "<syn>"}) {
		t.Errorf("inputs %v, outputs %v, %v", m.Inputs(), m.Outputs(), err)
	}
}
