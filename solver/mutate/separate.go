package mutate

import (
	"context"
	"slices"

	"github.com/keyhole/keyhole/internal/dialogue"
	"github.com/keyhole/keyhole/internal/timetable"
	"github.com/keyhole/keyhole/models"
)

// maxSeparated is the most configurations that separateStates looks at. It keeps
// a table of all their pairs.
const maxSeparated = 1000

// configuration is a node of the specification's graph under some sample inputs.
type configuration struct {
	dialogue.Config
	access []models.Step
	checks []dialogue.Check // by sample
	next   []int            // by sample, or -1
}

// separateStates adds tests that reach the component's states and tell them apart
// from each other, as far as a few sample inputs can. They let the encoding give each
// state its name, and so rule out the renamed copies of every mutant.
func (c *campaign) separateStates(ctx context.Context) {
	samples := c.sampleInputs()
	graph := c.sampleGraph(ctx, samples)
	first := separators(ctx, graph)
	for a := range graph {
		for b := range a {
			if first[a][b] < 0 || graph[a].Situation != graph[b].Situation || ctx.Err() != nil {
				continue
			}
			var suffix []models.Step
			for x, y := a, b; ; {
				sample := first[x][y]
				if suffix = append(suffix, samples[sample]); graph[x].checks[sample] != graph[y].checks[sample] {
					break
				}
				x, y = graph[x].next[sample], graph[y].next[sample]
			}
			if len(graph[a].access)+len(suffix) <= int(c.search.bound) && !c.apart(graph[a].access, graph[b].access) {
				c.add(c.spec.Run(slices.Concat(graph[a].access, suffix)))
				c.add(c.spec.Run(slices.Concat(graph[b].access, suffix)))
			}
		}
	}
}

// apart reports whether the suite already separates two prefixes.
func (c *campaign) apart(a, b []models.Step) bool {
	var ends [2]dialogue.NodeID
	for i, prefix := range [][]models.Step{a, b} {
		for _, check := range c.context.Compile(prefix) {
			if ends[i] = c.tree.Child(ends[i], check.Stimulus); ends[i] == 0 {
				return false
			}
		}
	}
	return c.tree.Apart(ends[0], ends[1])
}

// sampleInputs has each external input at the first moment of each of its guards.
func (c *campaign) sampleInputs() (samples []models.Step) {
	for _, port := range c.spec.Inputs() {
		var starts []timetable.Position
		for _, r := range c.spec.Machine(port.Component).Rules() {
			if r.Input == port.Symbol {
				starts = append(starts, timetable.IntervalOf(r.Guard).Low)
			}
		}
		slices.Sort(starts)
		for _, start := range slices.Compact(starts) {
			wait := models.Fraction(int64(start), 2)
			if c.Time == models.TickTime {
				wait = start.Ceiling().Time()
			}
			samples = append(samples, models.Step{Input: c.spec.Message(port), Wait: wait})
		}
	}
	return samples
}

// sampleGraph lists the specification's configurations breadth first.
func (c *campaign) sampleGraph(ctx context.Context, samples []models.Step) []configuration {
	graph, exact := []configuration{{Config: c.context.Start()}}, []models.Configuration{c.spec.Start()}
	numbers, original := map[dialogue.Config]int{c.context.Start(): 0}, dialogue.NewTable(c.spec.Machine(c.component))
	for i := 0; i < len(graph); i++ {
		graph[i].checks, graph[i].next = make([]dialogue.Check, len(samples)), slices.Repeat([]int{-1}, len(samples))
		for j, sample := range samples {
			step, after, _ := c.spec.Step(exact[i], sample.Input, sample.Wait)
			if step.Outcome != "" || ctx.Err() != nil {
				continue
			}
			graph[i].checks[j] = c.context.Compile([]models.Step{step})[0]
			config, _ := c.context.Step(original, graph[i].Config, graph[i].checks[j], new([]int))
			if _, known := numbers[config]; !known && len(graph) < maxSeparated {
				numbers[config], exact = len(graph), append(exact, after)
				graph = append(graph, configuration{Config: config, access: append(slices.Clip(graph[i].access), step)})
			}
			if next, known := numbers[config]; known {
				graph[i].next[j] = next
			}
		}
	}
	return graph
}

// separators gives, for each pair of configurations, the first sample of a shortest
// sequence that tells them apart, or -1.
func separators(ctx context.Context, graph []configuration) [][]int {
	first := make([][]int, len(graph))
	for a := range first {
		first[a] = slices.Repeat([]int{-1}, len(graph))
	}
	for ctx.Err() == nil {
		var found [][3]int
		for a, x := range graph {
			for b, y := range graph[:a] {
				for j := 0; j < len(x.next) && first[a][b] < 0; j++ {
					if x.next[j] >= 0 && y.next[j] >= 0 && (x.checks[j] != y.checks[j] || first[x.next[j]][y.next[j]] >= 0) {
						found = append(found, [3]int{a, b, j})
						break
					}
				}
			}
		}
		if len(found) == 0 {
			break
		}
		for _, f := range found {
			first[f[0]][f[1]], first[f[1]][f[0]] = f[2], f[2]
		}
	}
	return first
}
