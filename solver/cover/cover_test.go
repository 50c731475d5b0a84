package cover_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/cover"
)

func ExampleTransitions() {
	file, _ := format.Read(strings.NewReader(`digraph {
		__start0 -> idle;
		idle -> idle    [label="?data"];
		idle -> expired [label="!timeout"];
		expired -> idle [label="?open"];
	}`), format.Options{})
	spec, _ := file.IOTS()
	result, _ := cover.Transitions(context.Background(), spec, cover.Options{MaxInputs: 6})
	for _, t := range result.Uncovered() {
		fmt.Println(t)
		fmt.Println(result.Why(t).Run)
	}
	// Output:
	// idle -?data-> idle: never
	// [idle -!timeout-> expired expired -?data-> trap]
}

var actions = []string{"?a", "?b", "!x", "!y", "tau"}

// engines are the ways to decide that must all agree.
var engines = map[string]cover.Options{
	"explicit": {Settings: solver.Settings{Engine: solver.Explicit}},
	"sat":      {Settings: solver.Settings{Engine: solver.SAT}, Beam: solver.AtMost(0)},
	"sat+beam": {Settings: solver.Settings{Engine: solver.SAT}, Beam: 2},
	"auto":     {},
}

func solve(t *testing.T, m *models.LTS, options cover.Options) *cover.Result {
	t.Helper()
	result, err := cover.Transitions(t.Context(), m, options)
	if err != nil {
		t.Fatalf("%s with %+v: %v", testmodel.Dump(m), options, err)
	}
	return &result
}

// leastK gives -1 for a transition that is not covered.
func leastK(result *cover.Result) []int {
	ks := slices.Repeat([]int{-1}, len(result.Transitions))
	for i, t := range result.Transitions {
		if t.Status == cover.Covered {
			ks[i] = t.K
		}
	}
	return ks
}

func leastOf(coverings [][]testmodel.Covering, limit queue.Capacities) []int {
	ks := slices.Repeat([]int{-1}, len(coverings))
	for i, all := range coverings {
		for _, c := range all {
			if c.In <= int(limit.Input) && c.Out <= int(limit.Output) && (ks[i] < 0 || c.Inputs < ks[i]) {
				ks[i] = c.Inputs
			}
		}
	}
	return ks
}

func TestEnginesAgreeWithLiteralQueues(t *testing.T) {
	t.Parallel()
	for seed := range 700 {
		r := testmodel.Rand(seed)
		k, row, room, cycles := 3, 10, 100, seed%3 == 0
		if cycles {
			k, row, room = 2, 1+seed%2, 9
		}
		m := testmodel.LTS(r, testmodel.Shape{MaxStates: 6, Actions: actions, Cycles: cycles})
		coverings := testmodel.Coverings(m, k, row, room)
		limited := queue.Capacities{Input: queue.Capacity(r.IntN(3) + 1), Output: queue.Capacity(r.IntN(4))}
		for _, limit := range []queue.Capacities{queue.Unlimited, limited, {Input: limited.Input, Output: queue.Unbounded}} {
			want := leastOf(coverings, limit)
			for name, options := range engines {
				options.MaxInputs, options.MaxOutputs, options.Queues, options.BoundedOnly = solver.AtMost(k), row, &limit, true
				if got := leastK(solve(t, m, options)); !slices.Equal(got, want) {
					t.Fatalf("seed %d, %s within %v, %s:\ngot  %v\nwant %v", seed, name, limit, testmodel.Dump(m), got, want)
				}
			}
		}
	}
}

func TestEnginesAgreeOnLargerModels(t *testing.T) {
	t.Parallel()
	for seed := range 300 {
		shape := testmodel.Shape{MaxStates: 24, Actions: []string{"?a", "?b", "!x"}, Cycles: seed%4 == 0}
		if seed%2 == 0 {
			shape.MaxStates, shape.Actions = 10, actions
		}
		m := testmodel.LTS(testmodel.Rand(seed), shape)
		var want []int
		for name, options := range engines {
			options.MaxInputs, options.BoundedOnly = 7, seed%3 != 0
			if got := leastK(solve(t, m, options)); want != nil && !slices.Equal(got, want) {
				t.Fatalf("seed %d, %s differs on %s:\n%v\n%v", seed, name, testmodel.Dump(m), got, want)
			} else {
				want = got
			}
		}
	}
}

