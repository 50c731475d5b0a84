package queue

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
)

// Capacity is the number of messages that a queue holds.
type Capacity int32

// Unbounded is the capacity of a queue that never overflows.
const Unbounded Capacity = math.MaxInt32

func (c Capacity) String() string {
	if c == Unbounded {
		return "unbounded"
	}
	return strconv.Itoa(int(c))
}

// MarshalJSON writes a number, or the string "unbounded".
func (c Capacity) MarshalJSON() ([]byte, error) {
	if c == Unbounded {
		return []byte(`"unbounded"`), nil
	}
	return []byte(c.String()), nil
}

// Capacities are the sizes of the two queues.
type Capacities struct {
	Input  Capacity `json:"input_capacity"`
	Output Capacity `json:"output_capacity"`
}

// Unlimited are the queues that any word fits.
var Unlimited = Capacities{Unbounded, Unbounded}

// Within reports whether neither capacity exceeds that of the limit.
func (c Capacities) Within(limit Capacities) bool {
	return c.Input <= limit.Input && c.Output <= limit.Output
}

// Max takes the greater capacity for each queue.
func (c Capacities) Max(other Capacities) Capacities {
	return Capacities{max(c.Input, other.Input), max(c.Output, other.Output)}
}

// Need is the greatest length that each queue reaches, over the prefixes of the
// word and the runs outside the trap that are consistent with them.
func (s *System) Need(word models.Word) Capacities {
	view := s.Start()
	need := view.Load()
	for _, a := range word {
		// Seeing something only rules runs out.
		if view = view.After(a); a.Kind == models.Input {
			need = need.Max(view.Load())
		}
	}
	return need
}

// Load is the greatest length that each queue can have now.
func (v View) Load() Capacities {
	if v.top == nil {
		return Capacities{}
	}
	var pending []*level
	for l := v.top; l != nil && l.lead == nil; l = l.below {
		pending = append(pending, l)
	}
	v.system.lookAhead(v.top)
	for _, l := range slices.Backward(pending) {
		l.lead = v.system.leadOf(l)
	}
	return Capacities{Capacity(v.top.backlog), v.top.lead.most}
}

// lead counts the outputs that the runs of one level can have queued.
type lead struct {
	// queued is by component: states that reach each other by outputs and
	// internal steps have the same count.
	queued map[int32]Capacity
	most   Capacity // over this level and those below
}

func (s *System) leadOf(l *level) *lead {
	if s.components == nil {
		components := graph.Of(s.model, models.Output, models.Internal).Components()
		s.components = &components
	}
	of := s.components.Of
	result := &lead{queued: make(map[int32]Capacity, len(l.ahead))}
	raise := func(state models.State, count Capacity) {
		result.queued[of[state]] = max(result.queued[of[state]], count)
		result.most = max(result.most, count)
	}
	if l.below != nil {
		if result.most = l.below.lead.most; result.most == Unbounded {
			return result
		}
		for _, state := range l.below.ahead {
			for _, t := range s.model.On(state, l.label) {
				raise(t.To, l.below.lead.queued[of[state]])
			}
		}
	}
	inOrder := slices.SortedFunc(slices.Values(l.ahead), func(a, b models.State) int { return cmp.Compare(of[a], of[b]) })
	for _, state := range inOrder {
		for _, t := range s.model.From(state) {
			switch kind := s.model.Kind(t.Label); {
			case kind == models.Output && of[t.To] == of[state]:
				result.most = Unbounded
				return result
			case kind == models.Output:
				raise(t.To, result.queued[of[state]]+1)
			case kind == models.Internal:
				raise(t.To, result.queued[of[state]])
			}
		}
	}
	return result
}
