package mutate

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/internal/dialogue"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/setcover"
)

// survey is the work on a list of single faults. Until the suite is chosen, Killed
// means by a given test and Missed by a candidate.
type survey struct {
	question
	FaultsResult
	faults  []models.Fault
	byRule  [][]int32 // the faults that change each transition
	context *dialogue.Context
	table   *dialogue.Table
	used    []int

	candidates []models.SequenceTest
	kills      []setcover.Set // by candidate
}

func newSurvey(q question, faults []models.Fault, start Result) *survey {
	m := q.spec.Machine(q.component)
	s := &survey{
		question: q, FaultsResult: FaultsResult{Result: start, Findings: make([]Finding, len(faults))}, faults: faults,
		byRule: make([][]int32, len(m.Rules())), context: dialogue.NewContext(q.spec, q.component), table: dialogue.NewTable(m),
	}
	if s.Stats.Engine = solver.Explicit; q.Engine == solver.SAT {
		s.Stats.Engine = solver.SAT
	}
	for f, fault := range faults {
		s.Findings[f] = Finding{Fault: fault, Status: Unsettled}
		if s.byRule[fault.Rule] = append(s.byRule[fault.Rule], int32(f)); fault.Kind == models.GuardFault {
			s.byRule[fault.Rule+1] = append(s.byRule[fault.Rule+1], int32(f))
		}
	}
	return s
}

// trace is a test as the specification runs it.
type trace struct {
	checks  []dialogue.Check
	configs []dialogue.Config // before each step, and after the last
	rules   []int             // the component's transitions that it takes
	uses    map[int][]int     // for each of those, in which steps
}

func (s *survey) trace(steps []models.Step) trace {
	t := trace{checks: s.context.Compile(steps), configs: []dialogue.Config{s.context.Start()}, uses: map[int][]int{}}
	for i, check := range t.checks {
		s.used = s.used[:0]
		next, _ := s.context.Step(s.table, t.configs[i], check, &s.used)
		t.configs = append(t.configs, next)
		for _, rule := range s.used {
			if t.uses[rule] == nil {
				t.rules = append(t.rules, rule)
			}
			t.uses[rule] = append(t.uses[rule], i)
		}
	}
	return t
}

// simulate lists the faults that a test kills, of those that no given test does.
// Only a fault on a transition that the test takes can show.
func (s *survey) simulate(ctx context.Context, steps []models.Step) (killed []int32) {
	t := s.trace(steps)
	for _, rule := range t.rules {
		if ctx.Err() != nil {
			break
		}
		for _, f := range s.byRule[rule] {
			if status := s.Findings[f].Status; status != Unsettled && status != Missed {
				continue
			}
			fault := &s.faults[f]
			uses := t.uses[rule]
			if fault.Kind == models.GuardFault {
				uses = slices.Sorted(slices.Values(slices.Concat(t.uses[fault.Rule], t.uses[fault.Rule+1])))
			}
			fault.Apply(s.table.Rules)
			if s.fails(&t, uses) {
				killed = append(killed, f)
			}
			fault.Undo(s.table.Rules, s.spec.Machine(s.component))
		}
	}
	return killed
}

// fails runs the mutant in the table from each step that uses its fault, until it
// fails or is back in step with the specification.
func (s *survey) fails(t *trace, uses []int) bool {
	done := 0
	for _, i := range uses {
		if i < done {
			continue
		}
		for config := t.configs[i]; i < len(t.checks); {
			var passed bool
			s.used = s.used[:0]
			if config, passed = s.context.Step(s.table, config, t.checks[i], &s.used); !passed {
				return true
			}
			if i++; config == t.configs[i] {
				break
			}
		}
		done = i
	}
	return false
}

// propose adds a candidate test.
func (s *survey) propose(ctx context.Context, steps []models.Step) {
	killed := s.simulate(ctx, steps)
	for _, f := range killed {
		s.Findings[f].Status = Missed
	}
	s.candidates, s.kills = append(s.candidates, models.SequenceTest{Steps: steps}), append(s.kills, setcover.Set{Elements: killed, Cost: len(steps) + 1})
}

// choose takes a cheap subset of the candidates that kills all that they kill, and
// names for each fault the shortest of those.
func (s *survey) choose(ctx context.Context) error {
	cover, err := setcover.Least(ctx, s.Settings, s.kills)
	if err != nil {
		return err
	}
	s.Optimal = cover.Optimal
	slices.SortStableFunc(cover.Chosen, func(a, b int) int { return s.kills[a].Cost - s.kills[b].Cost })
	for i, candidate := range slices.Backward(cover.Chosen) {
		for _, f := range s.kills[candidate].Elements {
			if s.Findings[f].Test = len(s.Suite) + i; s.Suite == nil {
				s.Findings[f].Status = Killed
			}
		}
	}
	for _, candidate := range cover.Chosen {
		s.Tests = append(s.Tests, s.candidates[candidate])
	}
	return nil
}

// replayAll runs each fault's test on the network's own step function. After the
// end of the context it goes on briefly, and then takes back what it has not checked.
func (s *survey) replayAll(ctx context.Context) error {
	stepsLeft := 200_000
	for f, mutant := range s.spec.Mutants(s.component, s.faults) {
		finding := &s.Findings[f]
		if finding.Status != Killed && finding.Status != Missed {
			continue
		}
		steps := s.Tests[finding.Test].Steps
		if ctx.Err() != nil {
			if stepsLeft -= len(steps); stepsLeft < 0 {
				finding.Status = Unsettled
				continue
			}
		}
		if err := s.replay(mutant, steps); err != nil {
			return err
		}
	}
	return nil
}