func TestNoLongerTraceCoversWhatIsNever(t *testing.T) {
	t.Parallel()
	proofs := 0
	for seed := range 400 {
		m := testmodel.LTS(testmodel.Rand(seed), testmodel.Shape{MaxStates: 6, Actions: actions, Cycles: seed%3 == 0})
		shallow := solve(t, m, cover.Options{MaxInputs: 1, MaxOutputs: seed % 3})
		deep := solve(t, m, cover.Options{MaxInputs: 8, Settings: solver.Settings{Engine: solver.SAT, BoundedOnly: true}})
		for i, transition := range shallow.Transitions {
			if transition.Status != cover.Never {
				continue
			}
			if deep.Transitions[i].Status == cover.Covered {
				t.Fatalf("%s: %v, but %v", testmodel.Dump(m), transition, deep.Transitions[i])
			}
			if why := shallow.Why(transition); why.Cause == cover.Race {
				proofs++
				if err := testmodel.CheckRun(m, why.Word, why.Run); err != nil || why.Run[len(why.Run)-1].To != queue.TrapName {
					t.Fatalf("%s: %v is no race: %v", testmodel.Dump(m), why.Run, err)
				}
			} else if why.Cause != cover.Unreachable {
				t.Fatalf("%s: %v for the cause %s", testmodel.Dump(m), transition, why.Cause)
			}
		}
	}
	if proofs < 100 {
		t.Errorf("only %d races were proved to last", proofs)
	}
}

func TestKnownAnswers(t *testing.T) {
	for _, test := range []struct {
		name, model string
		want        []int
	}{
		{"a safe word has no exception prefix", "0 !x 1, 1 ?b 0, 0 ?a 2, 2 !y 0", []int{0, -1, 1, -1}},
		{"outputs before the first input count", "0 !x 1, 1 !x 2, 2 ?a 0", []int{0, 0, 1}},
		{"a cycle of internal steps supports nothing", "0 ?a 1, 2 tau 3, 3 tau 2, 3 ?a 0", []int{1, -1, -1, -1}},
		{"a race behind a cycle of outputs", "0 !x 0, 0 ?a 1, 0 !y 2, 2 ?b 2", []int{0, -1, 0, 1}},
	} {
		for name, options := range engines {
			options.MaxInputs = solver.NoBound
			result := solve(t, testmodel.Parse(test.model), options)
			unproved := slices.ContainsFunc(result.Uncovered(), func(u cover.Transition) bool { return u.Status != cover.Never })
			if got := leastK(result); !slices.Equal(got, test.want) || unproved {
				t.Errorf("%s, %s: got %v, want least k %v and proofs", test.name, name, result.Transitions, test.want)
			}
		}
	}
}

func TestMoreThanSixtyFourInputs(t *testing.T) {
	var edges []string
	for i := range 70 {
		edges = append(edges, fmt.Sprintf("0 ?i%d 0", i), fmt.Sprintf("1 ?i%d 0", min(i, 68)))
	}
	m := testmodel.Parse(strings.Join(append(edges, "0 !x 1"), ","))
	for name, options := range engines {
		options.MaxInputs = 3
		if got := fmt.Sprint(solve(t, m, options).Uncovered()); got != "[0 -?i69-> 0: never]" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestAnEndedContextProvesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for name, options := range engines {
		options.MaxInputs = 2
		result, err := cover.Transitions(ctx, testmodel.Parse("0 !x 1, 1 ?a 2, 2 ?a 3, 3 ?a 0"), options)
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(result.Verdict, result.Transitions)
		if want := "unknown[0 -!x-> 1: covered with k = 0 by !x 1 -?a-> 2: unknown 2 -?a-> 3: unknown 3 -?a-> 0: beyond-bound]"; got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
}
