package models

// numbering gives each distinct value the next number.
type numbering[V comparable, N ~int32] struct {
	values  []V
	numbers map[V]N
}

func (n *numbering[V, N]) add(value V) N {
	number, known := n.numbers[value]
	if !known {
		if n.numbers == nil {
			n.numbers = map[V]N{}
		}
		number = N(len(n.values))
		n.numbers[value] = number
		n.values = append(n.values, value)
	}
	return number
}

func (n *numbering[V, N]) find(value V) (N, bool) {
	number, known := n.numbers[value]
	return number, known
}

// groupBySource sorts items by source state, stably and in linear time. The
// items of state s are then sorted[first[s]:first[s+1]].
func groupBySource[T any](items []T, states int, source func(*T) State) (sorted []T, first []int32) {
	first = make([]int32, states+2)
	for i := range items {
		first[source(&items[i])+2]++
	}
	for s := range states {
		first[s+2] += first[s+1]
	}
	sorted = make([]T, len(items))
	for i := range items {
		next := &first[source(&items[i])+1]
		sorted[*next] = items[i]
		*next++
	}
	return sorted, first[:states+1]
}
