package suite

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// An adaptive experiment applies inputs to a machine in an unknown state, and
// chooses each by the outputs so far. The inputs that it gives to each state form
// harmonised identifiers. Where the remaining candidates have all merged into one
// state it starts again, which costs those states one more word.
//
// Finding the cheapest experiment is intractable. This one is greedy: a short
// best-first search picks each next word by its cost in input symbols.

// halvingPrice is the input symbols that halving the candidates is expected to
// take, now or in a later word.
const halvingPrice = 3

// candidate is a state that the experiment may have started in, and where that is now.
type candidate struct{ start, now state }

// crowd is the candidates that are now in one state.
type crowd struct {
	state  state
	count  int32
	weight float64
}

// probe is a word that has not yet split the candidates.
type probe struct {
	word     word
	crowds   []crowd
	estimate float64
}

// experimenter builds an adaptive experiment for a complete, minimal machine.
type experimenter struct {
	machine *table
	tree    *splittingTree
	restart float64   // the price of one more word, in input symbols
	weight  []float64 // how often each state is to be identified
	family  identifiers

	log2   []float64
	slot   []int32 // scratch: where each state is in a list of crowds, or -1
	counts []int32 // scratch, by output
	seen   map[uint64]bool
}

// probeBudget is how many words a search extends, beyond those on a straight way to a split.
const probeBudget = 12

func adaptiveIdentifiers(ctx context.Context, tree *splittingTree, restart float64) (identifiers, error) {
	m := tree.machine
	e := &experimenter{
		machine: m, tree: tree, restart: restart, weight: m.popularity(), family: make(identifiers, m.size()),
		log2: make([]float64, m.size()+1), slot: slices.Repeat([]int32{-1}, m.size()), seen: map[uint64]bool{},
	}
	all := make([]candidate, m.size())
	for s := range all {
		all[s], e.log2[s+1] = candidate{state(s), state(s)}, math.Log2(float64(s+1))
	}
	if len(all) > 1 {
		e.counts = make([]int32, slices.Max(m.output)+1)
		e.run(ctx, all, nil)
	}
	return e.family, context.Cause(ctx)
}

// popularity counts the transitions into each state, and one more for the cover.
func (t *table) popularity() []float64 {
	weight := slices.Repeat([]float64{1}, t.size())
	for _, to := range t.next {
		if to != nowhere {
			weight[to]++
		}
	}
	return weight
}

// run tells apart candidates that have answered the word applied alike.
func (e *experimenter) run(ctx context.Context, candidates []candidate, applied word) {
	if ctx.Err() != nil {
		return
	}
	crowds := e.gather(candidates)
	if len(crowds) == 1 {
		applied = slices.Clone(applied)
		for i, c := range candidates {
			e.family[c.start], candidates[i].now = include(e.family[c.start], applied), c.start
		}
		if len(candidates) > 1 {
			e.run(ctx, candidates, nil)
		}
		return
	}
	m, w := e.machine, e.choose(crowds)
	last := w[len(w)-1]
	for i := range candidates {
		for _, x := range w[:len(w)-1] {
			candidates[i].now = m.next[m.at(candidates[i].now, x)]
		}
	}
	answer := func(c candidate) symbol { return m.output[m.at(c.now, last)] }
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(answer(a), answer(b)) })
	applied = append(applied, w...)
	for part := range runs(candidates, answer) {
		for i := range part {
			part[i].now = m.next[m.at(part[i].now, last)]
		}
		e.run(ctx, part, applied)
	}
}

func (e *experimenter) gather(candidates []candidate) []crowd {
	var crowds []crowd
	for _, c := range candidates {
		crowds = e.join(crowds, crowd{c.now, 1, e.weight[c.start]})
	}
	e.release(crowds)
	return crowds
}

func (e *experimenter) join(crowds []crowd, c crowd) []crowd {
	if at := e.slot[c.state]; at >= 0 {
		crowds[at].count += c.count
		crowds[at].weight += c.weight
		return crowds
	}
	e.slot[c.state] = int32(len(crowds))
	return append(crowds, c)
}

func (e *experimenter) release(crowds []crowd) {
	for _, c := range crowds {
		e.slot[c.state] = -1
	}
}

