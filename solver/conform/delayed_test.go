package conform_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/conform"
)

var (
	delayedRelations = slices.DeleteFunc(conform.Relations(), func(r conform.Relation) bool { return !r.Delayed() })
	bothEngines      = []solver.Engine{solver.Explicit, solver.SAT}
	twoInputs        = []string{"?a", "?b"}
)

// drawPair gives two similar models with the same labels: alternating, unmixed or neither.
func drawPair(seed int) (impl, spec *models.LTS) {
	r := testmodel.Rand(seed)
	switch seed % 5 {
	case 0:
		return testmodel.Alternating(r, 1+r.IntN(2)), testmodel.Alternating(r, 1+r.IntN(3))
	case 1:
		spec = testmodel.Unmixed(r, 3+r.IntN(4))
	default:
		spec = testmodel.LTS(r, testmodel.Shape{MaxStates: 4, Actions: []string{"?a", "?b", "!x", "!y", "tau"}, Cycles: seed%5 == 2})
	}
	if r.IntN(2) == 0 {
		return overtaken(spec), spec
	}
	return testmodel.Variant(r, spec), spec
}

// overtaken adds a path ?i !o beside each path !o ?i, which delay alone explains.
func overtaken(m *models.LTS) *models.LTS {
	b := m.Edit()
	for _, first := range m.Transitions() {
		for _, second := range m.From(first.To) {
			if m.Kind(first.Label) == models.Output && m.Kind(second.Label) == models.Input {
				middle := b.FreshState("between")
				b.Add(first.From, second.Label, middle)
				b.Add(middle, first.Label, second.To)
			}
		}
	}
	return b.Build()
}

// literalCounterexamples lists those of at most length actions, from the definitions.
func literalCounterexamples(impl, spec *models.LTS, relation conform.Relation, length int) testmodel.Words {
	found := testmodel.Words{}
	if strings.HasPrefix(string(relation), "async") {
		quiescent := relation == conform.AsyncQuiescent
		inputs := strings.Fields(models.Word(spec.Actions()).Only(models.Input).String())
		shown, allowed := testmodel.Observations(impl, inputs, length, quiescent), testmodel.Observations(spec, inputs, length, quiescent)
		for word := range shown {
			if !allowed[word] {
				found[word] = true
			}
		}
		return found
	}
	actions := slices.DeleteFunc(slices.Clone(spec.Actions()), func(a models.Action) bool { return a == models.Tau })
	if relation != conform.QueueTrace {
		actions = append(actions, models.Delta)
	}
	var walk func(word models.Word, shown, allowed testmodel.Queues)
	walk = func(word models.Word, shown, allowed testmodel.Queues) {
		if len(word) == length || relation == conform.QueueSuspension && allowed.Exception() {
			return
		}
		for _, a := range actions {
			longer, last := append(slices.Clip(word), a), a == models.Delta && relation == conform.QueueQuiescent
			if stillShown := shown.After(a); len(stillShown.Configurations) > 0 && (!last || !allowed.Exception()) {
				if stillAllowed := allowed.After(a); len(stillAllowed.Configurations) == 0 {
					found[testmodel.Spell(longer)] = true
				} else if !last {
					walk(longer, stillShown, stillAllowed)
				}
			}
		}
	}
	shown := testmodel.NewQueues(impl, length)
	shown.Blocking = true
	walk(nil, shown, testmodel.NewQueues(spec, length))
	return found
}

func least(words testmodel.Words) int { return words.Shortest(func(string) bool { return true }) }

func check(t *testing.T, impl, spec *models.LTS, relation conform.Relation, engine solver.Engine, bound solver.Bound, boundedOnly bool) conform.Result {
	t.Helper()
	options := conform.Options{Settings: solver.Settings{Engine: engine, BoundedOnly: boundedOnly}, MaxActions: bound}
	result, err := conform.Check(t.Context(), impl, spec, relation, options)
	if err != nil {
		t.Fatalf("%s, %s: %v\n%s\n%s", relation, engine, err, testmodel.Dump(impl), testmodel.Dump(spec))
	}
	return result
}

// lengthOf is the length of the counterexample, or -1.
func lengthOf(result conform.Result) int {
	if result.Verdict != conform.Fails {
		return -1
	}
	return len(result.Counterexample)
}

