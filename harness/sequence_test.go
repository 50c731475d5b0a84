package harness_test

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyhole/keyhole/harness"
	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
)

func networkPlayer(n *models.Network, options harness.PlayOptions) harness.Endpoint {
	return harness.Serve(func(ctx context.Context, _ harness.Attempt, in io.Reader, out io.Writer) error {
		return harness.PlayNetwork(ctx, n, in, out, options)
	})
}

func TestSequenceVerdicts(t *testing.T) {
	plain := []models.Step{{Input: "a", Output: "hush"}, {Input: "b", Output: "x"}}
	timed := []models.Step{{Input: "a", Wait: models.Fraction(3, 2), Output: "x", Delay: 4}}
	for _, c := range []struct {
		steps   []models.Step
		script  string
		verdict harness.Verdict
		reason  string
	}{
		{plain, "<,<,x", harness.Pass, ""},
		{plain, "<,x,<", harness.Fail, "step 1: expected delta, got !x"},
		{plain, "<,<,y", harness.Fail, `step 2: expected !x, got the unknown line "y"`},
		{plain, "<,<,x,x", harness.Fail, "expected delta, got !x"},
		{timed, "<,4200ms,x", harness.Pass, ""},
		{timed, "<,3s,x", harness.Fail, "after 4 ticks (4s, give or take 250ms), got it after 3s"},
		{timed, "<,5s,x", harness.Fail, "got it after 5s"},
		{timed, "1s,x", harness.Fail, "expected delta"},
		{timed, "3s,<,4s,x", harness.Inconclusive, "still starting"},
		{[]models.Step{{Input: "a", Output: "x", Delay: 1}}, "3s,<,1s,x", harness.Pass, ""},
		{[]models.Step{{Input: "a", Outcome: models.Undefined}}, "<", harness.Inconclusive, "no step"},
	} {
		virtual(t, func(t *testing.T) {
			tests, options := []models.SequenceTest{{Steps: c.steps}}, harness.Options{Silent: []string{"hush"}}
			wantResult(t, testmodel.Must(harness.RunSequences(t.Context(), tests, scripted(c.script), options)), c.verdict, c.reason)
		})
	}
}

func TestATimedFailureMustRecur(t *testing.T) {
	virtual(t, func(t *testing.T) {
		scripts := []string{"<,2s,x", "<,1s,x"}
		system := func(ctx context.Context, attempt harness.Attempt) (io.ReadWriteCloser, error) {
			script := scripts[0]
			scripts = scripts[1:]
			return scripted(script)(ctx, attempt)
		}
		tests := []models.SequenceTest{{Steps: []models.Step{{Input: "a", Output: "x", Delay: 1}}}}
		wantResult(t, testmodel.Must(harness.RunSequences(t.Context(), tests, system, harness.Options{})), harness.Inconclusive, "failed and then passed")
	})
}

// In real time, a mutant fails exactly where the exact step function tells it apart.
func TestTimedPlayersAgreeWithTheStepFunction(t *testing.T) {
	caught := 0
	for seed := range 500 {
		r := testmodel.Rand(seed)
		n := testmodel.Network(r, testmodel.NetworkShape{Machines: 1 + seed%2, MaxStates: 3, MaxBound: 3, MaxDelay: 2})
		var inputs []models.Step
		for range 6 {
			port := n.Inputs()[r.IntN(len(n.Inputs()))]
			inputs = append(inputs, models.Step{Input: n.Message(port), Wait: models.Fraction(r.Int64N(10), 1+r.Int64N(3))})
		}
		tests := []models.SequenceTest{{Steps: n.Run(inputs)}}
		mutant, err := n.WithMutant(0, testmodel.Mutant(r, n.Machine(0)))
		if err != nil {
			t.Fatal(err)
		}
		for _, system := range []*models.Network{n, mutant} {
			virtual(t, func(t *testing.T) {
				player := networkPlayer(system, harness.PlayOptions{Seed: uint64(seed), Latency: 200 * time.Millisecond})
				report := testmodel.Must(harness.RunSequences(t.Context(), tests, player, harness.Options{Tick: time.Second}))
				want := harness.Pass
				if n.FirstDifference(system, inputs) >= 0 {
					want = harness.Fail
					caught++
				}
				if report.Verdict != want {
					t.Fatalf("seed %d: want %s: %v\n%s", seed, want, report.Err(), testmodel.DumpNetwork(system))
				}
			})
		}
	}
	if caught < 30 {
		t.Errorf("only %d mutants differed", caught)
	}
}

func TestSides(t *testing.T) {
	const caller, callee = "0 dial/invite 1; 1 ok/connected 0", "0 invite/ring 1; 1 lift/ok 0"
	tests := []models.SequenceTest{{Steps: testmodel.ParseNetwork(caller, callee).Run([]models.Step{{Input: "dial"}, {Input: "lift"}})}}
	alone := func(text string) harness.Endpoint {
		return networkPlayer(testmodel.ParseNetwork(text), harness.PlayOptions{})
	}
	for _, c := range []struct {
		m0, m1  harness.Endpoint
		relay   bool
		verdict harness.Verdict
		reason  string
	}{
		{alone(caller), alone(callee), true, harness.Pass, ""},
		{alone(caller), alone(strings.Replace(callee, "ok", "busy", 1)), true, harness.Fail, "step 2: side m1: expected !ok"},
		{alone(caller), alone(callee), false, harness.Fail, "should the harness relay it?"},
		{scripted("<,2s,connected"), scripted("1s,ring,<"), false, harness.Pass, ""},
		{scripted("<,ring"), scripted("<"), false, harness.Fail, "must come from side m1"},
	} {
		virtual(t, func(t *testing.T) {
			report := testmodel.Must(harness.RunSides(t.Context(), tests, map[string]harness.Endpoint{"m0": c.m0, "m1": c.m1}, harness.Options{Relay: c.relay}))
			wantResult(t, report, c.verdict, c.reason)
			if whole := testmodel.Must(models.ParseWord("?dial !ring ?lift !connected")); c.verdict == harness.Pass && !slices.Equal(report.Results[0].Observed, whole) {
				t.Errorf("observed %v", report.Results[0].Observed)
			}
		})
	}
	_, err := harness.RunSides(t.Context(), tests, map[string]harness.Endpoint{"m0": alone(caller)}, harness.Options{})
	if err == nil || !strings.Contains(err.Error(), "side m1 has no endpoint") {
		t.Errorf("got %v", err)
	}
}
