package trace_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver/trace"
)

var logShape = testmodel.Shape{MaxStates: 5, Actions: []string{"?a", "?b", "!x", "!y", "tau"}}

// randomLog draws a word that is allowed, or that has a stray action now and then.
func randomLog(r *rand.Rand, spec *models.LTS, stray bool) models.Word {
	view, word := queue.Specification(spec).Start(), models.Word{}
	for range 20 {
		choices := append(view.Expected(), models.In("a"), models.In("b"))
		if stray && r.IntN(15) == 0 {
			word = append(word, []models.Action{models.In("a"), models.Out("x"), models.Delta}[r.IntN(3)])
		} else if a := choices[r.IntN(len(choices))]; !view.After(a).Exception() {
			view, word = view.After(a), append(word, a)
		}
	}
	return word
}

// monitored interleaves the words at random. An action's line is its place in its own word.
func monitored(t *testing.T, r *rand.Rand, spec *models.LTS, options trace.MonitorOptions, words ...models.Word) trace.Summary {
	monitor, err := trace.NewMonitor(spec, options)
	if err != nil {
		t.Fatal(err)
	}
	taken := make([]int, len(words))
	for left := len(slices.Concat(words...)); left > 0; {
		if i := r.IntN(len(words)); taken[i] < len(words[i]) {
			monitor.Add(strconv.Itoa(i), words[i][taken[i]], taken[i]+1)
			taken[i]++
			left--
		}
	}
	summary, err := monitor.Summary(t.Context())
	if err != nil {
		t.Fatalf("%s, %v: %v", testmodel.Dump(spec), words, err)
	}
	return summary
}

// longest judges a word from each start on its own, and keeps the verdict that comes last.
func longest(t *testing.T, spec *models.LTS, word models.Word, starts [][]models.State) (best trace.Result) {
	for _, start := range starts {
		result, err := trace.Word(t.Context(), spec, word, trace.Options{Start: start})
		if err != nil {
			t.Fatal(err)
		}
		if result.At > best.At || result.Verdict == trace.Allowed {
			best = result
		}
	}
	return best
}

func TestMonitorJudgesEachConversationAlone(t *testing.T) {
	for seed := range 600 {
		r := testmodel.Rand(seed)
		spec, options := testmodel.LTS(r, logShape), trace.MonitorOptions{AnyState: seed%2 == 0}
		starts := [][]models.State{spec.Initial()}
		if options.AnyState {
			starts = nil
			for s, reachable := range graph.Of(spec).Reachable(spec.Initial()) {
				if reachable {
					starts = append(starts, []models.State{models.State(s)})
				}
			}
		}
		words := []models.Word{randomLog(r, spec, true), randomLog(r, spec, true), randomLog(r, spec, true)}
		summary, worst := monitored(t, r, spec, options, words...), trace.Allowed
		for i, word := range words {
			want := longest(t, spec, word, starts)
			finding := trace.Finding{Key: strconv.Itoa(i), Verdict: want.Verdict, Line: want.At}
			listed := slices.ContainsFunc(summary.Findings, func(f trace.Finding) bool { return f.Key == finding.Key })
			if listed != (want.Verdict != trace.Allowed) || listed && !slices.Contains(summary.Findings, finding) {
				t.Fatalf("seed %d: %v is %+v, but the findings are %+v", seed, word, finding, summary.Findings)
			}
			worst = max(worst, want.Verdict) // they are in alphabetical order
		}
		if summary.Verdict != worst {
			t.Fatalf("seed %d: got %s, want %s", seed, summary.Verdict, worst)
		}
	}
}

func TestTheRestOfAnAllowedLogIsNotForbidden(t *testing.T) {
	for seed := range 1000 {
		r := testmodel.Rand(seed)
		spec := testmodel.LTS(r, logShape)
		word := randomLog(r, spec, false)
		cut := r.IntN(len(word) + 1)
		// Inputs that are blocked for good would keep the later ones from being read.
		if system := queue.Specification(spec); len(system.Start().Follow(word).Backlog()) > len(word[cut:].Only(models.Input)) {
			continue
		}
		options := trace.MonitorOptions{AnyState: true, InFlight: len(word)}
		if got := monitored(t, r, spec, options, word[cut:]); got.Verdict == trace.Forbidden {
			t.Fatalf("seed %d, %s: %v is forbidden after %v", seed, testmodel.Dump(spec), word[cut:], word[:cut])
		}
	}
}

func TestOutputsInFlight(t *testing.T) {
	spec := testmodel.Parse("0 ?a 1, 1 !x 0")
	word, _ := models.ParseWord("!x ?a !x !x !x delta")
	for inFlight, want := range []trace.Verdict{trace.Forbidden, trace.Forbidden, trace.Allowed} {
		if got := monitored(t, testmodel.Rand(0), spec, trace.MonitorOptions{AnyState: true, InFlight: inFlight}, word); got.Verdict != want {
			t.Errorf("with %d in flight: got %s, want %s", inFlight, got.Verdict, want)
		}
	}
}
