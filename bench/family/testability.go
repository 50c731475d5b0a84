package family

import (
	"math/rand/v2"
	"strconv"

	"github.com/keyhole/keyhole/models"
)

func init() {
	register(Family{
		Name: "paired-gates", Question: "testability", MinSize: 1, DefaultSize: 10, MaxSize: 32,
		Description: "one state whose gates the environment offers in N pairs, which leaves 2^N blind spots",
		build:       func(n int, _ *rand.Rand) Instance { return pairedGates(n) },
	}, Family{
		Name: "reordered", Question: "conform", MinSize: 2, DefaultSize: 100_000, MaxSize: 1_000_000,
		Description: "red between a random deterministic system of N states and a reordered copy",
		build:       func(n int, r *rand.Rand) Instance { return reordered(n, r, "a", "b", "c") },
	}, Family{
		Name: "reordered-nondeterministic", Question: "conform", MinSize: 2, DefaultSize: 100_000, MaxSize: 1_000_000,
		Description: "red between a random nondeterministic system of N states and a reordered copy",
		build:       func(n int, r *rand.Rand) Instance { return reordered(n, r, "a", "a", "b", "c") },
	})
}

func pairedGates(n int) Instance {
	spec, env := models.Builder{Name: "spec"}, models.Builder{Name: "env"}
	for i := range n {
		pair := strconv.Itoa(i)
		env.Edge("idle", "ask"+pair, "asking"+pair)
		for _, gate := range []string{"g" + pair, "h" + pair} {
			spec.Edge("ready", gate, "ready")
			env.Edge("asking"+pair, gate, "served")
		}
	}
	env.Edge("served", "ok", "idle")
	return Instance{
		Files: []File{{Name: "spec.dot", LTS: spec.Build()}, {Name: "env.dot", LTS: env.Build()}},
		Args:  []string{"testability", "spec.dot", "--env", "env.dot"},
	}
}

// reordered joins the states in a ring by the first action, so that all are
// reachable. Most states also have a step to a random one for each other action.
func reordered(n int, r *rand.Rand, actions ...string) Instance {
	var spec, impl models.Builder
	for s := range n {
		spec.NewState(strconv.Itoa(s))
		impl.NewState(strconv.Itoa(s))
	}
	order := r.Perm(n)
	impl.MarkInitial(models.State(order[0]))
	for from := range n {
		for i, name := range actions {
			to := (from + 1) % n
			if i > 0 {
				if to = r.IntN(n); r.IntN(4) == 0 {
					continue
				}
			}
			action := models.ParseAction(name)
			spec.Add(models.State(from), spec.Label(action), models.State(to))
			impl.Add(models.State(order[from]), impl.Label(action), models.State(order[to]))
		}
	}
	return Instance{
		Files: []File{{Name: "impl.aut", LTS: impl.Build()}, {Name: "spec.aut", LTS: spec.Build()}},
		Args:  []string{"conform", "impl.aut", "spec.aut", "--relation", "red"},
	}
}
