package harness_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyhole/keyhole/harness"
	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver/conform"
	"github.com/keyhole/keyhole/solver/trace"
)

const echo = "0 ?a 1, 1 !x 0"

func TestVerdicts(t *testing.T) {
	const optional = "0 ?a 1, 1 !x 0, 0 ?a 2, 2 ?a 3, 3 !y 0"
	for _, c := range []struct {
		name, spec, word, script string
		options                  harness.Options
		verdict                  harness.Verdict
		reason                   string
	}{
		{name: "right", script: "<,x", verdict: harness.Pass},
		{name: "slow start", script: "4s,<,x", verdict: harness.Pass},
		{name: "slow reply", word: "?a !x ?a !x", script: "<,x,<,1900ms,x", verdict: harness.Pass},
		{name: "last message", script: "<,x,exit", verdict: harness.Pass},
		{name: "carriage return", script: "<,x\r", verdict: harness.Pass},
		{name: "silent output", script: "<,TIMEOUT,x", options: harness.Options{Silent: []string{"TIMEOUT"}}, verdict: harness.Pass},
		{name: "ready", script: "loading,3s,up now,<,x", options: harness.Options{Ready: regexp.MustCompile("^up")}, verdict: harness.Pass},
		{name: "never ready", script: "loading", options: harness.Options{Ready: regexp.MustCompile("^up")}, verdict: harness.Error, reason: "not ready"},
		{name: "too slow", word: "?a !x ?a !x", script: "<,x,<,2100ms,x", verdict: harness.Fail, reason: "expected !x, got silence for 2s"},
		{name: "mute", script: "<", verdict: harness.Fail, reason: "no line at all"},
		{name: "ends early", script: "<,exit", verdict: harness.Fail, reason: "had ended"},
		{name: "one too many", script: "<,x,50ms,x", verdict: harness.Fail, reason: "expected delta, got !x"},
		{name: "fault after a slow start", spec: "0 ?a 0", word: "?a", script: "1s,<,x", verdict: harness.Fail, reason: "expected delta"},
		{name: "unknown line", script: "<,a\"b\x1b", verdict: harness.Fail, reason: `the unknown line "a\"b\x1b"`},
		{name: "endless line", script: "<," + strings.Repeat("z", 70_000), verdict: harness.Fail, reason: "limit of 64 KiB"},
		{name: "crash", script: "<,crash", verdict: harness.Error, reason: "unexpected EOF"},
		{name: "crash after the reply", script: "<,x,crash", verdict: harness.Error},
		{name: "hang at the start", script: "1m", verdict: harness.Error, reason: "hangs"},
		{name: "hang later", word: "?a !x ?a !x", script: "<,x,1m", verdict: harness.Error, reason: "left its input unread"},
		{name: "other choice", spec: echo + ", 1 !y 0", script: "<,y", verdict: harness.Inconclusive, reason: "chose !y"},
		{name: "chose silence", spec: optional, script: "<", verdict: harness.Inconclusive, reason: "chose delta"},
		{name: "slow output is no delta", spec: optional, word: "?a delta ?a !y", script: "<,1s,x", verdict: harness.Inconclusive, reason: "chose !x"},
		{name: "output cycle", spec: echo + ", 0 !x 0", script: "<" + strings.Repeat(",x", 5) + ",y", verdict: harness.Pass},
		{name: "within capacity", word: "?a !x ?a !x", script: "<,x,<,x", options: harness.Options{OutputCapacity: 1}, verdict: harness.Pass},
		{name: "overflow", word: "?a ?a !x !x", script: "<,<,x,x", options: harness.Options{OutputCapacity: 1}, verdict: harness.Fail, reason: "overflows"},
	} {
		t.Run(c.name, func(t *testing.T) {
			virtual(t, func(t *testing.T) {
				suite := suiteOf(cmp.Or(c.spec, echo), cmp.Or(c.word, "?a !x"))
				wantResult(t, testmodel.Must(harness.RunQueue(t.Context(), suite, scripted(c.script), c.options)), c.verdict, c.reason)
			})
		})
	}
}

func TestFloodIsCutOff(t *testing.T) {
	flood := harness.Serve(func(_ context.Context, _ harness.Attempt, _ io.Reader, out io.Writer) (err error) {
		for err == nil {
			_, err = io.WriteString(out, strings.Repeat("noise\n", 1000))
		}
		return err
	})
	virtual(t, func(t *testing.T) {
		options := harness.Options{Map: mapOf("ignore noise")}
		wantResult(t, testmodel.Must(harness.RunQueue(t.Context(), suiteOf(echo, "?a !x"), flood, options)), harness.Error, "flood")
	})
}

