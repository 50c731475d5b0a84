package trace_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/trace"
)

func ExampleWord() {
	var b models.Builder
	b.Edge("idle", "?ping", "busy")
	b.Edge("busy", "!pong", "idle")
	word, _ := models.ParseWord("?ping ?ping !pong delta")
	result, _ := trace.Word(context.Background(), b.Build(), word, trace.Options{})
	fmt.Println(result.Verdict, "at", result.At, "expected", result.Expected)
	// Output: forbidden at 4 expected [!pong]
}

type judgement struct {
	verdict        trace.Verdict
	at             int
	exceptionTrace bool
}

func judgeLiterally(m *models.LTS, word models.Word) judgement {
	j := judgement{trace.Allowed, len(word), false}
	queues := testmodel.NewQueues(m, len(word.Only(models.Output))+1)
	for i, a := range word {
		queues = queues.After(a)
		if j.verdict == trace.Allowed && queues.Exception() {
			j.verdict, j.at = trace.Exception, i+1
		} else if j.verdict == trace.Allowed && len(queues.Configurations) == 0 {
			j.verdict, j.at = trace.Forbidden, i+1
		}
	}
	j.exceptionTrace = queues.Exception() || j.verdict == trace.Exception && slices.Contains(word, models.Delta)
	return j
}

// walk draws a word that is mostly allowed, so that late actions decide too.
func walk(seed, length int) (*models.LTS, models.Word) {
	r := testmodel.Rand(seed)
	m := testmodel.LTS(r, testmodel.Shape{MaxStates: 5, Actions: []string{"?a", "?b", "!x", "!y", "tau"}, Cycles: seed%4 == 0})
	actions := []models.Action{models.In("a"), models.In("b"), models.Out("x"), models.Out("y"), models.Delta}
	view, word := queue.Specification(m).Start(), models.Word{}
	for length = r.IntN(length + 1); len(word) < length; {
		a := actions[r.IntN(len(actions))]
		if next := view.After(a); next.Possible() && !next.Exception() || r.IntN(2*length) == 0 {
			view, word = next, append(word, a)
		}
	}
	return m, word
}

func TestEnginesAgreeWithLiteralQueues(t *testing.T) {
	seen := map[trace.Verdict]int{}
	for seed := range 1200 {
		m, word := walk(seed, 7)
		want := judgeLiterally(m, word)
		seen[want.verdict]++
		for _, engine := range []solver.Engine{solver.Explicit, solver.SAT} {
			result, err := trace.Word(t.Context(), m, word, trace.Options{Settings: solver.Settings{Engine: engine}})
			if got := (judgement{result.Verdict, result.At, result.ExceptionTrace}); err != nil || got != want {
				t.Fatalf("%s on %v of %s: %v, %v, want %v", engine, word, testmodel.Dump(m), got, err, want)
			}
			if result.Verdict == trace.Forbidden {
				result.Observed = result.Observed[:result.At-1]
			}
			if err := testmodel.CheckRun(m, result.Observed, result.Run); err != nil {
				t.Fatal(err)
			}
		}
	}
	if min(seen[trace.Allowed], seen[trace.Exception], seen[trace.Forbidden]) < 50 {
		t.Errorf("the words are lopsided: %v", seen)
	}
}

// Word replays what SAT says on the explicit engine, and fails if they differ.
func TestSATAgreesOnWordsOfSeveralLayers(t *testing.T) {
	for seed := range 150 {
		m, word := walk(seed, 60)
		if _, err := trace.Word(t.Context(), m, word, trace.Options{Settings: solver.Settings{Engine: solver.SAT}}); err != nil {
			t.Fatalf("%v of %s: %v", word, testmodel.Dump(m), err)
		}
	}
}

func TestALongLogKeepsOnlyItsEnd(t *testing.T) {
	judge, _ := trace.NewJudge(testmodel.Parse("0 ?a 1, 1 !x 0"), trace.Options{})
	judge.Add(models.In("a"))
	for range 5000 {
		judge.Add(models.In("a"))
		judge.Add(models.Out("x"))
	}
	if !judge.Add(models.Delta) {
		t.Fatal("an answer is still due, so silence should decide")
	}
	result, err := judge.Result(t.Context())
	if err != nil || result.Verdict != trace.Forbidden || result.At != 10002 || len(result.Observed) > 600 {
		t.Errorf("%s at %d with %d actions kept, %v", result.Verdict, result.At, len(result.Observed), err)
	}
}

func TestAnEndedContextGivesUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := trace.Word(ctx, testmodel.Parse("0 ?a 0"), models.Word{models.In("a")}, trace.Options{})
	if err != nil || result.Verdict != trace.Unknown {
		t.Errorf("%s, %v", result.Verdict, err)
	}
}
