package mutate

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/encode/survivor"
	"github.com/keyhole/keyhole/internal/dialogue"
)

// sweepVisits is how far a sweep looks for the test of one neighbour.
const sweepVisits = 200

// sweep adds tests for the neighbours of the mutant that was last searched: those that
// differ from it in one pick, at one of some uses, and pass what it passes. The solver would find them one
// call at a time. A neighbour that is overlooked here is still the solver's to find.
func (c *campaign) sweep(ctx context.Context, encoding *survivor.Encoding, uses []use) error {
	if c.decider != c.search {
		return nil
	}
	run := treeRun{campaign: c, uses: make([][]dialogue.NodeID, len(c.table.Rules))}
	run.extend()
	living := make([][]int, len(c.table.Rules)) // the picks for each piece that pass
	for _, u := range uses {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		own, rules := c.table.Rules[u.rule], c.domain.Pieces()[u.rule]
		first := living[u.rule] == nil
		if first {
			living[u.rule] = slices.DeleteFunc(encoding.Picks(u.rule), func(pick int) bool { return rules[pick] == own })
		}
		picks := living[u.rule]
		living[u.rule] = picks[:0]
		for _, pick := range picks {
			if c.table.Rules[u.rule] = rules[pick]; first && run.fails(u.rule) {
				continue
			}
			steps, _, err := c.search.probe([]use{u}, sweepVisits)
			if err != nil {
				return err
			}
			if steps == nil {
				living[u.rule] = append(living[u.rule], pick)
			} else if first || !run.fails(u.rule) {
				c.table.Rules[u.rule] = own
				c.add(steps)
				run.extend()
			}
		}
		c.table.Rules[u.rule] = own
	}
	return nil
}

// treeRun is the suite as one mutant runs it.
type treeRun struct {
	*campaign
	configs []dialogue.Config   // by node
	passed  []bool              // by node
	uses    [][]dialogue.NodeID // by piece, the steps that take it
	used    []int
}

// extend runs the mutant in the table on the nodes that are new.
func (r *treeRun) extend() {
	if r.configs == nil {
		r.configs, r.passed = []dialogue.Config{r.context.Start()}, []bool{true}
	}
	for _, node := range r.tree.Nodes[len(r.configs):] {
		var config dialogue.Config
		passed := r.passed[node.Parent]
		if r.used = r.used[:0]; passed {
			config, passed = r.context.Step(r.table, r.configs[node.Parent], node.Check, &r.used)
		}
		for i := 0; passed && i < len(r.used); i++ {
			r.uses[r.used[i]] = append(r.uses[r.used[i]], dialogue.NodeID(len(r.configs)))
		}
		r.configs, r.passed = append(r.configs, config), append(r.passed, passed)
	}
}

// fails reports whether the table, now changed in one piece, seems to fail a step that
// the mutant passed. It starts afresh at each use of the piece.
func (r *treeRun) fails(piece int) bool {
	return slices.ContainsFunc(r.uses[piece], func(v dialogue.NodeID) bool { return r.failsFrom(v, r.configs[r.tree.Nodes[v].Parent]) })
}

func (r *treeRun) failsFrom(v dialogue.NodeID, before dialogue.Config) bool {
	r.used = r.used[:0]
	after, passed := r.context.Step(r.table, before, r.tree.Nodes[v].Check, &r.used)
	return !passed || after != r.configs[v] && slices.ContainsFunc(r.tree.Nodes[v].Children, func(child dialogue.NodeID) bool {
		return r.passed[child] && r.failsFrom(child, after)
	})
}
