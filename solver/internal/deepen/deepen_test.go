package deepen_test

import (
	"context"
	"errors"
	"testing"

	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/deepen"
)

func TestTheEndOfTheContextCutsALayerShort(t *testing.T) {
	cause := errors.New("enough")
	ctx, stop := context.WithCancelCause(t.Context())
	defer stop(nil)
	session := deepen.Open(solver.Settings{}, new(solver.Stats))
	defer session.Close()
	_, err := session.Run(ctx, 1, deepen.Question{Extend: func(int) {
		session.Add(session.Fresh())
		stop(cause)
		session.Add(session.Fresh())
		t.Error("the layer went on")
	}})
	if !errors.Is(err, cause) {
		t.Errorf("Run gave %v", err)
	}
	if _, err := session.Solve(t.Context()); !errors.Is(err, cause) {
		t.Errorf("half a layer was solved, with error %v", err)
	}
}
