package setcover

import (
	"context"
	"slices"
)

// problem is what is left to cover. A set that was taken or dropped has no
// elements, and an element that needs no more thought has no holders. Both kinds
// of list are sorted.
type problem struct {
	sets    []Set
	holders [][]int32
	tally   []int // scratch, by element; zero between uses
	effort  int   // what is left of maxEffort
}

// maxEffort bounds the comparisons for dominance, which can be quadratic, to
// about half a second. It counts steps, so that the answer is the same on every run.
const maxEffort = 50_000_000

func newProblem(sets []Set) *problem {
	p, count := &problem{sets: slices.Clone(sets), effort: maxEffort}, 0
	for s := range p.sets {
		elements := slices.Clone(p.sets[s].Elements)
		slices.Sort(elements)
		if p.sets[s].Elements = slices.Compact(elements); len(elements) > 0 {
			count = max(count, int(slices.Max(p.sets[s].Elements))+1)
		}
	}
	p.holders, p.tally = make([][]int32, count), make([]int, count)
	p.index()
	return p
}

// index lists the holders of each element afresh.
func (p *problem) index() {
	for e := range p.holders {
		p.holders[e] = p.holders[e][:0]
	}
	for s, set := range p.sets {
		for _, e := range set.Elements {
			p.holders[e] = append(p.holders[e], int32(s))
		}
	}
}

// reduce applies three rules, each of which keeps some least cover, until none
// applies. It returns the sets that this cover has to take.
func (p *problem) reduce(ctx context.Context) (taken []int) {
	for changed := true; changed && p.effort > 0 && ctx.Err() == nil; {
		essential := p.takeEssentialSets()
		taken = append(taken, essential...)
		changed = p.dropImpliedElements()
		for s, set := range p.sets {
			p.effort -= len(set.Elements) + 1
			p.sets[s].Elements = slices.DeleteFunc(set.Elements, func(e int32) bool { return len(p.holders[e]) == 0 })
		}
		changed = p.dropDominatedSets() || changed || len(essential) > 0
		p.index()
	}
	return taken
}

// takeEssentialSets takes each set that alone holds some element.
func (p *problem) takeEssentialSets() (taken []int) {
	for e := range p.holders {
		if len(p.holders[e]) == 1 {
			s := p.holders[e][0]
			taken = append(taken, int(s))
			for _, covered := range p.sets[s].Elements {
				p.holders[covered] = nil
			}
		}
	}
	return taken
}

// dropImpliedElements drops each element that is covered whenever another one is.
func (p *problem) dropImpliedElements() (changed bool) {
	for e, holders := range p.holders {
		if len(holders) == 0 || p.effort <= 0 {
			continue
		}
		smallest := slices.MinFunc(holders, func(a, b int32) int { return len(p.sets[a].Elements) - len(p.sets[b].Elements) })
		for _, other := range p.sets[smallest].Elements {
			if int(other) != e && p.within(holders, p.holders[other]) {
				p.holders[other], changed = nil, true
			}
		}
	}
	return changed
}

// dropDominatedSets drops each set that lies within another that costs no more.
// Of equal sets the first stays.
func (p *problem) dropDominatedSets() (changed bool) {
	for s, set := range slices.Backward(p.sets) {
		if len(set.Elements) == 0 || p.effort <= 0 {
			continue
		}
		rarest := slices.MinFunc(set.Elements, func(a, b int32) int { return len(p.holders[a]) - len(p.holders[b]) })
		if slices.ContainsFunc(p.holders[rarest], func(other int32) bool {
			return int(other) != s && p.sets[other].Cost <= set.Cost && p.within(set.Elements, p.sets[other].Elements)
		}) {
			p.sets[s].Elements, changed = nil, true
		}
	}
	return changed
}

// within reports whether one sorted list is a subset of another.
func (p *problem) within(small, large []int32) bool {
	p.effort--
	for len(small) > 0 && len(small) <= len(large) && small[0] >= large[0] {
		if small[0] == large[0] {
			small = small[1:]
		}
		large = large[1:]
		p.effort--
	}
	return len(small) == 0
}

// parts groups the remaining sets so that no two groups share an element.
func (p *problem) parts() (parts [][]int) {
	seenSet, seenElement := make([]bool, len(p.sets)), make([]bool, len(p.holders))
	for first, set := range p.sets {
		if seenSet[first] || len(set.Elements) == 0 {
			continue
		}
		part := []int{first}
		seenSet[first] = true
		for i := 0; i < len(part); i++ {
			for _, e := range p.sets[part[i]].Elements {
				if seenElement[e] {
					continue
				}
				seenElement[e] = true
				for _, s := range p.holders[e] {
					if !seenSet[s] {
						seenSet[s], part = true, append(part, int(s))
					}
				}
			}
		}
		slices.Sort(part)
		parts = append(parts, part)
	}
	return parts
}

func (p *problem) elementsOf(part []int) (elements []int32) {
	for _, s := range part {
		for _, e := range p.sets[s].Elements {
			if int(p.holders[e][0]) == s {
				elements = append(elements, e)
			}
		}
	}
	return elements
}

func (p *problem) cost(chosen []int) (sum int) {
	for _, s := range chosen {
		sum += p.sets[s].Cost
	}
	return sum
}
