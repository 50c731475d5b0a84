package spin_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/bench/spin"
	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
)

var modelCount = flag.Int("models", 2, "how many random models to compile a verifier for")

func Example() {
	var b models.Builder
	b.Edge("idle", "?request", "busy")
	b.Edge("busy", "!reply", "idle")
	system, _ := spin.Compose(b.Build(), models.Word{models.In("request"), models.Out("reply")})
	var text strings.Builder
	_ = system.WritePromela(&text)
	_, state, _ := strings.Cut(text.String(), "s1:")
	fmt.Println(strings.Join(strings.Fields(state)[:6], " "))
	// Output: if :: emit(1); goto s0 fi;
}

// expected follows the word with keyhole's own step function.
func expected(spec *models.LTS, word models.Word) spin.Result {
	system := queue.Specification(spec)
	want, view := spin.Result{Exception: -1, Need: system.Need(word)}, system.Start()
	for i, action := range word {
		if view = view.After(action); view.Exception() {
			want.Exception = i + 1
			break
		}
		if !view.Possible() {
			break
		}
		want.Seen = i + 1
	}
	return want
}

func agree(t *testing.T, spec *models.LTS, word models.Word) {
	t.Helper()
	if err := spin.Available(); err != nil {
		t.Skip(err)
	}
	system, err := spin.Compose(spec, word)
	if err != nil {
		t.Fatal(err)
	}
	got, err := system.Verify(t.Context(), spin.Options{Megabytes: 1000})
	want := expected(spec, word)
	if err != nil || got.States == 0 || got.Exception != want.Exception || got.Need != want.Need || want.Exception < 0 && got.Seen != want.Seen {
		t.Errorf("%s, %v: SPIN finds %+v, %v; want %+v", testmodel.Dump(spec), word, got, err, want)
	}
}

func TestEachKindOfAnswer(t *testing.T) {
	for _, c := range [][2]string{
		{"0 !x 1, 1 ?b 0, 0 ?a 2, 2 !y 0", "?a !y"},
		{"0 ?a 1, 1 !x 0, 1 !y 2, 2 !x 0", "?a ?a !y !x !x delta ?a delta"},
		{"0 ?a 1, 1 !x 2, 2 tau 2, 2 !y 1", "?a !x !y"},
	} {
		word, _ := models.ParseWord(c[1])
		agree(t, testmodel.Parse(c[0]), word)
	}
}

// randomWord mostly keeps to what the specification can show.
func randomWord(random *rand.Rand, spec *models.LTS) models.Word {
	var word models.Word
	view := queue.Specification(spec).Start()
	for len(word) < 7 && view.Possible() {
		action := spec.Actions()[random.IntN(len(spec.Actions()))]
		if likely := view.Expected(); action == models.Tau || action.Kind == models.Output && random.IntN(8) > 0 {
			action = models.Delta
			if len(likely) > 0 {
				action = likely[random.IntN(len(likely))]
			}
		}
		word, view = append(word, action), view.After(action)
	}
	return word
}

func TestRandomModels(t *testing.T) {
	for seed := range *modelCount {
		random := testmodel.Rand(seed)
		shape := testmodel.Shape{MaxStates: 5, Actions: []string{"?a", "?b", "!x", "!y", "tau"}}
		if seed%4 == 3 { // with one output, a queue that a cycle fills has few contents
			shape.Actions, shape.Cycles = []string{"?a", "!x", "tau"}, true
		}
		if spec := testmodel.LTS(random, shape); len(spec.Actions()) > 0 {
			agree(t, spec, randomWord(random, spec))
		}
	}
}

func TestAStoppedSearchIsNoAnswer(t *testing.T) {
	if err := spin.Available(); err != nil {
		t.Skip(err)
	}
	word, _ := models.ParseWord(strings.Repeat("?a ", 40))
	system, _ := spin.Compose(testmodel.Parse("0 ?a 1, 1 !x 0, 1 !y 0"), word)
	if _, err := system.Verify(t.Context(), spin.Options{Megabytes: 30}); !errors.Is(err, spin.ErrMemory) {
		t.Errorf("within 30 MB: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := system.Verify(ctx, spin.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after the end of the context: %v", err)
	}
}

func TestComposeRefuses(t *testing.T) {
	spec := testmodel.Parse("0 ?a 1, 1 !x 0")
	for _, text := range []string{"?b", "tau", strings.Repeat("?a ", 40_000)} {
		word, _ := models.ParseWord(text)
		if _, err := spin.Compose(spec, word); err == nil {
			t.Errorf("%.20s was accepted", text)
		}
	}
}