func TestRepeatExercisesEveryChoice(t *testing.T) {
	const spec = echo + ", 1 !y 0, 1 !z 0"
	virtual(t, func(t *testing.T) {
		suite, system := suiteOf(spec, "?a !x", "?a !y", "?a !z"), playerOf(testmodel.Parse(spec), harness.PlayOptions{})
		once := testmodel.Must(harness.RunQueue(t.Context(), suite, system, harness.Options{}))
		if once.Err() != nil || len(once.Covered) != 1 || len(once.Missed) != 2 {
			t.Errorf("one attempt: %+v", once)
		}
		often := testmodel.Must(harness.RunQueue(t.Context(), suite, system, harness.Options{Repeat: 100}))
		if n := often.Results[0].Attempts; often.Err() != nil || len(often.Covered) != 3 || n < 3 || n == 100 {
			t.Errorf("many attempts: %+v", often)
		}
	})
}

func TestJobsRunAtOnce(t *testing.T) {
	suite := suiteOf(echo, "?a !x")
	suite.Tests = slices.Repeat(suite.Tests, 12)
	for _, jobs := range []int{1, 4, 12} {
		virtual(t, func(t *testing.T) {
			started := time.Now()
			report := testmodel.Must(harness.RunQueue(t.Context(), suite, scripted("<,900ms,x"), harness.Options{Jobs: jobs}))
			if took := time.Since(started).Round(time.Second); report.Err() != nil || took != 12*time.Second/time.Duration(jobs) {
				t.Errorf("%d jobs took %v: %v", jobs, took, report.Err())
			}
		})
	}
}

func TestStoppedRunKeepsWhatIsSettled(t *testing.T) {
	suite := suiteOf(echo, "?a !x")
	suite.Tests = slices.Repeat(suite.Tests, 3)
	virtual(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 1500*time.Millisecond)
		defer cancel()
		report := testmodel.Must(harness.RunQueue(ctx, suite, scripted("<,900ms,x"), harness.Options{Jobs: 1}))
		if report.Verdict != harness.Unknown || report.Count(harness.Pass) != 1 || report.Count(harness.Unknown) != 2 {
			t.Errorf("%+v", report)
		}
	})
}

