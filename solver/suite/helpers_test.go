package suite

import (
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

var completeMethods = []Method{Best, HSI, Wp, W}

func alone(m *models.Machine) *models.Network {
	return testmodel.Must(models.NewNetwork([]*models.Machine{m}))
}

func dump(m *models.Machine) string { return testmodel.DumpNetwork(alone(m)) }

func readMachine(path string) *models.Machine {
	file := testmodel.Must(os.Open(path))
	defer file.Close()
	return testmodel.Must(testmodel.Must(format.Read(file, format.Options{})).Machine())
}

// randomMachine draws a machine that is hard to test: most outputs are the same,
// and many transitions loop or lead back to the start.
func randomMachine(r *rand.Rand, states, inputs int, missing float64) *models.Machine {
	b := models.MachineBuilder{Name: "m"}
	rare, sticky := 2+r.IntN(4), r.IntN(3)
	for s := range states {
		b.State("s" + strconv.Itoa(s))
	}
	for x := range inputs {
		b.Input("i" + strconv.Itoa(x))
	}
	for s := range models.State(states) {
		forward := symbol(r.IntN(inputs))
		for x := range symbol(inputs) {
			to, output := models.State(r.IntN(states)), "quiet"
			if r.IntN(3) < sticky {
				to = s * models.State(r.IntN(2))
			}
			if x == forward && int(s)+1 < states {
				to = s + 1
			}
			if r.IntN(rare) == 0 {
				output = "o" + strconv.Itoa(r.IntN(2))
			}
			if r.Float64() >= missing {
				b.Add(models.Rule{From: s, To: to, Input: x, Output: b.Output(output), Guard: models.Always})
			}
		}
	}
	return testmodel.Must(b.Build())
}

// generate makes a suite, and checks its size and each step against the network.
func generate(t *testing.T, n *models.Network, options Options) (Result, [][]models.Step) {
	t.Helper()
	result, err := Generate(t.Context(), n, options)
	if err != nil {
		t.Fatalf("%+v: %v\n%s", options, err, testmodel.DumpNetwork(n))
	}
	return result, replayed(t, n, result)
}

func replayed(t *testing.T, n *models.Network, result Result) (tests [][]models.Step) {
	t.Helper()
	var size Size
	for test := range result.Tests() {
		same := func(a, b models.Step) bool {
			return a.Outcome == "" && a.LooksLike(b) && slices.Equal(a.Messages, b.Messages)
		}
		if len(test.Steps) == 0 || !slices.EqualFunc(n.Run(test.Steps), test.Steps, same) {
			t.Fatalf("the network fails %v\n%s", test.Steps, testmodel.DumpNetwork(n))
		}
		tests = append(tests, slices.Clone(test.Steps))
		size.Tests, size.Symbols = size.Tests+1, size.Symbols+int64(len(test.Steps))
	}
	if size != result.Size {
		t.Fatalf("the size is %+v, but given as %+v", size, result.Size)
	}
	return tests
}

func kills(n, mutant *models.Network, tests [][]models.Step) bool {
	return slices.ContainsFunc(tests, func(test []models.Step) bool { return n.FirstDifference(mutant, test) >= 0 })
}

// withRules is m with other transitions, and with new states where they need them.
func withRules(m *models.Machine, rules []models.Rule) *models.Machine {
	b := m.Blank()
	for _, r := range rules {
		for s := m.StateCount(); s <= int(max(r.From, r.To)); s++ {
			b.State("twin" + strconv.Itoa(s))
		}
		b.Add(r)
	}
	return testmodel.Must(b.Build())
}

// withTwin adds a copy of a state, leads a few transitions to it, and changes one of its own.
func withTwin(r *rand.Rand, m *models.Machine) *models.Machine {
	rules, twin := slices.Clone(m.Rules()), models.State(m.StateCount())
	if len(rules) == 0 {
		return m
	}
	entry := r.IntN(len(rules))
	original := rules[entry].To
	for _, rule := range m.From(original) {
		rule.From = twin
		rules = append(rules, rule)
	}
	for i := range rules {
		if i == entry || rules[i].To == original && r.IntN(8) == 0 {
			rules[i].To = twin
		}
	}
	if own := rules[len(m.Rules()):]; len(own) > 0 {
		own[r.IntN(len(own))].To = []models.State{twin, models.State(r.IntN(m.StateCount()))}[min(1, r.IntN(3))]
	}
	return withRules(m, rules)
}
