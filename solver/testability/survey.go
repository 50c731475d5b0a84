package testability

import (
	"context"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/acceptance"
	"github.com/keyhole/keyhole/solver/refusal"
)

// survey holds the problem of each state of the specification. States with equal
// problems share one, and problems come in the order of their first states.
type survey struct {
	problems  []*problem
	problemOf []int
	reached   []bool
	nodes     int // states of the embedded system's refusal graph
}

// prober turns each meeting of the specification and the environment into a probe.
type prober struct {
	spec, system *models.RefusalGraph
	envSets      acceptance.Table
	// The three tables hold acceptance.Absent where there is no such label.
	gateOf     []models.Label // from a gate of the environment to the specification's
	ownOf      []models.Label // from an action of the system to the specification's, if no gate
	envOf      []models.Label // from an action of the system to the environment's, if no gate
	probes     []map[string]probe
	keyScratch []byte
}

// probeStates is the paper's VerifyBySubstitution for all refusals at once. It
// walks the refusal graph of the embedded specification, whose states are the
// tests, and notes for each state of the specification what a refusal there
// would need in order to be new to some test.
func probeStates(ctx context.Context, spec *models.RefusalGraph, env refusal.Environment, settings solver.Settings) (*survey, error) {
	embedded, err := env.Embed(ctx, spec.System())
	if err != nil {
		return nil, err
	}
	system, err := refusal.Graph(ctx, embedded.LTS, settings)
	if err != nil {
		return nil, err
	}
	p := newProber(spec, system, env)
	envAccepts := p.envSets.Of(env.Model, env.Model)
	s := &survey{reached: make([]bool, spec.StateCount()), nodes: system.StateCount()}
	type meeting struct {
		state   models.State
		offered acceptance.ID
	}
	lastTest := map[meeting]models.State{}
	for test := range models.State(system.StateCount()) {
		for _, member := range system.Node(test).Origin {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			// The further states of spec.System() are choices within those of the graph.
			m := meeting{embedded.Pairs[member][0], envAccepts[embedded.Pairs[member][1]]}
			if int(m.state) >= spec.StateCount() || m.offered == acceptance.Transient || lastTest[m] == test+1 {
				continue
			}
			s.reached[m.state], lastTest[m] = true, test+1
			p.meet(test, m.state, p.envSets.Members(m.offered))
		}
	}
	return s, p.collect(ctx, s)
}

func newProber(spec, system *models.RefusalGraph, env refusal.Environment) *prober {
	p := &prober{spec: spec, system: system, probes: make([]map[string]probe, spec.StateCount())}
	labelIf := func(wanted bool, m *models.LTS, a models.Action) models.Label {
		if l, known := m.Label(a); wanted && known {
			return l
		}
		return acceptance.Absent
	}
	for _, a := range env.Model.Actions() {
		p.gateOf = append(p.gateOf, labelIf(env.IsGate(a.Partner()), spec.LTS, a.Partner()))
	}
	for _, a := range system.Actions() {
		p.ownOf = append(p.ownOf, labelIf(!env.IsGate(a), spec.LTS, a))
		p.envOf = append(p.envOf, labelIf(!env.IsGate(a.Partner()), env.Model, a))
	}
	return p
}

// position numbers a label among those that a state offers.
func (p *prober) position(state models.State, l models.Label) (int, bool) {
	return slices.BinarySearchFunc(p.spec.From(state), l, func(t models.Transition, l models.Label) int { return int(t.Label - l) })
}

// meet adds the probe for a state, met in a test while the environment offers a set.
func (p *prober) meet(test, state models.State, offered []models.Label) {
	width := len(p.spec.From(state))
	next := probe{gates: setOf(width, nil)}
	for _, l := range offered {
		if a, ok := p.position(state, p.gateOf[l]); ok {
			next.gates.add(a)
		}
	}
	for _, accepted := range p.system.Node(test).Acceptances {
		rival, possible := p.rival(state, accepted, offered)
		if possible && rival.size() == 0 {
			return // the correct system may refuse as much, whatever this state does
		}
		if possible {
			next.rivals = append(next.rivals, rival)
		}
	}
	next.rivals = sorted(next.rivals)
	if p.probes[state] == nil {
		p.probes[state] = map[string]probe{}
	}
	p.keyScratch = appendSets(appendSets(p.keyScratch[:0], next.gates), next.rivals...)
	if _, known := p.probes[state][string(p.keyScratch)]; !known {
		p.probes[state][string(p.keyScratch)] = next
	}
}

// rival is what the state must go on accepting if the system is to accept a set,
// given what the environment offers. It is not possible if neither has some action.
func (p *prober) rival(state models.State, accepted, offered []models.Label) (needed set, possible bool) {
	needed = setOf(len(p.spec.From(state)), nil)
	for _, l := range accepted {
		if _, theirs := slices.BinarySearch(offered, p.envOf[l]); theirs {
			continue
		}
		a, ours := p.position(state, p.ownOf[l])
		if !ours {
			return nil, false
		}
		needed.add(a)
	}
	return needed, true
}

func (p *prober) collect(ctx context.Context, s *survey) error {
	numbers := map[string]int{}
	for state := range models.State(p.spec.StateCount()) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		next := &problem{width: len(p.spec.From(state))}
		for _, accepted := range p.spec.Node(state).Acceptances {
			own := setOf(next.width, nil)
			for _, l := range accepted {
				a, _ := p.position(state, l) // a state offers all that it accepts
				own.add(a)
			}
			next.acceptances = append(next.acceptances, own)
		}
		key := appendSets(binary.AppendUvarint(nil, uint64(next.width)), next.acceptances...)
		for _, name := range slices.Sorted(maps.Keys(p.probes[state])) {
			key = append(key, name...)
			next.probes = append(next.probes, p.probes[state][name])
		}
		if _, known := numbers[string(key)]; !known {
			numbers[string(key)] = len(s.problems)
			s.problems = append(s.problems, next)
		}
		s.problemOf = append(s.problemOf, numbers[string(key)])
	}
	return nil
}

// appendSets writes a family into a map key, after its length.
func appendSets(key []byte, family ...set) []byte {
	key = binary.AppendUvarint(key, uint64(len(family)))
	for _, s := range family {
		for _, word := range s {
			key = binary.AppendUvarint(key, word)
		}
	}
	return key
}
