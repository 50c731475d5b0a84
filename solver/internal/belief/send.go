package belief

import (
	"cmp"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// task describes the node for one pending word after an input: the runs of old
// read the input with that word pending, and the runs in seeds have read it
// earlier and emitted the rest of the word since.
type task struct {
	old    node
	input  models.Label
	seeds  subsets.ID
	lumped bool // the word has an unobservable output, so its extensions count as it
}

type subtask struct {
	label models.Label
	task
}

type emission struct {
	label models.Label
	to    models.State
}

// builder is the memory and the scratch space of sending.
type builder struct {
	built             map[task]node
	seeds             subsets.Table[Chunk] // set 0 is empty
	gatherer          Gatherer
	reached, filtered Set
	emissions         []emission
	// These two are stacks, shared by the calls of build.
	records  record
	subtasks []subtask
}

func (n *nodes) start() node {
	for _, s := range n.model.Initial() {
		n.gatherer.Add(s)
	}
	seeds, _ := n.seeds.Intern(n.gatherer.Drain(nil))
	return n.perform(task{seeds: seeds})
}

func (n *nodes) send(old node, input models.Label) node {
	if old == none {
		return none
	}
	return n.perform(task{old: old, input: input})
}

func (n *nodes) perform(t task) node {
	if n.model.Cyclic {
		return n.buildCyclic(t)
	}
	return n.build(t)
}

// recall builds a task at most once.
func (n *nodes) recall(t task) node {
	id, known := n.built[t]
	if !known {
		id = n.build(t)
		n.built[t] = id
	}
	return id
}

func (n *nodes) build(t task) node {
	recordAt, subtasksAt := len(n.records), len(n.subtasks)
	n.expand(t)
	for i := subtasksAt; i < len(n.subtasks); i++ {
		if child := n.recall(n.subtasks[i].task); child != none {
			n.records = n.records.withBranch(n.subtasks[i].label, child)
		}
	}
	id := n.intern(n.records[recordAt:])
	n.records, n.subtasks = n.records[:recordAt], n.subtasks[:subtasksAt]
	return id
}

// expand pushes the states of a task's node as a record, and a subtask for each branch.
func (n *nodes) expand(t task) {
	m, old := n.model, n.record(t.old)
	n.gatherer.AddSet(n.seeds.Members(t.seeds))
	m.Step(&n.gatherer, old.states(), t.input)
	n.reached = m.Close(n.reached[:0], &n.gatherer, t.lumped)
	n.reached = m.Matters.Filter(n.reached[:0], n.reached)
	if at := len(n.records); m.Measured {
		n.records = append(append(n.records, Chunk(len(n.reached))), n.reached...)
	} else {
		n.records = record(m.Reads.Filter(Set(append(n.records, 0)), n.reached))
		n.records[at] = Chunk(len(n.records) - at - 1)
	}
	if n.emissions = n.emissions[:0]; !t.lumped {
		for s := range m.Emits.Filter(n.reached[:0], n.reached).All() {
			n.emit(s)
		}
	}
	if len(n.emissions) > 0 || old.branchCount() > 0 {
		n.branch(old, t.input)
	}
}

func (n *nodes) emit(s models.State) {
	for _, step := range n.model.From(s) {
		if n.model.Kind(step.Label) != models.Output || !n.model.Matters.Has(step.To) {
			continue
		}
		if n.observable != nil && !n.observable[step.Label] {
			step.Label = unobservable
		}
		n.emissions = append(n.emissions, emission{step.Label, step.To})
	}
}

// branch merges the old node's branches with the new emissions.
func (n *nodes) branch(old record, input models.Label) {
	slices.SortFunc(n.emissions, func(a, b emission) int { return cmp.Compare(a.label, b.label) })
	emissions := n.emissions
	for i := 0; i < old.branchCount() || len(emissions) > 0; {
		var next subtask
		if len(emissions) > 0 {
			next.label = emissions[0].label
		}
		if i < old.branchCount() {
			if l, child := old.branch(i); len(emissions) == 0 || l <= next.label {
				next.label, next.old, next.input = l, child, input
				i++
			}
		}
		for ; len(emissions) > 0 && emissions[0].label == next.label; emissions = emissions[1:] {
			n.gatherer.Add(emissions[0].to)
		}
		if n.reached = n.gatherer.Drain(n.reached[:0]); len(n.reached) > 0 {
			next.seeds, _ = n.seeds.Intern(n.reached)
		}
		next.lumped = next.label == unobservable
		n.subtasks = append(n.subtasks, next)
	}
}