func TestBadSuites(t *testing.T) {
	for want, test := range map[string]models.QueueTest{
		"no nodes":       {Traces: []models.Word{{}}},
		"does not exist": {Nodes: []models.Node{{Send: models.In("a"), Next: 7}}},
		"points outside": {Nodes: []models.Node{{}}, Targets: []models.Target{{Trace: 1}}},
		"never end":      {Nodes: []models.Node{{Send: models.In("a"), Next: 1}, {Observe: map[models.Action]models.NodeID{models.Out("x"): 0}}}},
		"is silent":      {Nodes: []models.Node{{Observe: map[models.Action]models.NodeID{models.Out("hush"): 0}}}},
	} {
		suite := &models.QueueSuite{Tests: []models.QueueTest{test}}
		if _, err := harness.RunQueue(t.Context(), suite, nil, harness.Options{Silent: []string{"hush"}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestJUnitKeepsNamesAsText(t *testing.T) {
	virtual(t, func(t *testing.T) {
		report := testmodel.Must(harness.RunQueue(t.Context(), suiteOf(echo, "?a !x"), scripted("<,<script>]]>"), harness.Options{}))
		var out bytes.Buffer
		var parsed struct {
			Name    string `xml:"name,attr"`
			Count   int    `xml:"failures,attr"`
			Failure string `xml:"testcase>failure"`
		}
		if err := cmp.Or(report.WriteJUnit(&out, `a"b`), xml.Unmarshal(out.Bytes(), &parsed)); err != nil {
			t.Fatal(err)
		}
		if parsed.Name != `a"b` || parsed.Count != 1 || parsed.Failure != "observed: ?a !<script>]]>" {
			t.Errorf("%+v from\n%s", parsed, &out)
		}
	})
}

var shape = testmodel.Shape{MaxStates: 5, Actions: []string{"?a", "?b", "!x", "!y", "tau"}}

// safeWords draws words that a tester could see with no risk of an unspecified input.
func safeWords(r *rand.Rand, spec *models.LTS) (words []models.Word) {
	for range 4 {
		view, word := queue.Specification(spec).Start(), models.Word{}
		for range 8 {
			choices := append(view.Expected(), models.In("a"), models.In("b"))
			if a := choices[r.IntN(len(choices))]; !view.After(a).Exception() {
				view, word = view.After(a), append(word, a)
			}
		}
		if len(word) > 0 {
			words = append(words, word)
		}
	}
	return words
}

// The players crash on an unspecified input, so this also shows that none is sent.
func TestConformingPlayersNeverFail(t *testing.T) {
	runs, passed := 0, 0
	for seed := 0; runs < 1000; seed++ {
		r, shape := testmodel.Rand(seed), shape
		shape.Cycles = seed%4 == 0
		spec := testmodel.LTS(r, shape)
		words := safeWords(r, spec)
		if len(words) == 0 || shape.Cycles && hasTau(spec) {
			continue // endless internal steps are a silence that no model allows
		}
		virtual(t, func(t *testing.T) {
			system := playerOf(spec, harness.PlayOptions{Seed: uint64(seed), Latency: time.Duration(r.IntN(5e6)), Unspecified: harness.Crash})
			report := testmodel.Must(harness.RunQueue(t.Context(), suiteFor(spec, words...), system, harness.Options{}))
			if report.Verdict != harness.Pass {
				t.Fatalf("seed %d, %s: %v", seed, testmodel.Dump(spec), report.Err())
			}
			runs, passed = runs+1, passed+report.Count(harness.Pass)
		})
	}
	if t.Logf("%d tests passed in %d runs", passed, runs); passed < runs/2 {
		t.Error("too few tests reached their targets to show anything")
	}
}

func hasTau(m *models.LTS) bool {
	return slices.ContainsFunc(m.Transitions(), func(t models.Transition) bool { return m.Kind(t.Label) == models.Internal })
}

func TestFaultyPlayersAreCaught(t *testing.T) {
	for seed, faults := 0, 0; faults < 200; seed++ {
		r := testmodel.Rand(seed)
		spec := testmodel.LTS(r, shape)
		faulty := testmodel.Variant(r, spec)
		found := testmodel.Must(conform.Check(t.Context(), faulty, spec, conform.QueueSuspension, conform.Options{MaxActions: 4}))
		if found.Verdict != conform.Fails {
			continue
		}
		faults++
		suite := testmodel.Must(conform.Suite(t.Context(), faulty, spec, conform.QueueSuspension, found))
		virtual(t, func(t *testing.T) {
			system := playerOf(faulty, harness.PlayOptions{Seed: uint64(seed), Latency: time.Millisecond})
			report := testmodel.Must(harness.RunQueue(t.Context(), suite, system, harness.Options{Repeat: 20_000}))
			if report.Verdict != harness.Fail {
				t.Fatalf("seed %d: %s misses %v of %s: %v", seed, testmodel.Dump(spec), found.Counterexample, testmodel.Dump(faulty), report.Err())
			}
			if verdict := judgeLog(spec, &report.Results[0]); verdict != trace.Forbidden {
				t.Fatalf("seed %d: the log %v is %s", seed, report.Results[0].Observed, verdict)
			}
		})
	}
}

func judgeLog(spec *models.LTS, result *harness.Result) trace.Verdict {
	var log bytes.Buffer
	testmodel.Must(0, result.WriteLog(&log))
	judge := testmodel.Must(trace.NewJudge(spec, trace.Options{}))
	for entry, err := range harness.ReadLog(&log, harness.LogOptions{}) {
		if testmodel.Must(0, err); !entry.Verbatim {
			testmodel.Must(0, trace.CheckAction(spec, entry.Action))
		}
		judge.Add(entry.Action)
	}
	return testmodel.Must(judge.Result(context.Background())).Verdict
}

func TestLogsOfOddLinesAreForbidden(t *testing.T) {
	for _, line := range []string{"", " x", `a"b`, `"x"`, "\xff\x00", "delta", "x", strings.Repeat("é", 40_000)} {
		virtual(t, func(t *testing.T) {
			options := harness.Options{Map: mapOf("match !x 250 .*")}
			report := testmodel.Must(harness.RunQueue(t.Context(), suiteOf(echo, "?a !x"), scripted("<,"+line), options))
			if verdict := judgeLog(testmodel.Parse(echo), &report.Results[0]); verdict != trace.Forbidden {
				t.Errorf("%.20q gives a log that is %s", line, verdict)
			}
		})
	}
}

// BenchmarkMessage gives the time of one message, to or from cat.
func BenchmarkMessage(b *testing.B) {
	needShell(b)
	steps := slices.Repeat([]models.Step{{Input: "a", Output: "a"}}, b.N/2+1)
	options := harness.Options{QuietAfter: time.Microsecond}
	if err := testmodel.Must(harness.RunSequences(b.Context(), []models.SequenceTest{{Steps: steps}}, harness.Command("cat"), options)).Err(); err != nil {
		b.Fatal(err)
	}
}
