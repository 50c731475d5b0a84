package distinguish

import (
	"context"
	"fmt"

	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
)

// These limits keep the search for a livelock to a fraction of a second.
const (
	livelockBytes  = 2 << 20
	livelockInputs = 1000
)

// Livelock looks for a shortest sequence on which a network livelocks. A
// specification does not define such a sequence, so its author should hear of it.
// The search is explicit and brief: it stops at the bound, at 1,000 inputs, at 2 MiB
// or at the end of the context, so finding none proves nothing.
func Livelock(ctx context.Context, n *models.Network, options Options) ([]models.Step, error) {
	if _, cyclic := timetable.Stages(n); !cyclic {
		return nil, nil
	}
	options.Progress, options.MaxInputs = nil, solver.AtMost(min(livelockInputs, options.MaxInputs.Or(livelockInputs)))
	result, err := search{question{n, n, options}, livelock, livelockBytes}.run(ctx, &solver.Stats{})
	if result.Verdict != Distinguishable {
		if result.Verdict == Unknown {
			err = nil
		}
		return nil, err
	}
	steps := n.Run(result.Steps)
	if len(steps) != len(result.Steps) || steps[len(steps)-1].Outcome != models.Livelock {
		return nil, fmt.Errorf("%w: the sequence %v does not end in a livelock", solver.ErrInternal, steps)
	}
	return steps, nil
}
