package subsets

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
)

func after(m *models.LTS, word models.Word) []models.State {
	return testmodel.Successors(m, m.Initial(), word...)
}

// shortest tries words in order of length, one for each pair of sets, and gives -1 if none is bad.
func shortest(left, right *models.LTS, bad func(models.Word) bool) int {
	seen := map[string]bool{}
	for queue := []models.Word{{}}; len(queue) > 0; queue = queue[1:] {
		word := queue[0]
		if bad(word) {
			return len(word)
		}
		l, r := after(left, word), after(right, word)
		if key := fmt.Sprint(l, r); len(l) > 0 && len(r) > 0 && !seen[key] {
			seen[key] = true
			for _, a := range left.Actions() {
				if a != models.Tau {
					queue = append(queue, append(slices.Clone(word), a))
				}
			}
		}
	}
	return -1
}

func TestSearchFindsAShortestCounterexample(t *testing.T) {
	shape := testmodel.Shape{MaxStates: 6, Actions: []string{"?a", "?b", "!x", "tau"}, Cycles: true}
	excuses := []func(models.Action) bool{
		func(models.Action) bool { return false },
		func(a models.Action) bool { return a.Kind == models.Input },
		func(models.Action) bool { return true },
	}
	holding := 0
	for seed := range 6000 {
		r := testmodel.Rand(seed)
		left, excused := testmodel.LTS(r, shape), excuses[seed%3]
		right := testmodel.LTS(r, shape)
		if seed%2 == 0 {
			b := left.Edit()
			b.Add(models.State(r.IntN(left.StateCount())), models.Label(r.IntN(4)), models.State(r.IntN(left.StateCount())))
			left, right = b.Build(), left
		}
		// A state violates if it cannot output, and all of the other side can.
		violates := func(s models.State, set []models.State) bool {
			return !left.Offers(s, models.Output) && !slices.ContainsFunc(set, func(s models.State) bool { return !right.Offers(s, models.Output) })
		}
		bad := func(word models.Word) bool {
			l, r := after(left, word), after(right, word)
			if len(r) == 0 {
				return len(l) > 0 && !excused(word[len(word)-1])
			}
			return slices.ContainsFunc(l, func(s models.State) bool { return violates(s, r) })
		}
		a := New(right)
		got, err := Search(t.Context(), Query{
			Left: left, Right: a, Excused: excused,
			Violates: func(s models.State, set ID) bool { return violates(s, a.Members(set)) },
		})
		want := shortest(left, right, bad)
		if err != nil || got.Found != (want >= 0) || got.Exhausted == got.Found || got.Found && (len(got.Word) != want || !bad(got.Word)) {
			t.Fatalf("seed %d: got %+v, %v; want length %d\n%s\n%s", seed, got, err, want, testmodel.Dump(left), testmodel.Dump(right))
		}
		if !got.Found {
			holding++
		}
	}
	if holding < 500 {
		t.Errorf("only %d pairs have no counterexample", holding)
	}
}

// lookback has 2^n subsets: it remembers which of the last n actions were a.
func lookback(n int) *models.LTS {
	var b models.Builder
	b.Edge("0", "a", "0")
	b.Edge("0", "b", "0")
	b.Edge("0", "a", "1")
	for i := 1; i < n; i++ {
		b.Edge(strconv.Itoa(i), "a", strconv.Itoa(i+1))
		b.Edge(strconv.Itoa(i), "b", strconv.Itoa(i+1))
	}
	return b.Build()
}

func TestAntichainsAvoidTheSubsetConstruction(t *testing.T) {
	a := New(lookback(40))
	got, err := Search(t.Context(), Query{Left: testmodel.Parse("0 a 0, 0 b 0"), Right: a})
	if err != nil || !got.Exhausted || a.Count() > 10 {
		t.Errorf("got %+v, %v with %d sets", got, err, a.Count())
	}
}

