package suite

import (
	"cmp"
	"context"
	"errors"
)

// derive makes a suite that identifies states.
func (r *Result) derive(ctx context.Context, options Options) error {
	options.Report("minimising", 0, 0)
	spec, err := newSpecification(ctx, r.subject.table)
	if err != nil {
		return err
	}
	r.MinimalStates = spec.size()
	count := countInputs(spec.size(), options.ExtraStates)
	// Convergence can be proved only against a cover of pairwise separable states.
	converging := options.Method == Best && spec.compatible == nil
	if _, err := spec.admit(count, !converging, options.limit()); err != nil {
		return err
	}
	options.Report("identifying states", 0, 0)
	if converging {
		tests, err := best(ctx, spec, options)
		r.store(tests)
		return err
	}
	var family identifiers
	if spec.partial || options.Method == HSI {
		if family, err = spec.harmonised(ctx, count.shortest()); err != nil {
			return err
		}
	}
	if spec.compatible != nil {
		return r.deriveByCounting(ctx, spec, family, options)
	}
	return r.stream(ctx, spec, newClassic(spec, options.Method, count, family), options.limit())
}

// deriveByCounting makes up for states that cannot be separated with longer words.
// Where those would be too many, it settles for the usual length and a weaker guarantee.
func (r *Result) deriveByCounting(ctx context.Context, spec *specification, family identifiers, options Options) error {
	count, err := countStates(ctx, spec, options.ExtraStates)
	if err != nil {
		return err
	}
	err = r.stream(ctx, spec, newClassic(spec, options.Method, count, family), cmp.Or(options.MaxSymbols, DefaultCountingSymbols))
	refusal, refused := errors.AsType[*SizeError](err)
	if !refused {
		return err
	}
	name := func(s state) string { return r.subject.composed.Machine.StateName(spec.origin[s]) }
	r.Shortfall = &Shortfall{*refusal, [2]string{name(spec.compatible[0]), name(spec.compatible[1])}}
	if err := spec.pairs.addOneSided(ctx, family); err != nil {
		return err
	}
	return r.stream(ctx, spec, newClassic(spec, options.Method, countInputs(spec.size(), options.ExtraStates), family), options.limit())
}

func (r *Result) stream(ctx context.Context, spec *specification, suite *classic, limit int64) error {
	expected, err := spec.admit(suite.counting, true, limit)
	if err == nil {
		r.tests = suite.tests
		r.Size, err = suite.measure(ctx, limit, expected.checks)
	}
	return err
}