// choose returns a word whose last input, and no earlier one, splits the crowds.
func (e *experimenter) choose(crowds []crowd) word {
	var count int32
	var weight float64
	for _, c := range crowds {
		count, weight = count+c.count, weight+c.weight
	}
	// A probe is expected to halve the candidates in the end.
	hope := halvingPrice * weight * (e.log2[count] - 1)
	shortest := e.tree.appendWord(nil, e.splitter(crowds))
	best, lowest := shortest, math.Inf(1)
	clear(e.seen)
	e.seen[fingerprint(crowds)] = true
	open := []probe{{crowds: crowds}}
	var moved []crowd
	for budget := probeBudget + 2*len(shortest); budget > 0 && len(open) > 0; budget-- {
		from := open[0]
		if open = open[1:]; from.estimate >= lowest {
			break
		}
		for x := range symbol(e.machine.inputs) {
			spent := weight * float64(len(from.word)+1)
			if e.splits(from.crowds, x) {
				if cost := spent + e.costAfterSplit(from.crowds, x); cost < lowest {
					best, lowest = append(slices.Clip(from.word), x), cost
				}
				continue
			}
			moved = e.move(moved[:0], from.crowds, x)
			if key := fingerprint(moved); len(moved) > 1 && !e.seen[key] {
				e.seen[key] = true
				estimate := spent + weight*float64(e.tree.splits[e.splitter(moved)].length) + hope + e.mergeCost(moved)
				at, _ := slices.BinarySearchFunc(open, estimate, func(p probe, estimate float64) int { return cmp.Compare(p.estimate, estimate) })
				if at < budget && estimate < lowest {
					open = slices.Insert(open, at, probe{append(slices.Clip(from.word), x), slices.Clone(moved), estimate})
				}
			}
		}
	}
	return best
}

// splitter is the node of the splitting tree with a shortest word that splits the crowds.
func (e *experimenter) splitter(crowds []crowd) int32 {
	low, high := int32(math.MaxInt32), int32(0)
	for _, c := range crowds {
		low, high = min(low, e.tree.position[c.state]), max(high, e.tree.position[c.state])
	}
	return e.tree.over(low, high)
}

func (e *experimenter) splits(crowds []crowd, x symbol) bool {
	m := e.machine
	first := m.output[m.at(crowds[0].state, x)]
	return slices.ContainsFunc(crowds, func(c crowd) bool { return m.output[m.at(c.state, x)] != first })
}

func (e *experimenter) move(moved, crowds []crowd, x symbol) []crowd {
	for _, c := range crowds {
		c.state = e.machine.next[e.machine.at(c.state, x)]
		moved = e.join(moved, c)
	}
	e.release(moved)
	return moved
}

func (e *experimenter) mergeCost(crowds []crowd) (cost float64) {
	for _, c := range crowds {
		if c.count > 1 {
			cost += c.weight * (e.restart + halvingPrice*e.log2[c.count])
		}
	}
	return cost
}

// costAfterSplit estimates what is left to pay after an input that splits the crowds.
func (e *experimenter) costAfterSplit(crowds []crowd, x symbol) (cost float64) {
	m := e.machine
	answer := func(c crowd) symbol { return m.output[m.at(c.state, x)] }
	for _, c := range crowds {
		e.counts[answer(c)] += c.count
	}
	for _, c := range crowds {
		cost += halvingPrice * c.weight * e.log2[e.counts[answer(c)]]
	}
	// A counting sort by output, so that only crowds with one answer are merged.
	var answers []symbol
	for _, c := range crowds {
		if o := answer(c); e.counts[o] > 0 {
			answers, e.counts[o] = append(answers, o), 0
		}
	}
	for _, c := range crowds {
		e.counts[answer(c)]++
	}
	var end int32
	for _, o := range answers {
		end, e.counts[o] = end+e.counts[o], end
	}
	sorted := make([]crowd, len(crowds))
	for _, c := range crowds {
		sorted[e.counts[answer(c)]] = c
		e.counts[answer(c)]++
	}
	var start int32
	for _, o := range answers {
		part := sorted[start:e.counts[o]]
		cost += e.mergeCost(e.move(part[:0], part, x))
		start, e.counts[o] = e.counts[o], 0
	}
	return cost
}

// fingerprint ignores order. A collision only hides a word from a heuristic search.
func fingerprint(crowds []crowd) (sum uint64) {
	for _, c := range crowds {
		sum += scramble(uint64(c.state)<<32 | uint64(c.count))
	}
	return sum
}

func scramble(x uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	x = (x + 1) * odd
	x = (x ^ x>>32) * odd
	return x ^ x>>29
}
