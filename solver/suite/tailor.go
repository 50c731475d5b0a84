package suite

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// tailor looks for the cheapest identifier of each state alone: one short unique
// input-output sequence if there is one, and otherwise few words. They are not
// harmonised, so the state cover has to answer all of them. That is paid once,
// while an identifier is applied after every check that ends in its state.
type tailor struct {
	machine    *table
	separators separators
	restart    float64 // the price of one more word, in input symbols
	width      int     // of the beam

	steps   int
	urgency []float64 // the price of leaving each rival to a later word
}

const (
	// tailorRounds is how many ways are tried for a state that needs several words.
	tailorRounds = 4
	// tailorSteps is how many transitions it may follow in all, before it gives up.
	tailorSteps = 100_000_000
)

// attempt is a word, and what it does to the state to be identified and its rivals.
type attempt struct {
	word    word
	now     state
	alive   []candidate // rivals that have answered alike, and can still be separated
	lost    float64     // the urgency of those that cannot
	promise float64
}

// identifiers returns nil if the search takes too many steps.
func (t *tailor) identifiers(ctx context.Context) (identifiers, error) {
	family := make(identifiers, t.machine.size())
	for s := range state(len(family)) {
		var rivals []state
		for r := range state(len(family)) {
			if r != s {
				rivals = append(rivals, r)
			}
		}
		t.urgency = slices.Repeat([]float64{1}, len(family))
		for round := range tailorRounds {
			if ctx.Err() != nil || t.steps > tailorSteps {
				return nil, context.Cause(ctx)
			}
			words := t.tighten(s, rivals, t.cover(s, rivals))
			if round == 0 || t.cost(words) < t.cost(family[s]) {
				family[s] = words
			}
			if len(words) <= 1 {
				break
			}
		}
	}
	return family, nil
}

func (t *tailor) cost(words []word) (cost float64) {
	for _, w := range words {
		cost += t.restart + float64(len(w))
	}
	return cost
}

// cover adds words until no rival is left. Rivals that a word leaves become more
// urgent, so that the next round tries another way.
func (t *tailor) cover(s state, rivals []state) (words []word) {
	for len(rivals) > 0 {
		words = append(words, t.search(s, rivals))
		rivals = t.unseparated(s, rivals, words[len(words)-1:])
		for _, r := range rivals {
			t.urgency[r] *= 2
		}
	}
	return words
}

func (t *tailor) unseparated(s state, rivals []state, words []word) []state {
	return slices.DeleteFunc(slices.Clone(rivals), func(r state) bool {
		return slices.ContainsFunc(words, func(w word) bool { return t.machine.separation(s, r, w) > 0 })
	})
}

// tighten replaces each word by the best one for the rivals that depend on it.
func (t *tailor) tighten(s state, rivals []state, words []word) []word {
	for i := 0; i < len(words) && len(words) > 1; i++ {
		others := slices.Delete(slices.Clone(words), i, i+1)
		own := t.unseparated(s, rivals, others)
		if len(own) == 0 {
			words, i = others, i-1
		} else if w := t.search(s, own); len(w) < len(words[i]) && len(t.unseparated(s, own, []word{w})) == 0 {
			words[i] = w
		}
	}
	return words
}

// search is a beam search for a word that separates s from at least one rival,
// and at best from all.
func (t *tailor) search(s state, rivals []state) word {
	first, total := attempt{now: s}, 0.0
	for _, r := range rivals {
		first.alive, total = append(first.alive, candidate{r, r}), total+t.urgency[r]
	}
	// Leaving rivals costs one more word, and leaving all of them several.
	leaving := func(urgency float64) float64 {
		if urgency == 0 {
			return 0
		}
		return (t.restart + 1) * (1 + 4*math.Sqrt(urgency/total))
	}
	best, lowest := t.separators.appendSeparator(nil, s, rivals[0]), math.Inf(1)
	seen := map[uint64]bool{}
	var scratch []candidate
	for beam := []attempt{first}; len(beam) > 0 && t.steps <= tailorSteps; {
		var longer []attempt
		for _, from := range beam {
			for x := range symbol(t.machine.inputs) {
				a, outlook, defined := t.extend(from, x, scratch[:0])
				if scratch = a.alive; !defined || seen[outlook.key] {
					continue
				}
				seen[outlook.key] = true
				length := float64(len(from.word) + 1)
				if cost := length + leaving(a.lost+outlook.urgency); outlook.separated && cost < lowest {
					best, lowest = append(slices.Clip(from.word), x), cost
				}
				if bound := length + leaving(a.lost); len(a.alive) > 0 && bound+1 < lowest {
					a.promise = bound + float64(outlook.farthest) + leaving(a.lost+outlook.urgency)/4
					a.word, a.alive = append(slices.Clip(from.word), x), slices.Clone(a.alive)
					longer = append(longer, a)
				}
			}
		}
		slices.SortStableFunc(longer, func(a, b attempt) int { return cmp.Compare(a.promise, b.promise) })
		if beam = longer[:min(len(longer), t.width)]; len(beam) > 0 && math.IsInf(lowest, 1) && len(beam[0].word) > 2*len(best) {
			break
		}
	}
	return best
}

// outlook sums up an attempt.
type outlook struct {
	key       uint64
	separated bool    // whether the last input separated a rival
	urgency   float64 // of the rivals alive
	farthest  int     // the greatest distance to one of them
}

func (t *tailor) extend(from attempt, x symbol, alive []candidate) (a attempt, o outlook, defined bool) {
	m := t.machine
	i := m.at(from.now, x)
	a = attempt{now: m.next[i], alive: alive, lost: from.lost}
	if a.now == nowhere {
		return a, o, false
	}
	t.steps += len(from.alive)
	for _, rival := range from.alive {
		j := m.at(rival.now, x)
		if rival.now = m.next[j]; rival.now != nowhere && m.output[i] != m.output[j] {
			o.separated = true
			continue
		}
		distance := 0
		if rival.now != nowhere {
			distance = t.separators.distance(a.now, rival.now)
		}
		if distance == 0 {
			a.lost += t.urgency[rival.start]
			continue
		}
		a.alive = append(a.alive, rival)
		o.urgency, o.farthest = o.urgency+t.urgency[rival.start], max(o.farthest, distance)
		o.key += scramble(uint64(rival.start)<<32 | uint64(rival.now))
	}
	o.key += scramble(scramble(uint64(a.now)) ^ math.Float64bits(a.lost))
	return a, o, true
}
