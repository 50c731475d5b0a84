package setcover

import (
	"cmp"
	"container/heap"
	"slices"
)

// offer is a set with the number of new elements that it had when last counted.
type offer struct{ set, gain, cost int }

// offers is a heap with the most elements for the cost on top.
type offers []offer

func (o offers) Len() int      { return len(o) }
func (o offers) Swap(i, j int) { o[i], o[j] = o[j], o[i] }
func (o *offers) Push(x any)   { *o = append(*o, x.(offer)) }
func (o *offers) Pop() any     { *o = (*o)[:len(*o)-1]; return nil }

func (o offers) Less(i, j int) bool {
	return cmp.Or(o[j].gain*o[i].cost-o[i].gain*o[j].cost, o[i].set-o[j].set) < 0
}

// greedy covers a part by Chvátal's rule, and then drops the sets that later
// choices made needless. Gains only fall, so only the top offer is counted again.
func (p *problem) greedy(part []int) (chosen []int) {
	queue := make(offers, len(part))
	for i, s := range part {
		queue[i] = offer{s, len(p.sets[s].Elements), p.sets[s].Cost}
	}
	heap.Init(&queue)
	for len(queue) > 0 {
		top, gain := &queue[0], 0
		for _, e := range p.sets[top.set].Elements {
			if p.tally[e] == 0 {
				gain++
			}
		}
		if gain > 0 && gain < top.gain {
			top.gain = gain
			heap.Fix(&queue, 0)
			continue
		}
		if gain > 0 {
			chosen = append(chosen, top.set)
			p.count(top.set, 1)
		}
		heap.Pop(&queue)
	}
	slices.SortStableFunc(chosen, func(a, b int) int { return p.sets[b].Cost - p.sets[a].Cost })
	var needed []int
	for _, s := range chosen {
		if slices.ContainsFunc(p.sets[s].Elements, func(e int32) bool { return p.tally[e] == 1 }) {
			needed = append(needed, s)
		} else {
			p.count(s, -1)
		}
	}
	for _, s := range needed {
		p.count(s, -1)
	}
	return needed
}

func (p *problem) count(set, change int) {
	for _, e := range p.sets[set].Elements {
		p.tally[e] += change
	}
}

// lowerBound prices the elements, rarest first, so that no set is worth more than
// it costs. Every cover pays at least the sum of the prices.
func (p *problem) lowerBound(part []int) (sum int) {
	slack := make(map[int32]int, len(part))
	for _, s := range part {
		slack[int32(s)] = p.sets[s].Cost
	}
	elements := p.elementsOf(part)
	slices.SortStableFunc(elements, func(a, b int32) int { return len(p.holders[a]) - len(p.holders[b]) })
	for _, e := range elements {
		price := slack[slices.MinFunc(p.holders[e], func(a, b int32) int { return slack[a] - slack[b] })]
		for _, s := range p.holders[e] {
			slack[s] -= price
		}
		sum += price
	}
	return sum
}
