package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver/testability"
)

type testabilityFlags struct {
	env           environmentFlags
	all           bool
	output, after string
	refuse        []string
}

type testabilityAnswer struct {
	envelope
	Gates          []models.Action    `json:"gates"`
	StateCount     int                `json:"state_count"`
	LimitCount     int                `json:"limit_count"`
	BlindSpotCount int                `json:"blind_spot_count"`
	States         []testabilityState `json:"states"`
	Fault          *plantedRefusal    `json:"fault,omitempty"`

	spec   *models.LTS
	result testability.Result
	flags  testabilityFlags
}

type testabilityState struct {
	Name       string            `json:"name"`
	Members    []string          `json:"members"`
	Trace      models.Word       `json:"trace"`
	Reached    bool              `json:"reached"`
	Offers     []models.Action   `json:"offers"`
	Refusals   [][]models.Action `json:"refusals"`
	Limits     [][]models.Action `json:"limits"`
	BlindSpots [][]models.Action `json:"blind_spots"`
}

// plantedRefusal is the fault of the implementation that -o writes.
type plantedRefusal struct {
	Trace    models.Word     `json:"trace"`
	Refusal  []models.Action `json:"refusal"`
	Detected bool            `json:"detected"`
}

func testabilityCommand(s *session) *cobra.Command {
	var f testabilityFlags
	cmd := &cobra.Command{
		Use: "testability SPEC --env MODEL", GroupID: groupQueues, Args: operandCount(1, 1),
		Short: "Find the deadlock faults that an environment will hide",
		Long: `For each state of a specification, find its blind spots, the largest sets of actions
that an implementation could wrongly refuse unseen by any test through the environment,
and its limits, the smallest refusals that such a test does detect.

With -o, write an implementation that has one such fault, for "keyhole conform" to judge.`,
		Example: `  keyhole testability examples/testability/transport.dot --env examples/testability/session.dot
  keyhole testability examples/testability/transport.dot --env examples/testability/session.dot \
      --after '?connect !accept' --refuse '?release' -o faulty.dot`,
		RunE: func(_ *cobra.Command, args []string) error { return s.testability(args[0], f) },
	}
	f.env.register(cmd)
	cmd.Flags().BoolVar(&f.all, "all", false, "print every state and every set")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write a faulty implementation to this `file` (default fault: the first blind spot)")
	cmd.Flags().StringVar(&f.after, "after", "", "put the fault in the state that this `word` leads to")
	listFlag(cmd, &f.refuse, "refuse", "the fault is to refuse these `actions`, such as a,b")
	return cmd
}

func (s *session) testability(operand string, f testabilityFlags) error {
	if f.output == "" && (f.after != "" || f.refuse != nil) {
		return errors.New("--after and --refuse describe a faulty implementation: say where to write it with -o")
	}
	settings, err := s.settings()
	if err != nil {
		return err
	}
	spec, err := s.loadLTS(operand)
	if err != nil {
		return err
	}
	env, err := s.loadEnvironment(f.env, spec)
	if err != nil {
		return err
	}
	result, err := testability.Analyse(s.ctx, spec, env, testability.Options{Settings: settings})
	if err != nil {
		return err
	}
	answer := &testabilityAnswer{envelope: verdictOf(result.Verdict, result.Stats), Gates: env.Gates, spec: spec, result: result, flags: f}
	answer.tally(s.flags.json)
	if result.Verdict != testability.Unknown {
		_ = s.warnOfExcess(env, spec) // a limit that comes now costs only the warning
		if f.output != "" {
			if answer.Fault, err = s.plantRefusal(result, f); err != nil {
				return err
			}
		}
	}
	return s.answer(answer, func(p *printer) { answer.print(p, s.stopReason()) })
}

// tally lists the states only for JSON, since their traces can be long.
func (a *testabilityAnswer) tally(list bool) {
	g := a.result.Graph
	if a.States = []testabilityState{}; g != nil {
		a.StateCount = g.StateCount()
	}
	for i, state := range a.result.States {
		a.LimitCount += len(state.Limits)
		a.BlindSpotCount += len(state.BlindSpots)
		if s := models.State(i); list {
			a.States = append(a.States, testabilityState{
				g.StateName(s), originNames(a.spec, g, s), g.Trace(s), state.Reached, g.Offered(s), g.Refusals(s), state.Limits, state.BlindSpots,
			})
		}
	}
}

func hasBlindSpot(s testability.State) bool { return len(s.BlindSpots) > 0 }

// plantRefusal writes the faulty implementation that the flags describe.
func (s *session) plantRefusal(result testability.Result, f testabilityFlags) (*plantedRefusal, error) {
	g := result.Graph
	if f.after == "" && f.refuse == nil && result.Verdict == testability.Good {
		s.warn("%s is not written, since there is no blind spot: name a fault with --after and --refuse", f.output)
		return nil, nil
	}
	state, refused, err := chooseRefusal(result, f)
	if err != nil {
		return nil, err
	}
	return &plantedRefusal{g.Trace(state), refused, result.States[state].Detects(refused)}, s.saveLTS(f.output, g.Degrade(state, refused).System())
}

func chooseRefusal(result testability.Result, f testabilityFlags) (models.State, []models.Action, error) {
	g := result.Graph
	word, err := models.ParseWord(f.after)
	if err != nil {
		return 0, nil, fmt.Errorf("--after: %w", err)
	}
	state, length := g.After(word)
	if length < len(word) {
		return 0, nil, fmt.Errorf("--after: action %d, %v, is not possible: the specification offers %s", length+1, word[length], format.ActionSet(g.Offered(state)))
	}
	if f.refuse == nil {
		if f.after == "" {
			state = models.State(slices.IndexFunc(result.States, hasBlindSpot))
		} else if !hasBlindSpot(result.States[state]) {
			return 0, nil, errors.New("--after: that state has no blind spot: name a fault with --refuse")
		}
		return state, result.States[state].BlindSpots[0], nil
	}
	refused, err := findActions(g.Offered(state), f.refuse)
	if err != nil {
		return 0, nil, fmt.Errorf("--refuse: %s the specification offers %s, and %w", afterWord(word), format.ActionSet(g.Offered(state)), err)
	}
	if g.Refuses(state, refused) {
		return 0, nil, fmt.Errorf("--refuse: %s the specification itself may refuse %s, so that is no fault", afterWord(word), format.ActionSet(refused))
	}
	return state, refused, nil
}