func TestEnginesAgainstLiteralRewritingAndQueues(t *testing.T) {
	const bound = 4
	failing := 0
	for seed := range 600 {
		impl, spec := drawPair(seed)
		relation := delayedRelations[seed/5%len(delayedRelations)]
		literal := literalCounterexamples(impl, spec, relation, bound)
		want := least(literal)
		for i := range 4 {
			got := check(t, impl, spec, relation, bothEngines[i%2], bound, i < 2)
			if lengthOf(got) != want || want >= 0 && !literal[testmodel.Spell(got.Counterexample)] {
				t.Fatalf("seed %d, %s, run %d: got %+v, want length %d\n%s\n%s", seed, relation, i, got, want, testmodel.Dump(impl), testmodel.Dump(spec))
			}
		}
		if want >= 0 {
			failing++
		}
	}
	if failing < 100 || failing > 500 {
		t.Errorf("%d of 600 pairs fail, which tests too little of one verdict", failing)
	}
}

func TestNoCounterexampleHidesBehindAProof(t *testing.T) {
	const deep = 9
	proofs := map[conform.Proof]int{}
	for seed := range 900 {
		impl, spec := drawPair(seed)
		relation := delayedRelations[seed/5%len(delayedRelations)]
		// A bound of 0 leaves everything to the proofs. SAT checks an explicit search that runs out.
		proved := check(t, impl, spec, relation, bothEngines[seed/30%2], solver.AtMost(0), false)
		explicit, sat := check(t, impl, spec, relation, solver.Explicit, deep, true), check(t, impl, spec, relation, solver.SAT, deep, true)
		want := lengthOf(explicit)
		if lengthOf(sat) != want || proved.Verdict == conform.Holds && want >= 0 || 0 < proved.Longer && proved.Longer <= deep && proved.Longer != want {
			t.Fatalf("seed %d, %s: proof %+v\nexplicit %+v\nSAT %+v\n%s\n%s", seed, relation, proved, explicit, sat, testmodel.Dump(impl), testmodel.Dump(spec))
		}
		if decidable := seed%5 < 2; decidable && proved.Verdict == conform.HoldsToBound && proved.Longer == 0 {
			t.Fatalf("seed %d, %s: a decidable question stays open\n%s\n%s", seed, relation, testmodel.Dump(impl), testmodel.Dump(spec))
		}
		proofs[proved.Proof]++
	}
	for _, proof := range []conform.Proof{conform.TraceInclusion, conform.Alternating, conform.Regular, conform.BoundedDelay} {
		if proofs[proof] < 3 {
			t.Errorf("proof %s was hardly tested: %v", proof, proofs)
		}
	}
}

func TestHieronsPropositions(t *testing.T) {
	const length = 5
	everything := func(models.State) bool { return true }
	for seed := range 150 {
		impl, spec := drawPair(seed)
		ours, theirs := testmodel.Paths(impl, twoInputs, length, everything), testmodel.Paths(spec, twoInputs, length, everything)
		outside := func(shown, allowed testmodel.Words) int {
			return shown.Shortest(func(word string) bool { return !allowed[word] })
		}
		want := lengthOf(check(t, impl, spec, conform.Async, solver.Explicit, length, true))
		lengths := map[string]int{
			"Definition 3.1":  outside(ours.Delayed(), theirs.Delayed()),
			"Proposition 3.1": outside(ours.Partial(twoInputs, length), theirs.Partial(twoInputs, length)),
			"Proposition 4.2": outside(ours, theirs.Delayed()),
		}
		if impl.Alternating() && spec.Alternating() {
			lengths["Proposition 4.4"] = outside(ours, theirs)
		}
		for name, got := range lengths {
			if got != want {
				t.Fatalf("seed %d: %s gives %d, and Check %d\n%s\n%s", seed, name, got, want, testmodel.Dump(impl), testmodel.Dump(spec))
			}
		}
	}
}

