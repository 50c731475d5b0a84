package race_test

import (
	"context"
	"errors"
	"testing"

	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/race"
)

func answers(result string) race.Engine[string] {
	return func(context.Context, *solver.Stats) (string, error) { return result, nil }
}

func stalls(ctx context.Context, _ *solver.Stats) (string, error) {
	<-ctx.Done()
	return "partial", context.Cause(ctx)
}

func givesUp(context.Context, *solver.Stats) (string, error) { return "", race.ErrGaveUp }

func panics(context.Context, *solver.Stats) (string, error) { panic("broken") }

func TestRace(t *testing.T) {
	for name, test := range map[string]struct {
		explicit, sat race.Engine[string]
		winner        solver.Engine
		err           error
	}{
		"explicit answers":   {answers("yes"), stalls, solver.Explicit, nil},
		"SAT answers":        {stalls, answers("yes"), solver.SAT, nil},
		"explicit gives up":  {givesUp, answers("yes"), solver.SAT, nil},
		"both give up":       {givesUp, givesUp, solver.SAT, race.ErrGaveUp},
		"a panic is a fault": {stalls, panics, solver.SAT, solver.ErrInternal},
	} {
		result, stats, err := race.Run(t.Context(), solver.Settings{}, test.explicit, test.sat)
		if !errors.Is(err, test.err) || stats.Engine != test.winner || err == nil && result != "yes" {
			t.Errorf("%s: %q from %s, %v", name, result, stats.Engine, err)
		}
	}
}

func TestAStoppedRaceKeepsWhatIsSettled(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	stop := func(ctx context.Context, _ *solver.Stats) (string, error) {
		cancel(errors.New("out of time"))
		return "", context.Cause(ctx)
	}
	if result, _, err := race.Run(ctx, solver.Settings{}, stalls, stop); result != "partial" || !race.Stopped(ctx, err) {
		t.Errorf("%q, %v", result, err)
	}
}

func TestGivingUpAfterTheEndIsStillAStop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if result, _, err := race.Run(ctx, solver.Settings{}, givesUp, stalls); result != "partial" || !race.Stopped(ctx, err) {
		t.Errorf("%q, %v", result, err)
	}
}