func TestBoundAndContextStopTheSearch(t *testing.T) {
	q := Query{Left: testmodel.Parse("0 a 1, 1 a 2, 2 b 3"), Right: New(testmodel.Parse("0 a 0")), MaxActions: 2}
	if got, _ := Search(t.Context(), q); got.Found || got.Exhausted {
		t.Errorf("within 2 actions: %+v", got)
	}
	q.MaxActions = 3
	if got, _ := Search(t.Context(), q); got.Word.String() != "a a b" || got.Set != Empty {
		t.Errorf("within 3 actions: %+v", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got, err := Search(ctx, q); !errors.Is(err, context.Canceled) || got.Exhausted {
		t.Errorf("cancelled: %+v, %v", got, err)
	}
}

func BenchmarkSubsets(b *testing.B) {
	m := lookback(20)
	for b.Loop() {
		a := New(m)
		for set := Start; int(set) < a.Count(); set++ {
			a.Edges(set)
		}
	}
}

func TestAShortCounterexampleIsNotHiddenByAHardQuery(t *testing.T) {
	excused := func(models.Action) bool { return true }
	hard := Query{Left: testmodel.Parse("0 c 0, 0 a 0, 0 b 0"), Right: New(lookback(40)), Excused: excused}
	easy := Query{Left: testmodel.Parse("0 a 1, 1 b 2"), Right: New(testmodel.Parse("0 a 0"))}
	if which, got, err := First(t.Context(), hard, easy); which != 1 || got.Word.String() != "a b" || err != nil {
		t.Errorf("query %d: %+v, %v", which, got, err)
	}
}

// bisimilar is the greatest fixed point of the definition.
func bisimilar(left, right *models.LTS) map[[2]models.State]bool {
	related := map[[2]models.State]bool{}
	for p := range models.State(left.StateCount()) {
		for q := range models.State(right.StateCount()) {
			related[[2]models.State{p, q}] = true
		}
	}
	match := func(t, u models.Transition) bool {
		return left.Action(t.Label) == right.Action(u.Label) && related[[2]models.State{t.To, u.To}]
	}
	for size := -1; size != len(related); {
		size = len(related)
		for pq := range related {
			ours, theirs := left.From(pq[0]), right.From(pq[1])
			if slices.ContainsFunc(ours, func(t models.Transition) bool {
				return !slices.ContainsFunc(theirs, func(u models.Transition) bool { return match(t, u) })
			}) || slices.ContainsFunc(theirs, func(u models.Transition) bool {
				return !slices.ContainsFunc(ours, func(t models.Transition) bool { return match(t, u) })
			}) {
				delete(related, pq)
			}
		}
	}
	return related
}

func TestTwinsAreTheBisimilarStates(t *testing.T) {
	for seed := range 3000 {
		r := testmodel.Rand(seed)
		right := testmodel.LTS(r, testmodel.Shape{MaxStates: 12, Actions: []string{"a", "b", "tau"}[seed%2:], Cycles: true})
		b := right.Edit()
		b.Edge(strconv.Itoa(r.IntN(12)), []string{"b", "c", "d"}[r.IntN(3)], strconv.Itoa(r.IntN(12)))
		left := b.Build()
		got, want := findTwins(t.Context(), left, right, newSearch(Query{Left: left, Right: New(right)}).partner), bisimilar(left, right)
		for p, ours := range got.left {
			for q, theirs := range got.right {
				if (ours == theirs) != want[[2]models.State{models.State(p), models.State(q)}] {
					t.Fatalf("seed %d: states %d and %d\n%s\n%s", seed, p, q, testmodel.Dump(left), testmodel.Dump(right))
				}
			}
		}
		if got.left == nil {
			t.Fatalf("seed %d: refinement gave up", seed)
		}
	}
}

func TestTwinsSettleLikeSystems(t *testing.T) {
	r := testmodel.Rand(1)
	var b models.Builder
	for s := range 6000 {
		b.Edge(strconv.Itoa(s/6), string(rune('a'+r.IntN(3))), strconv.Itoa(r.IntN(1000)))
	}
	m := b.Build()
	if got, err := Search(t.Context(), Query{Left: m, Right: New(m)}); !got.Exhausted || got.Nodes > 5000 {
		t.Errorf("got %+v, %v", got, err)
	}
}
