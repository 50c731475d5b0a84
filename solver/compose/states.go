package compose

import (
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/internal/tuple"
)

// stateSet numbers the states of the composed machine.
type stateSet struct {
	*models.Network
	states, clocks []tuple.Field
	tuples         *tuple.Set
	scratch        []uint64
}

func newStateSet(n *models.Network) *stateSet {
	set := &stateSet{Network: n}
	var layout tuple.Layout
	for _, m := range n.Machines() {
		set.states = append(set.states, layout.Field(int64(m.StateCount())))
		set.clocks = append(set.clocks, layout.Field(int64(m.GuardBound())+2))
	}
	set.tuples, set.scratch = tuple.NewSet(layout.Words()), make([]uint64, layout.Words())
	return set
}

func (set *stateSet) count() int { return set.tuples.Len() }

func (set *stateSet) add(states []models.State, clocks []models.Ticks) models.State {
	for k := range states {
		set.states[k].Put(set.scratch, uint64(states[k]))
		set.clocks[k].Put(set.scratch, uint64(clocks[k]))
	}
	number, _ := set.tuples.Add(set.scratch)
	return models.State(number)
}

func (set *stateSet) unpack(s models.State, states []models.State, clocks []models.Ticks) {
	packed := set.tuples.At(int(s))
	for k := range states {
		states[k], clocks[k] = models.State(set.states[k].Get(packed)), models.Ticks(set.clocks[k].Get(packed))
	}
}

func (set *stateSet) configuration(s models.State) models.Configuration {
	now, clocks := set.Start(), make([]models.Ticks, len(set.clocks))
	set.unpack(s, now.States, clocks)
	for k, clock := range clocks {
		if clock != 0 {
			now.Clocks[k] = clock.Time()
		}
	}
	return now
}

// stateName writes the paper's (s2, 0, p2, 1) as "s2 p2@1". Quotes keep names distinct.
func stateName(n *models.Network, states []models.State, clocks []models.Ticks) string {
	if len(states) == 1 {
		return n.Machine(0).StateName(states[0])
	}
	parts := make([]string, len(states))
	for k, m := range n.Machines() {
		name := m.StateName(states[k])
		if parts[k] = models.Quote(name); strings.Contains(name, "@") {
			parts[k] = strconv.Quote(name)
		}
		if clocks[k] != 0 {
			parts[k] += "@" + strconv.FormatInt(int64(clocks[k]), 10)
		}
	}
	return strings.Join(parts, " ")
}
