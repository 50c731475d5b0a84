package queue_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
)

func Example() {
	var b models.Builder
	b.Edge("idle", "!timeout", "closed")
	b.Edge("idle", "?data", "idle")
	b.Edge("closed", "?open", "idle")
	start := queue.Specification(b.Build()).Start()
	word := models.Word{models.In("data")}
	run, _, _ := start.ExplainException(context.Background(), word)
	fmt.Println(start.Follow(word).Exception(), run)
	// Output: true [idle -!timeout-> closed closed -?data-> trap]
}

func TestViewsAgreeWithLiteralQueues(t *testing.T) {
	const room = 9
	actions := []models.Action{models.In("a"), models.In("b"), models.Out("x"), models.Out("y"), models.Delta}
	for seed := range 1500 {
		r := testmodel.Rand(seed)
		m := testmodel.LTS(r, testmodel.Shape{MaxStates: 5, Actions: []string{"?a", "?b", "!x", "!y", "tau"}, Cycles: seed%5 == 0})
		start := queue.Specification(m).Start()
		view, literal, word := start, testmodel.NewQueues(m, room), models.Word{}
		for len(word) < 6 && view.Possible() {
			a := actions[r.IntN(len(actions))]
			if expected := view.Expected(); len(expected) > 0 && r.IntN(3) == 0 {
				a = expected[r.IntN(len(expected))]
			}
			listed := slices.Contains(view.Expected(), a)
			view, literal, word = view.After(a), literal.After(a), append(word, a)
			in, out := literal.Load()
			load := view.Load()
			race, raced, _ := start.ExplainException(t.Context(), word)
			run, shown, _ := start.Explain(t.Context(), word)
			switch {
			case view.Possible() != (len(literal.Configurations) > 0), view.Exception() != literal.Exception(), raced != view.Exception():
				t.Fatalf("%s: wrong verdict on %v", testmodel.Dump(m), word)
			case int(load.Input) != in, min(int(load.Output), literal.Room) != out:
				t.Fatalf("%s: load after %v is %v, want %d and %d", testmodel.Dump(m), word, load, in, out)
			case !raced && shown != view.Possible(), a.Kind != models.Input && listed != shown:
				t.Fatalf("%s: %v is explained: %t, expected: %t", testmodel.Dump(m), word, shown, listed)
			}
			for _, run := range []models.Run{race, run} {
				if err := testmodel.CheckRun(m, word, run); err != nil {
					t.Fatalf("%s: %v", testmodel.Dump(m), err)
				}
			}
		}
	}
}

func TestExceptionTracesAreNotClosedUnderExtension(t *testing.T) {
	spec := testmodel.Parse("0 !x 1, 1 ?b 0, 0 ?a 2, 2 !y 0")
	view := queue.Specification(spec).Start().After(models.In("a"))
	if !view.Exception() || view.After(models.Out("y")).Exception() {
		t.Error("?a should be an exception trace, and ?a !y should not")
	}
}

func TestAMissingInputBlocksAnImplementation(t *testing.T) {
	view := queue.Implementation(testmodel.Parse("0 ?a 1, 1 !x 0")).Start().Follow(models.Word{models.In("b"), models.In("a")})
	if got := view.Expected(); view.Exception() || !slices.Equal(got, []models.Action{models.Delta}) {
		t.Errorf("expected %v, want only delta", got)
	}
}

func TestComplete(t *testing.T) {
	got := testmodel.Dump(queue.Complete(testmodel.Parse("0 ?a 1, 1 !x 2, 2 ?a 0, 2 ?b 0")))
	if want := "initial 0: 0 ?a 1, 0 ?b trap, 1 !x 2, 2 ?a 0, 2 ?b 0, trap ?a trap, trap !x trap, trap ?b trap"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestGroup(t *testing.T) {
	var words []models.Word
	for _, text := range []string{"?a !x ?a", "?a", "?a !y", "?a !x ?b", "?b", "?a !y"} {
		word, _ := models.ParseWord(text)
		words = append(words, word)
	}
	if got, want := fmt.Sprint(queue.Group(words)), "[[?a !x ?a ?a !y] [?a !x ?b] [?b]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestATestFailsWhatTheSpecificationCannotShow(t *testing.T) {
	system := queue.Specification(testmodel.Parse("0 ?a 1, 1 !x 0, 1 !y 2, 2 !y 2"))
	test, err := system.Test(t.Context(), []models.Word{{models.In("a"), models.Out("x")}})
	want := "[{?a 1 map[]} { 0 map[!x:2 !y:4]} { 0 map[delta:3]} { 0 map[]} { 0 map[!y:4]}]"
	if got := fmt.Sprint(test.Nodes); err != nil || got != want {
		t.Errorf("got %s, %v, want %s", got, err, want)
	}
}
