package conform

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/acceptance"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// duty is what one system owes another.
type duty uint8

const (
	fewerTraces   duty = 1 << iota // it has no trace that the other lacks
	fewerRefusals                  // after a common trace, it refuses only what the other may
)

// duties spells out each relation of section 2.1 of Drira, Azema, Soulas and Chemali.
var duties = map[Relation]struct {
	forward, reverse duty // of the implementation, and of the specification
	faulty           bool // whether conf must also fail
}{
	Trace:       {forward: fewerTraces},
	Conf:        {forward: fewerRefusals},
	Red:         {forward: fewerTraces | fewerRefusals},
	Ext:         {forward: fewerRefusals, reverse: fewerTraces},
	Improvement: {forward: fewerTraces | fewerRefusals, reverse: fewerTraces},
	Te:          {forward: fewerTraces | fewerRefusals, reverse: fewerTraces | fewerRefusals},
	Degradation: {forward: fewerTraces, reverse: fewerTraces | fewerRefusals, faulty: true},
	Distortion:  {forward: fewerTraces, reverse: fewerTraces, faulty: true},
}

// checkRefusals decides trace inclusion, conf and their family.
func checkRefusals(ctx context.Context, impl, spec *models.LTS, relation Relation, options Options) (Result, error) {
	owed := duties[relation]
	sides := []*comparison{{left: impl, right: subsets.New(spec)}}
	queries := []subsets.Query{sides[0].query(owed.forward, options)}
	if owed.reverse != 0 {
		sides = append(sides, &comparison{left: spec, right: subsets.New(impl)})
		queries = append(queries, sides[1].query(owed.reverse, options))
	}
	which, outcome, err := subsets.First(ctx, queries...)
	result := Result{Cleared: -1, Stats: solver.Stats{Engine: solver.Explicit, Nodes: outcome.Nodes}}
	if err != nil {
		return result, err
	}
	if outcome.Found {
		result.Verdict, result.Counterexample, result.Reversed = Fails, outcome.Word, which == 1
		result.Refusal, result.Run, err = sides[which].explain(outcome)
		return result, err
	}
	proved := outcome.Exhausted
	if owed.faulty {
		outcome, err = subsets.Search(ctx, sides[0].query(fewerRefusals, options))
		result.Stats.Nodes += outcome.Nodes
		if outcome.Found {
			result.Witness = outcome.Word
			result.Refusal, result.Run, err = sides[0].explain(outcome)
		}
		if err != nil {
			return result, err
		}
		if outcome.Exhausted {
			result.Verdict = Fails
			return result, nil
		}
		proved = proved && outcome.Found
	}
	if proved && (!options.BoundedOnly || options.MaxActions == solver.NoBound) {
		result.Verdict, result.Proof = Holds, Exhausted
	} else {
		result.Verdict, result.Cleared = HoldsToBound, options.MaxActions.Or(0)
	}
	return result, nil
}

// comparison holds the states of one system against the subsets of another.
type comparison struct {
	left  *models.LTS
	right *subsets.Automaton

	sets          acceptance.Table // over the labels of right
	ours, theirs  []acceptance.ID  // for each state of left and of right
	minimalOfSets map[subsets.ID][]acceptance.ID
}

func (c *comparison) query(owed duty, options Options) subsets.Query {
	q := subsets.Query{Left: c.left, Right: c.right, MaxActions: options.MaxActions, Settings: options.Settings}
	if owed&fewerTraces == 0 {
		q.Excused = func(models.Action) bool { return true }
	}
	if owed&fewerRefusals != 0 {
		c.ours, c.theirs = c.sets.Of(c.left, c.right.Model()), c.sets.Of(c.right.Model(), c.right.Model())
		c.minimalOfSets, q.Violates = map[subsets.ID][]acceptance.ID{}, c.refusesMore
	}
	return q
}

// fewMembers is the size of set up to which a scan is faster than a look-up.
const fewMembers = 8

// refusesMore reports whether no state of the set accepts as little as s does.
func (c *comparison) refusesMore(s models.State, set subsets.ID) bool {
	if c.ours[s] == acceptance.Transient {
		return false
	}
	covers := func(id acceptance.ID) bool { return id != acceptance.Transient && c.sets.Within(id, c.ours[s]) }
	if members := c.right.Members(set); len(members) <= fewMembers {
		return !slices.ContainsFunc(members, func(q models.State) bool { return covers(c.theirs[q]) })
	}
	return !slices.ContainsFunc(c.acceptances(set), covers)
}

func (c *comparison) acceptances(set subsets.ID) []acceptance.ID {
	ids, known := c.minimalOfSets[set]
	if !known {
		for _, q := range c.right.Members(set) {
			ids = append(ids, c.theirs[q])
		}
		ids = slices.Clone(c.sets.Minimal(ids))
		c.minimalOfSets[set] = ids
	}
	return ids
}

// explain gives a counterexample its refusal, if it has one, and replays both.
func (c *comparison) explain(outcome subsets.Outcome) ([]models.Action, models.Run, error) {
	var refusal []models.Action
	if outcome.Set != subsets.Empty {
		refusal = c.leastRefusal(outcome.State, outcome.Set)
	}
	run, err := replayFailure(c.left, c.right.Model(), outcome.Word, refusal)
	return refusal, run, err
}

// leastRefusal is a minimal set that s refuses and no state of the set does.
func (c *comparison) leastRefusal(s models.State, set subsets.ID) []models.Action {
	rivals := c.acceptances(set)
	meets := make([]int, len(rivals)) // how many actions of the refusal each accepts
	acceptedBy := make([][]int, len(c.right.Model().Actions()))
	for i, id := range rivals {
		for _, l := range c.sets.Members(id) {
			if _, accepted := slices.BinarySearch(c.sets.Members(c.ours[s]), l); !accepted {
				meets[i]++
				acceptedBy[l] = append(acceptedBy[l], i)
			}
		}
	}
	var refusal []models.Action
	for l, users := range acceptedBy {
		if slices.ContainsFunc(users, func(i int) bool { return meets[i] == 1 }) {
			refusal = append(refusal, c.right.Model().Action(models.Label(l)))
			continue
		}
		for _, i := range users {
			meets[i]--
		}
	}
	return refusal
}
