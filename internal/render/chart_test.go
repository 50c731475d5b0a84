package render

import (
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
)

func word(text string) models.Word {
	w, _ := models.ParseWord(text)
	return w
}

// run reads states and actions in turn.
func run(text string) models.Run {
	moves := models.Run{}
	for f := strings.Fields(text); len(f) > 2; f = f[2:] {
		moves = append(moves, models.Move{From: f[0], Action: models.ParseAction(f[1]), To: f[2]})
	}
	return moves
}

func TestLines(t *testing.T) {
	ask := models.Step{Input: "i", Side: "a", Messages: []string{"u", "v"}, Receivers: []string{"b", "a"}, Output: "o", Delay: 3}
	quiet := models.Step{Input: "i", Side: "a", Messages: []string{"u", "w"}, Receivers: []string{"b", "a"}, Output: "o", Delay: 3}
	stuck := models.Step{Input: "i", Side: "a", Messages: []string{"u"}, Receivers: []string{"b"}, Outcome: models.Undefined}
	for name, c := range map[string]struct {
		chart Chart
		want  string
	}{
		"race": {Trace{Observed: word("?a ?b !x"), Run: run("0 !x 1 tau 2 ?a 3 !y 4 ?b trap"), Trapped: true}.Chart(), `
tester            system
   │                 │ 0
   ├─ ?a ─┐          │
   ├─ ?b ─┤          │
   │◄─────┼───── !x ─┤ 1
   │      │          │ 2 (internal step)
   │      ├──── ?a ─►│ 3
   │  ◄───┼───── !y ─┤ 4, !y still in the queue
   │      └──── ?b ─►× 4 does not specify ?b`},
		"never read": {Trace{Observed: word("?a delta !x"), Run: run(""), Forbidden: true}.Chart(), `
tester               system
   ├─ ?a ─┐             │
   │······│·· silence ··│
   ×◄─────┼──────── !x ─┤ !x is forbidden
   │      ▼             │ not read: ?a`},
		"refusal": {Trace{Observed: word("a"), Refusal: word("b c")}.Chart(), `
tester      system
   ├─ a ───────┤
   │           × refuses {b, c}`},
		"wide script": {Trace{Observed: word("?接続する !e\u0301")}.Chart(), `
tester           system
   ├─ ?接続する ───►│
   │◄────────── !` + "e\u0301" + ` ─┤`},
		"mutant": {Dialogue{Steps: []models.Step{ask, ask}, Mutant: []models.Step{quiet, stuck}}.Chart(), `
tester              a           b
   ├─ i ───────────►│           │
   │                ├─ u ──────►│
   │                │◄────── v ─┤ the mutant sends w
   │◄─────────── o ─┤           │ delay 3
   ├─ i ───────────►│           │
   │··· specified ··│···········│
   │                ├─ u ──────►│
   │                │◄────── v ─┤
   │◄─────────── o ─┤           │ delay 3
   │······ mutant ··│···········│
   │                ├─ u ──────►│
   │                │           × b has no transition for u`},
		"livelock": {Dialogue{Steps: []models.Step{{Input: "i", Wait: models.Ticks(2).Time(), Outcome: models.Livelock}}}.Chart(), `
tester      system
   ├─ i ──────►│ after a wait of 2
   │           × livelock: and so on for ever`},
		"empty word":  {Trace{}.Chart(), "\n"},
		"empty steps": {Dialogue{}.Chart(), "\n"},
	} {
		if got := "\n" + strings.Join(c.chart.Lines(), "\n"); got != c.want {
			t.Errorf("%s: got%s\nwant%s", name, got, c.want)
		}
		texts(t, c.chart.SVG())
	}
}