func TestDelayedCorners(t *testing.T) {
	const racing = "0 !x 1, 1 ?b 0, 0 ?a 2, 2 !y 0"
	for _, c := range []struct {
		name, impl, spec string
		relation         conform.Relation
		want             string // the counterexample, or the proof
	}{
		{"an exception prefix excuses no trace", "0 !x 4, 0 ?a 1, 1 !y 2, 2 !y 3, 4 ?b 0", racing, conform.QueueTrace, "?a !y !y"},
		{"it excuses a suspension trace", "0 !x 4, 0 ?a 1, 1 !y 2, 2 !y 3, 4 ?b 0", racing, conform.QueueSuspension, "trace-inclusion"},
		{"completion comes before the comparison", "0 ?b 1, 1 !x 0", "0 ?a 1, 0 ?b 1, 1 !x 0", conform.AsyncQuiescent, "?a"},
		{"alternating", "0 ?b 1, 1 !x 0", "0 ?a 1, 0 ?b 1, 1 !x 0", conform.AsyncPartial, "alternating"},
		{"a nondeterministic specification", "0 ?a 1, 1 !x 0, 1 !y 0", "0 ?a 1, 0 ?a 2, 1 !x 0, 2 !y 0", conform.Async, "alternating"},
		{"a missing input blocks", "0 ?a 1, 1 !x 0", "0 ?a 1, 0 ?b 1, 1 !x 0", conform.QueueQuiescent, "?b delta"},
		{"the empty word", "0 ?a 0", "0 !x 0", conform.AsyncQuiescent, ""},
		{"divergence is not quiescence", "0 ?a 0", "0 ?a 0, 0 tau 0", conform.QueueSuspension, "delta"},
		{"lags that grow for ever", "0 ?a 0, 0 !x 1, 1 ?a 1", "0 !x 1, 1 ?a 1", conform.Async, "regular"},
		{"the same before a mixed cycle", "0 ?a 0, 0 !x 1, 1 ?b 2, 2 !y 1", "0 !x 1, 1 ?a 1, 1 ?b 2, 2 !y 1", conform.Async, "bounded-delay"},
		{"four answers at once", "0 ?a 1, 1 ?a 2, 2 ?a 3, 3 ?a 4, 4 !x 5, 5 !x 6, 6 !x 7, 7 !x 0", "0 ?a 1, 1 !x 0", conform.Async, "exhausted"},
		{"a relay for many inputs", "0 ?a 1, 1 !x 0", "0 ?a 1, 1 !x 0, 0 ?b 0, 0 ?c 0, 0 ?d 0, 0 ?e 0, 0 ?f 1", conform.QueueSuspension, "?f delta"},
	} {
		for _, engine := range bothEngines {
			got := check(t, testmodel.Parse(c.impl), testmodel.Parse(c.spec), c.relation, engine, solver.NoBound, false)
			if answer := got.Counterexample.String() + string(got.Proof); answer != c.want || got.Verdict == conform.HoldsToBound {
				t.Errorf("%s, %s: got %s %q, want %q", c.name, engine, got.Verdict, answer, c.want)
			}
		}
	}
}

// Wide alphabets take the relays of the completion, which narrow ones never do.
func TestWideAlphabetsAgainstTheDefinitions(t *testing.T) {
	widen := func(m *models.LTS) *models.LTS {
		b := m.Edit()
		for _, name := range []string{"c", "d", "e", "f"} {
			b.Label(models.In(name))
		}
		return b.Build()
	}
	for seed := range 180 {
		impl, spec := drawPair(5*seed + 3)
		impl, spec, relation := widen(impl), widen(spec), delayedRelations[seed%len(delayedRelations)]
		want := least(literalCounterexamples(impl, spec, relation, 3))
		for i := range 4 {
			if got := check(t, impl, spec, relation, bothEngines[i%2], 3, i < 2); lengthOf(got) != want {
				t.Fatalf("seed %d, %s, run %d: got %+v, want length %d\n%s\n%s", seed, relation, i, got, want, testmodel.Dump(impl), testmodel.Dump(spec))
			}
		}
	}
}

func TestBoundsAndBothWays(t *testing.T) {
	short, long := testmodel.Parse("0 !x 1, 1 !x 2"), testmodel.Parse("0 !x 1, 1 !x 2, 2 !x 3")
	if got := check(t, long, short, conform.Async, solver.Auto, 2, false); got.Verdict != conform.HoldsToBound || got.Cleared != 2 || got.Longer != 3 {
		t.Errorf("a counterexample beyond the bound: %+v", got)
	}
	if got := check(t, short, long, conform.Async, solver.Explicit, 9, true); got.Verdict != conform.HoldsToBound || got.Cleared != 9 {
		t.Errorf("bounded only: %+v", got)
	}
	other := testmodel.Parse("0 !x 1, 1 !y 2")
	for _, c := range []struct {
		impl, spec *models.LTS
		want       string
	}{{short, long, "fails !x !x !x true"}, {long, short, "fails !x !x !x false"}, {other, long, "fails !x !y false"}, {long, long, "holds  false"}} {
		for _, bound := range []solver.Bound{solver.NoBound, 3, 100} {
			got, err := conform.Check(t.Context(), c.impl, c.spec, conform.Async, conform.Options{MaxActions: bound, BothWays: true})
			if answer := fmt.Sprint(got.Verdict, " ", got.Counterexample, " ", got.Reversed); err != nil || answer != c.want {
				t.Errorf("both ways to %d: got %q, %v; want %q", bound, answer, err, c.want)
			}
		}
	}
}

func TestStoppedSearchIsUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	m := testmodel.Parse("0 ?a 1, 1 !x 0")
	for _, relation := range append(delayedRelations, conform.Ioco) {
		for _, engine := range bothEngines {
			got, err := conform.Check(ctx, m, m, relation, conform.Options{Settings: solver.Settings{Engine: engine}, MaxActions: 5})
			if err != nil || got.Verdict != conform.Unknown || got.Cleared > 0 {
				t.Errorf("%s, %s: %+v, %v", relation, engine, got, err)
			}
		}
	}
}

func TestIocoAgainstItsDefinition(t *testing.T) {
	const bound = 5
	stable := func(m *models.LTS, s models.State) bool {
		return !m.Offers(s, models.Output) && !m.Offers(s, models.Internal)
	}
	after := func(m *models.LTS, states []models.State, a models.Action, receptive bool) []models.State {
		next := testmodel.Successors(m, states, a)
		for _, s := range states {
			if l, _ := m.Label(a); a == models.Delta && stable(m, s) || receptive && a.Kind == models.Input && len(m.On(s, l)) == 0 {
				next = append(next, s)
			}
		}
		return testmodel.Successors(m, next)
	}
	for seed := range 400 {
		impl, spec := drawPair(seed)
		want := -1
		var walk func(length int, ours, theirs []models.State)
		walk = func(length int, ours, theirs []models.State) {
			for _, a := range []models.Action{models.In("a"), models.In("b"), models.Out("x"), models.Out("y"), models.Delta} {
				shown, allowed := after(impl, ours, a, true), after(spec, theirs, a, false)
				if len(shown) > 0 && len(allowed) == 0 && a.Kind != models.Input && (want < 0 || length < want) {
					want = length
				} else if len(shown) > 0 && len(allowed) > 0 && length < bound {
					walk(length+1, shown, allowed)
				}
			}
		}
		walk(1, testmodel.Successors(impl, impl.Initial()), testmodel.Successors(spec, spec.Initial()))
		if got := check(t, impl, spec, conform.Ioco, solver.Auto, bound, false); lengthOf(got) != want {
			t.Fatalf("seed %d: got %+v, want length %d\n%s\n%s", seed, got, want, testmodel.Dump(impl), testmodel.Dump(spec))
		}
	}
}

// failures lists the words of at most length actions that the test fails.
func failures(test models.QueueTest, outputs []models.Action, at models.NodeID, word models.Word, length int) []models.Word {
	node := test.Nodes[at]
	if node.Passes() || len(word) == length {
		return nil
	}
	if node.Sends() {
		return failures(test, outputs, node.Next, append(slices.Clip(word), node.Send), length)
	}
	var words []models.Word
	for _, a := range outputs {
		if next, allowed := node.Observe[a]; allowed {
			words = append(words, failures(test, outputs, next, append(slices.Clip(word), a), length)...)
		} else {
			words = append(words, append(slices.Clip(word), a))
		}
	}
	return words
}

func TestSuiteFailsTheCounterexampleAndNothingAllowed(t *testing.T) {
	outputs := []models.Action{models.Out("x"), models.Out("y"), models.Delta}
	for seed := range 600 {
		impl, spec := drawPair(seed)
		relation := delayedRelations[seed/5%len(delayedRelations)]
		result := check(t, impl, spec, relation, solver.Explicit, 4, true)
		if result.Verdict != conform.Fails {
			continue
		}
		suite, err := conform.Suite(t.Context(), impl, spec, relation, result)
		if err != nil {
			t.Fatal(err)
		}
		failed, caught := failures(suite.Tests[0], outputs, 0, nil, 5), false
		for _, word := range failed {
			caught = caught || strings.HasPrefix(testmodel.Spell(suite.Tests[0].Traces[0]), testmodel.Spell(word))
			own := testmodel.NewQueues(spec, len(word))
			own.Blocking = true
			for _, a := range word {
				own = own.After(a)
			}
			silent := word[len(word)-1] == models.Delta
			if len(own.Configurations) > 0 || silent && !strings.Contains(string(relation), "-quiescent") && relation != conform.QueueSuspension {
				t.Fatalf("seed %d, %s: the test for %v fails %v\n%s", seed, relation, result.Counterexample, word, testmodel.Dump(spec))
			}
		}
		if !caught {
			t.Fatalf("seed %d, %s: the test lets %v pass\n%s", seed, relation, result.Counterexample, testmodel.Dump(spec))
		}
	}
}
