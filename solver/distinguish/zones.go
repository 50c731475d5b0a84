package distinguish

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/internal/tuple"
	"github.com/keyhole/keyhole/solver/internal/zone"
)

// zones is the product of two networks with guards. A node is a place, which has the
// states of both, and a zone: the clock values at which the next input may come.
//
// A component has a clock only in a state with guards, and its two copies share one
// while they were last reset together.
type zones struct {
	ctx     context.Context
	goal    goal
	walkers [2]*timetable.Walker
	views   [2]view
	fields  []placeFields
	places  *tuple.Set
	maximal [][]int32 // for each place, the nodes that no later one covers
	all     []zoneNode
	last    branch
	size    int

	stack   []zone.Zone // the zone in hand, narrowed by each guard so far
	top     int
	place   []uint64 // the successor being made
	zone    zone.Zone
	sources []zone.Source
	largest []models.Ticks
}

type placeFields struct {
	states [2]tuple.Field
	shared tuple.Field
}

type zoneNode struct {
	zone    zone.Zone
	from    branch
	place   int32
	covered bool // by a node of the same depth, so that it needs no expanding
}

// branch is one of the ways in which a step can go, counted in the order of the walk.
type branch struct {
	link
	number int32
}

// view is the zone in hand as one of the two networks sees it.
type view struct {
	*zones
	clocks []zone.Clock
}

func (v *view) Range(c models.Component) timetable.Interval { return v.stack[v.top].Range(v.clocks[c]) }
func (v *view) Restore()                                    { v.top-- }

func (v *view) Narrow(c models.Component, part timetable.Interval) {
	v.top++
	v.stack[v.top].Narrow(&v.stack[v.top-1], v.clocks[c], part)
}

func newZones(ctx context.Context, tables [2]*timetable.Table, goal goal) *zones {
	count := len(tables[0].Machines())
	z := &zones{ctx: ctx, goal: goal, fields: make([]placeFields, count), stack: make([]zone.Zone, 2*count+1)}
	var layout tuple.Layout
	for side, table := range tables {
		z.views[side] = view{z, make([]zone.Clock, count)}
		z.walkers[side] = table.Walker(&z.views[side])
		for c, m := range table.Machines() {
			z.fields[c].states[side] = layout.Field(int64(m.StateCount()))
		}
	}
	for c := range z.fields {
		z.fields[c].shared = layout.Field(2)
	}
	z.places, z.place = tuple.NewSet(layout.Words()), make([]uint64, layout.Words())
	z.stack[0] = zone.Origin()
	z.keep(0, 0)
	return z
}

func (z *zones) nodes() int { return len(z.all) }
func (z *zones) bytes() int { return z.size + z.places.Bytes() }

// load puts the walkers at a node, and numbers its clocks as keep did.
func (z *zones) load(node int32) {
	z.stack[0] = z.all[node].zone
	place, clock := z.places.At(int(z.all[node].place)), zone.Zero
	for c, fields := range z.fields {
		for side, w := range z.walkers {
			w.States[c] = models.State(fields.states[side].Get(place))
			if w.Row(models.Component(c), w.States[c]).Horizon > 0 && (side == 0 || fields.shared.Get(place) == 0) {
				clock++
			}
			z.views[side].clocks[c] = clock
		}
	}
}

// walk visits each branch of a step from the loaded node, with z.last set to it.
// Where the specification gives no output, the mutant is not run.
func (z *zones) walk(step link, visit func(expected, observed timetable.Ending) bool) bool {
	input := z.walkers[0].Inputs()[step.input]
	z.last = branch{step, 0}
	return z.walkers[0].Walk(input, func(expected timetable.Ending) bool {
		both := func(observed timetable.Ending) bool {
			z.last.number++
			// One step can have very many branches.
			return visit(expected, observed) && (z.last.number%256 != 0 || z.ctx.Err() == nil)
		}
		if expected.Outcome != "" {
			return both(expected)
		}
		return z.walkers[1].Walk(input, both)
	})
}

func (z *zones) expand(node int, keep bool, fresh int) (goal bool) {
	if z.all[node].covered {
		return false
	}
	z.load(int32(node))
	visit := func(expected, observed timetable.Ending) bool {
		goal = observed != expected || z.goal == livelock && expected.Outcome == models.Livelock
		if keep && !goal && expected.Outcome == "" {
			z.keep(expected.Delay, fresh)
		}
		return !goal
	}
	for input := range z.walkers[0].Inputs() {
		if !z.walk(link{int32(node), int32(input)}, visit) {
			break
		}
	}
	return goal
}

// successor makes the place and zone that the dialogues in hand lead to.
func (z *zones) successor(delay models.Ticks) {
	z.sources, z.largest = z.sources[:0], append(z.largest[:0], 0)
	for c, fields := range z.fields {
		first := len(z.sources)
		fields.shared.Put(z.place, 0)
		for side, w := range z.walkers {
			fields.states[side].Put(z.place, uint64(w.States[c]))
			horizon := w.Row(models.Component(c), w.States[c]).Horizon
			if horizon == 0 {
				continue
			}
			source := zone.Source{Clock: z.views[side].clocks[c], Offset: delay}
			if w.Spoke[c] != timetable.Idle {
				source = zone.Source{Clock: zone.Zero, Offset: delay - w.Spoke[c]}
			}
			if len(z.sources) > first && z.sources[first] == source {
				fields.shared.Put(z.place, 1)
				z.largest[first+1] = max(z.largest[first+1], horizon.Floor())
			} else {
				z.sources, z.largest = append(z.sources, source), append(z.largest, horizon.Floor())
			}
		}
	}
	z.zone.Advance(&z.stack[z.top], z.sources)
}

// nodeBytes is about what a node takes beside its zone.
const nodeBytes = 100

// keep adds the successor as a node, unless an earlier one covers it.
func (z *zones) keep(delay models.Ticks, fresh int) {
	z.successor(delay)
	place, added := z.places.Add(z.place)
	if added {
		z.maximal = append(z.maximal, nil)
	}
	rivals := z.maximal[place]
	for i, rival := range rivals {
		if z.all[rival].zone.Covers(&z.zone, z.largest) {
			// A zone that covered one successor tends to cover the next.
			rivals[i], rivals[i/2] = rivals[i/2], rival
			return
		}
	}
	rivals = slices.DeleteFunc(rivals, func(rival int32) bool {
		covered := z.zone.Covers(&z.all[rival].zone, z.largest)
		z.all[rival].covered = covered && int(rival) >= fresh
		return covered
	})
	z.maximal[place] = append(rivals, int32(len(z.all)))
	z.all = append(z.all, zoneNode{zone: z.zone.Clone(), from: z.last, place: int32(place)})
	z.size += z.zone.Bytes() + nodeBytes
}

func (z *zones) path() []timetable.Move {
	var moves []timetable.Move
	z.ctx = context.WithoutCancel(z.ctx)
	for wanted := z.last; ; wanted = z.all[wanted.parent].from {
		z.load(wanted.parent)
		z.walk(wanted.link, func(_, _ timetable.Ending) bool {
			if z.last == wanted {
				hops := [2][]timetable.Hop{slices.Clone(z.walkers[0].Hops), slices.Clone(z.walkers[1].Hops)}
				moves = append(moves, timetable.Move{Input: z.walkers[0].Inputs()[wanted.input], Hops: hops})
			}
			return z.last != wanted
		})
		if wanted.parent == 0 {
			slices.Reverse(moves)
			return moves
		}
	}
}
