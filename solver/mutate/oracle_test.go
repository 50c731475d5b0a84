package mutate_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
)

// shortestKill reads the definition to the letter: it tries every sequence of up to k
// inputs whose waits are multiples of 1/(k+1), or of 1 in ticks. It returns the
// length of a shortest one that kills the mutant, or 0.
func shortestKill(spec, mutant *models.Network, k int, time models.TimeDomain) int {
	grid, top := int64(k+1), models.Ticks(0)
	for _, m := range slices.Concat(spec.Machines(), mutant.Machines()) {
		for _, r := range m.Rules() {
			if r.Guard != models.Always {
				top = max(top, r.Guard.Bound()+1)
			}
		}
	}
	if time == models.TickTime {
		grid = 1
	}
	level, seen := [][2]models.Configuration{{spec.Start(), mutant.Start()}}, map[string]bool{}
	for depth := 1; depth <= k; depth++ {
		var next [][2]models.Configuration
		for _, pair := range level {
			for _, port := range spec.Inputs() {
				for wait := range int64(top)*grid + 1 {
					expected, here, _ := spec.Step(pair[0], spec.Message(port), models.Fraction(wait, grid))
					if expected.Outcome != "" {
						continue
					}
					observed, there, _ := mutant.Step(pair[1], expected.Input, expected.Wait)
					if !expected.LooksLike(observed) {
						return depth
					}
					if key := fmt.Sprint(capped(here, top), capped(there, top)); !seen[key] {
						seen[key], next = true, append(next, [2]models.Configuration{here, there})
					}
				}
			}
		}
		level = next
	}
	return 0
}

func capped(c models.Configuration, top models.Ticks) models.Configuration {
	for i, clock := range c.Clocks {
		if clock.Cmp(top.Time()) > 0 {
			c.Clocks[i] = top.Time()
		}
	}
	return c
}

func kills(spec, mutant *models.Network, tests []models.SequenceTest) bool {
	return slices.ContainsFunc(tests, func(t models.SequenceTest) bool { return spec.FirstDifference(mutant, t.Steps) >= 0 })
}

// trial is a seeded random question. Without time, its depth is more than the pairs
// of configurations ever need here, so the oracle is exact.
type trial struct {
	*rand.Rand
	spec      *models.Network
	component models.Component
	time      models.TimeDomain
	depth     int
}

func newTrial(seed uint64, timed bool) trial {
	t := trial{Rand: rand.New(rand.NewPCG(seed, 7)), time: models.DenseTime, depth: 200}
	shape := testmodel.NetworkShape{Machines: 1 + t.IntN(3), MaxStates: 3, Partial: t.IntN(3) == 0}
	if timed {
		shape.MaxStates, shape.MaxBound, shape.MaxDelay, t.depth = 2, 2, 2, 2
		if t.IntN(2) == 0 {
			t.time, t.depth = models.TickTime, 200
		}
	}
	t.spec = testmodel.Network(t.Rand, shape)
	t.component = models.Component(t.IntN(shape.Machines))
	return t
}

func (t trial) exact() bool { return t.depth == 200 }

// domain adds a few random alternatives, some with other guards, a new output or a spare state.
func (t trial) domain() (*models.Domain, error) {
	m := t.spec.Machine(t.component)
	b, states, outputs := m.Blank(), m.StateCount(), len(m.Outputs())
	for _, r := range m.Rules() {
		b.Add(r)
	}
	if t.IntN(4) == 0 {
		outputs = int(b.Output("strange")) + 1
	}
	if t.IntN(2) == 0 {
		spare := b.State("spare")
		for _, r := range m.From(models.State(t.IntN(states))) {
			r.From = spare
			b.Add(r)
		}
		states++
	}
	for i := 0; i < 5 && len(m.Rules()) > 0; i++ {
		r := m.Rules()[t.IntN(len(m.Rules()))]
		switch kind := t.IntN(7); {
		case kind < 3:
			r.To = models.State(t.IntN(states))
		case kind < 5:
			r.Output = models.Symbol(t.IntN(outputs))
		case kind < 6 || !m.Timed():
			r.From = models.State(states - 1)
		default:
			r.Guard, r.Delay = models.Guard{Low: models.Ticks(t.IntN(3)), LowOpen: t.IntN(2) == 0, High: 3}, models.Ticks(t.IntN(2))
		}
		b.Add(r)
	}
	mutation, err := b.Build()
	if err != nil {
		return nil, err
	}
	return models.NewDomain(t.spec, t.component, mutation)
}

// members lists every mutant of a domain.
func members(domain *models.Domain) (networks []*models.Network) {
	mutant := make(models.Mutant, len(domain.Pieces()))
	for {
		network, err := domain.Spec().WithMutant(domain.Component(), domain.Machine(mutant))
		if err != nil {
			panic(err)
		}
		networks = append(networks, network)
		p := 0
		for ; p < len(mutant) && mutant[p] == len(domain.Pieces()[p])-1; p++ {
			mutant[p] = 0
		}
		if p == len(mutant) {
			return networks
		}
		mutant[p]++
	}
}

// chaos is the domain of all machines with the component's alphabets and some more states.
func chaos(spec *models.Network, c models.Component, extra int) (*models.Domain, error) {
	m := spec.Machine(c)
	b, states := m.Blank(), models.State(m.StateCount()+extra)
	for s := range extra {
		b.State(fmt.Sprint("extra", s))
	}
	for from := range states {
		for to := range states {
			for input := range models.Symbol(len(m.Inputs())) {
				for output := range models.Symbol(len(m.Outputs())) {
					b.Add(models.Rule{From: from, To: to, Input: input, Output: output, Guard: models.Always})
				}
			}
		}
	}
	mutation, err := b.Build()
	if err != nil {
		return nil, err
	}
	return models.NewDomain(spec, c, mutation)
}
