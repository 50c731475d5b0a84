package interop

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
)

// suite is the suite for one criterion. It keeps no test, and lists them afresh each time.
type suite struct {
	Size
	graph   *digraph
	options Options
	plan    *plan // for Minimal on a cyclic graph
}

func (s *suite) list(work *effort, yield func([]edge) error) error {
	switch s.Criterion {
	case Minimal:
		return listMinimal(s.graph, s.plan, s.options.DropPrefixes, work, yield)
	case Transitions:
		return listTransitions(s.graph, work, yield)
	default:
		return listEveryPath(s.graph, s.Criterion, s.options.DropPrefixes, work, yield)
	}
}

// sideEffort is what the size for a criterion that was not asked for may cost, in
// edges looked at, beyond a few passes over the graph. It takes some 20 ms.
const sideEffort = 2_000_000

// measure finds the size, by counting if the graph allows and otherwise by
// listing. The suite that was asked for is always listed, to replay it.
func (s *suite) measure(c *counter, m *models.Machine, work *effort) error {
	asked := s.Criterion == s.options.Criterion
	if !asked {
		work.limit = sideEffort + 8*len(c.to)
	}
	counted, err := s.count(c, work)
	if err != nil {
		return err
	}
	s.Tests, s.Symbols, s.Exact = counted.tests, counted.steps, !c.cyclic && s.Criterion != Transitions && counted.steps < MaxCount
	if asked {
		err = s.admit(counted)
	}
	if err != nil || !asked && (s.Exact || counted.tests > sideEffort) {
		return err
	}
	listed, err := s.replay(m, work, asked)
	switch {
	case err != nil:
		s.Tests, s.Symbols = max(s.Tests, listed.tests), max(s.Symbols, listed.steps)
	case s.Exact && listed != counted || listed.tests < counted.tests:
		err = fmt.Errorf("%w: %s lists %d tests where it counted %d", solver.ErrInternal, s.Criterion, listed.tests, counted.tests)
	default:
		s.Tests, s.Symbols, s.Exact = listed.tests, listed.steps, true
	}
	return err
}

// count is exact on an acyclic graph, and a lower bound otherwise.
func (s *suite) count(c *counter, work *effort) (counted tally, err error) {
	switch s.Criterion {
	case Exhaustive:
		counted, _ = c.paths()
	case Complete:
		_, counted = c.paths()
	case Minimal:
		if counted, err = c.classes(s.options.DropPrefixes || c.cyclic, work); c.cyclic {
			counted.steps = counted.tests // the edges that were left out may be short cuts
		}
	}
	return counted, err
}

func (s *suite) admit(size tally) error {
	switch {
	case size.tests > s.options.MaxTests:
		return fmt.Errorf("%w: it has more than %d tests", ErrTooLarge, s.options.MaxTests)
	case size.steps > s.options.MaxSymbols:
		return fmt.Errorf("%w: it has more than %d steps", ErrTooLarge, s.options.MaxSymbols)
	}
	return nil
}

// replay lists the tests, and follows each on the machine itself. With an error,
// the tally is of the tests so far.
func (s *suite) replay(m *models.Machine, work *effort, limited bool) (listed tally, err error) {
	note := func(test []edge) error {
		listed.add(tally{tests: 1}, int32(len(test)))
		if listed.tests%4096 == 0 {
			s.options.Report(string(s.Criterion)+" tests", int(listed.tests), 0)
		}
		if work.spent += len(test) / 8; limited {
			return s.admit(listed)
		}
		return nil
	}
	var paths tally
	if s.Criterion == Minimal && s.graph.cyclic {
		if s.plan, err = planMinimal(s.graph, s.options, work, note); err != nil {
			return listed, err
		}
		paths, listed = listed, tally{}
	}
	rules := m.Rules()
	err = s.list(work, func(test []edge) error {
		at := m.Initial()[0]
		for _, e := range test {
			if rules[e].From != at {
				return fmt.Errorf("%w: a test takes %s from another state", solver.ErrInternal, m.Describe(rules[e]))
			}
			at = rules[e].To
		}
		return note(test)
	})
	if err != nil {
		listed = tally{max(listed.tests, paths.tests), max(listed.steps, paths.steps)}
	}
	return listed, err
}

// tests fills in only the steps in which a test differs from the one before.
func (s *suite) tests(ctx context.Context, composite *Composite) iter.Seq[models.SequenceTest] {
	return func(yield func(models.SequenceTest) bool) {
		var previous []edge
		var steps []models.Step
		err := s.list(&effort{ctx: ctx}, func(test []edge) error {
			shared := 0
			for shared < min(len(test), len(previous)) && test[shared] == previous[shared] {
				shared++
			}
			previous, steps = append(previous[:shared], test[shared:]...), slices.Grow(steps[:shared], len(test)-shared)
			for _, e := range test[shared:] {
				steps = append(steps, composite.step(int(e)))
			}
			if !yield(models.SequenceTest{Steps: steps}) {
				return errEnough
			}
			return nil
		})
		if err != nil && !errors.Is(err, errEnough) {
			panic(err) // nothing else ends a listing that has no limit
		}
	}
}
