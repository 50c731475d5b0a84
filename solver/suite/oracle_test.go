package suite

import (
	"slices"

	"github.com/keyhole/keyhole/models"
)

// oracle decides completeness by its definition: it builds every machine, up to a
// number of states, that passes a suite. It merges the nodes of the suite's tree
// of prefixes in every possible way, and shares no code with the generators.
type oracle struct {
	spec    *models.Machine
	inputs  int
	allowed int
	child   []int // by node and input; 0, the root, is never a child before merging
	output  []int // by node and input; -1 if no test fixes it
	trail   [][3]int
	states  []int // the nodes taken as the machine's states
}

// survivor reports whether a faulty machine with at most that many states passes the tests.
func survivor(spec *models.Machine, tests [][]models.Step, allowed int) bool {
	o := &oracle{spec: spec, inputs: len(spec.Inputs()), allowed: allowed, states: []int{0}}
	o.grow()
	for _, test := range tests {
		node := 0
		for _, step := range test {
			input, _ := spec.Input(step.Input)
			output, _ := spec.Output(step.Output)
			edge := node*o.inputs + int(input)
			if o.output[edge] < 0 {
				child := o.grow()
				o.child[edge], o.output[edge] = child, int(output)
			}
			node = o.child[edge]
		}
	}
	return o.search()
}

func (o *oracle) grow() int {
	o.child, o.output = append(o.child, make([]int, o.inputs)...), append(o.output, slices.Repeat([]int{-1}, o.inputs)...)
	return len(o.child)/o.inputs - 1
}

func (o *oracle) set(edge, child, output int) {
	o.trail = append(o.trail, [3]int{edge, o.child[edge], o.output[edge]})
	o.child[edge], o.output[edge] = child, output
}

func (o *oracle) undo(mark int) {
	for _, old := range slices.Backward(o.trail[mark:]) {
		o.child[old[0]], o.output[old[0]] = old[1], old[2]
	}
	o.trail = o.trail[:mark]
}

func (o *oracle) fold(tree, into int) bool {
	for x := range o.inputs {
		switch from, to := tree*o.inputs+x, into*o.inputs+x; {
		case o.output[from] < 0:
		case o.output[to] < 0:
			o.set(to, o.child[from], o.output[from])
		case o.output[to] != o.output[from] || !o.fold(o.child[from], o.child[to]):
			return false
		}
	}
	return true
}

// redirect leads an edge to a state, and calls then if the tests allow that.
func (o *oracle) redirect(edge, state int, then func() bool) bool {
	defer o.undo(len(o.trail))
	tree := o.child[edge]
	o.set(edge, state, o.output[edge])
	return o.fold(tree, state) && then()
}

func (o *oracle) search() bool {
	open, choices := -1, []int(nil)
	for _, state := range o.states {
		for edge := state * o.inputs; edge < (state+1)*o.inputs; edge++ {
			if o.output[edge] >= 0 && !slices.Contains(o.states, o.child[edge]) && (open < 0 || len(choices) > 0) {
				fitting := slices.DeleteFunc(slices.Clone(o.states), func(s int) bool { return !o.redirect(edge, s, func() bool { return true }) })
				if open < 0 || len(fitting) < len(choices) {
					open, choices = edge, fitting
				}
			}
		}
	}
	if open < 0 {
		return o.faulty(o.spec.Initial()[0], 0, map[[2]int]bool{})
	}
	if slices.ContainsFunc(choices, func(s int) bool { return o.redirect(open, s, o.search) }) {
		return true
	}
	if len(o.states) == o.allowed {
		return false
	}
	o.states = append(o.states, o.child[open])
	defer func() { o.states = o.states[:len(o.states)-1] }()
	return o.search()
}

// faulty looks for a defined word whose last output is wrong, or is left free by the tests.
func (o *oracle) faulty(s models.State, node int, seen map[[2]int]bool) bool {
	if seen[[2]int{int(s), node}] {
		return false
	}
	seen[[2]int{int(s), node}] = true
	return slices.ContainsFunc(o.spec.From(s), func(r models.Rule) bool {
		edge := node*o.inputs + int(r.Input)
		return o.output[edge] != int(r.Output) || o.faulty(r.To, o.child[edge], seen)
	})
}