// Read down each lifeline, a chart gives back the word and the run that it was made of.
func TestChartKeepsBothOrders(t *testing.T) {
	crossings := 0
	for seed := range 4000 {
		r := testmodel.Rand(seed)
		m := testmodel.LTS(r, testmodel.Shape{MaxStates: 5, Actions: []string{"?a", "?b", "!x", "!y", "tau"}})
		start := queue.Specification(m).Start()
		var trace Trace
		for view := start; len(trace.Observed) < 10 && !view.Exception(); view = view.After(trace.Observed[len(trace.Observed)-1]) {
			choices := append(word("?a ?b"), view.Expected()...)
			trace.Observed = append(trace.Observed, choices[r.IntN(len(choices))])
		}
		if trace.Run, trace.Trapped, _ = start.ExplainException(t.Context(), trace.Observed); !trace.Trapped {
			trace.Run, _, _ = start.Explain(t.Context(), trace.Observed)
		}
		var atTester, atSystem, queued []string
		chart := trace.Chart()
		for _, r := range chart.rows {
			label := strings.Replace(r.label, "silence", "delta", 1)
			if r.shape == arrow || r.shape == sent || r.shape == band {
				atTester = append(atTester, label)
			}
			// After an exception the trap, and not the run, gives the outputs.
			if r.shape == arrow && r.note != "" || r.shape == read || r.shape == unseen {
				atSystem = append(atSystem, label)
			}
			switch {
			case r.shape == sent:
				queued = append(queued, label)
			case r.shape == read && queued[0] == label:
				queued = queued[1:]
				crossings++
			case r.shape == read, r.shape == arrow && r.from == tester && len(queued) > 0:
				t.Fatalf("seed %d: %s overtakes %v", seed, label, queued)
			}
		}
		if strings.Join(atTester, " ") != trace.Observed.String() || strings.Join(atSystem, " ") != trace.Run.Word().String() {
			t.Fatalf("seed %d: %v by %v is drawn as\n%s", seed, trace.Observed, trace.Run, strings.Join(chart.Lines(), "\n"))
		}
	}
	if crossings < 500 {
		t.Errorf("only %d inputs were delayed", crossings)
	}
}

func TestLongChartIsShortened(t *testing.T) {
	const n = 500
	trace := Trace{Observed: word(strings.Repeat("?a ", n) + "!x"), Run: run("0 !x 0" + strings.Repeat(" ?a 0", n)), Trapped: true}
	lines := trace.Chart().Lines()
	gap := slices.IndexFunc(lines, func(line string) bool { return strings.HasSuffix(line, ": 964 rows are left out") })
	if len(lines) != terminalRows || gap < 0 || !strings.HasSuffix(lines[len(lines)-1], "× 0 does not specify ?a") {
		t.Errorf("got\n%s", strings.Join(lines, "\n"))
	}
	if !slices.Contains(texts(t, trace.Chart().SVG()), "604 rows are left out") {
		t.Error("the SVG does not say what it leaves out")
	}
	if got := shown(strings.Repeat("界", 100)); got != strings.Repeat("界", 19)+"…" {
		t.Errorf("a long name is shown as %s", got)
	}
}

func TestDialogueShowsStates(t *testing.T) {
	var b models.MachineBuilder
	b.Name = "lamp"
	b.Edge("off", "press", "click", "on")
	b.Edge("on", "press", "buzz", "on")
	m, _ := b.Build()
	n, _ := models.NewNetwork([]*models.Machine{m})
	got := strings.Join(Dialogue{Steps: n.Run([]models.Step{{Input: "press"}, {Input: "press"}}), Network: n}.Chart().Lines(), "\n")
	if !strings.Contains(got, "click ─┤ lamp enters on\n") || !strings.HasSuffix(got, "buzz ─┤") {
		t.Errorf("got\n%s", got)
	}
}

func TestThroughTakesTheTransition(t *testing.T) {
	var b models.Builder
	b.Edge("0", "?a", "1")
	b.Edge("0", "?a", "2")
	b.Edge("2", "tau", "3")
	m := b.Build()
	for i, want := range []string{"0 ?a 1", "0 ?a 2", "0 ?a 2 tau 3"} {
		if got := Through(m, word("?a"), m.Transitions()[i]).Run; !slices.Equal(got, run(want)) {
			t.Errorf("transition %d: got %v, want %s", i, got, want)
		}
	}
}
