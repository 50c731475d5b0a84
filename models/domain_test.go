package models_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
)

func TestDomainPieces(t *testing.T) {
	const own = "p a/x p [0,2); p a/y p [2,inf)"
	for _, c := range []struct{ domain, want string }{
		{own, "0 mutants: [0,2) x; [2,inf) y;"},
		{own + "; p a/z p (1,2]", "3 mutants: [0,1] x; (1,2) x z; [2,2] y z; (2,inf) y;"},
		{"p a/y p [0,inf); p a/x p [0,1); p a/x p [1,2)", "3 mutants: [0,1) x y; [1,2) x y; [2,inf) y;"},
		{own + "; p a/x p [0,1)", "1 mutants: [0,1) x; [1,2) x; [2,inf) y;"},
		{own + "; q a/x p [3,4]; q a/y q [3,4]", "1 mutants: [0,2) x; [2,inf) y; [3,4] x y;"},
		{"p a/x p [0,2); p a/y p (2,inf)", "lacks the transition p -a/y-> p at [2,inf)"},
		{"p a/x p [0,2) 1; p a/y p [2,inf)", "lacks the transition p -a/x-> p at [0,2)"},
		{own + "; p b/x p", "has no input b: p -b/x-> p"},
		{"q a/x p; " + own, "it starts in q, and the component in p"},
	} {
		domain, err := models.NewDomain(testmodel.ParseNetwork(own), 0, testmodel.ParseMachine("d", c.domain))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(domain.Size(), " mutants:")
			for _, piece := range domain.Pieces() {
				got += " " + piece[0].Guard.String()
				for _, r := range piece {
					got += " " + domain.Network().Machine(0).Outputs()[r.Output]
				}
				got += ";"
			}
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.domain, got, c.want)
		}
	}
}

func TestSingleFaults(t *testing.T) {
	spec := testmodel.ParseNetwork("p a/x p [0,1); p a/y q [1,3] 1; p a/x p (3,5); p a/x p (5,inf)")
	m := spec.Machine(0)
	for kind, want := range map[models.FaultKind]int{models.OutputFault: 4, models.TransferFault: 4, models.DelayFault: 5} {
		if got := slices.Collect(m.Faults(kind)); len(got) != want {
			t.Errorf("%s: %v, want %d", kind, got, want)
		}
	}
	var got []string
	for _, mutant := range spec.Mutants(0, slices.Collect(m.Faults(models.GuardFault))) {
		rules := mutant.Machine(0).Rules()
		got = append(got, fmt.Sprint(rules[0].Guard, rules[1].Guard, rules[2].Guard))
	}
	want := []string{"[0,1] (1,3] (3,5)", "[0,2) [2,3] (3,5)", "[0,1) [1,2] (2,5)", "[0,1) [1,3) [3,5)", "[0,1) [1,4] (4,5)"}
	if !slices.Equal(got, want) {
		t.Errorf("guard faults: %q, want %q", got, want)
	}
}
