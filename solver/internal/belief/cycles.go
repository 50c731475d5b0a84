package belief

import (
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
	"github.com/keyhole/keyhole/models/queue"
)

// drafting builds nodes that may lie on cycles, which cannot be numbered children
// first. It drafts them all, and then settles one component at a time. In a
// draft's record, the child -1-i stands for draft i.
type drafting struct {
	*nodes
	tasks   []task
	drafts  []record
	settled []node // negative until the draft has a node
}

func draftOf(i int) node { return node(-1 - i) }

func (n *nodes) buildCyclic(root task) node {
	if id, known := n.built[root]; known {
		return id
	}
	d := &drafting{nodes: n}
	d.enlist(root)
	for i := 0; i < len(d.tasks); i++ {
		n.expand(d.tasks[i])
		for _, sub := range n.subtasks {
			n.records = n.records.withBranch(sub.label, d.enlist(sub.task))
		}
		d.drafts = append(d.drafts, slices.Clone(n.records))
		n.records, n.subtasks = n.records[:0], n.subtasks[:0]
	}
	components := graph.Directed{Size: len(d.drafts), Successors: func(i models.State, visit func(models.State)) {
		for b := range d.drafts[i].branchCount() {
			if _, child := d.drafts[i].branch(b); child < 0 {
				visit(models.State(-1 - child))
			}
		}
	}}.Components()
	for c, members := range slices.Backward(components.Members) {
		d.resolve(members)
		if components.Cyclic[c] {
			d.settleCycle(members)
		} else {
			d.settled[members[0]] = n.intern(d.drafts[members[0]])
		}
	}
	for i, t := range d.tasks {
		n.built[t] = d.settled[i]
	}
	return d.settled[0]
}

func (d *drafting) enlist(t task) node {
	id, known := d.built[t]
	if !known {
		id = draftOf(len(d.tasks))
		d.built[t], d.tasks, d.settled = id, append(d.tasks, t), append(d.settled, id)
	}
	return id
}

// resolve puts nodes in place of the drafts that have them, and drops empty branches.
func (d *drafting) resolve(members []models.State) {
	for _, i := range members {
		draft := d.drafts[i]
		resolved := draft[:1+draft[0]]
		for b := range draft.branchCount() {
			l, child := draft.branch(b)
			if child < 0 {
				child = d.settled[-1-child]
			}
			if child != none {
				resolved = resolved.withBranch(l, child)
			}
		}
		d.drafts[i] = resolved
	}
}

func (d *drafting) recordOf(id node) record {
	if id < 0 {
		return d.drafts[-1-id]
	}
	return d.record(id)
}

// settleCycle gives each draft of a component an equal node, old or new.
func (d *drafting) settleCycle(members []models.State) {
	empty := !slices.ContainsFunc(members, d.holdsRun)
	first := node(d.table.Count())
	var fresh []models.State
	var fingerprints []uint64
	for _, i := range members {
		if d.settled[i] = none; empty {
			continue
		}
		draft := draftOf(int(i))
		fingerprint := d.fingerprint(draft)
		candidates := d.onCycles[fingerprint]
		switch at := slices.IndexFunc(candidates, func(other node) bool { return d.equal(draft, other, map[[2]node]bool{}) }); {
		case at < 0:
			d.settled[i] = first + node(len(fresh))
			fresh, fingerprints = append(fresh, i), append(fingerprints, fingerprint)
			d.onCycles[fingerprint] = append(candidates, draft)
		case candidates[at] < 0:
			d.settled[i] = d.settled[-1-candidates[at]]
		default:
			d.settled[i] = candidates[at]
		}
	}
	d.resolve(fresh)
	lacks := make([]uint64, d.model.width)
	for k, i := range fresh {
		candidates := d.onCycles[fingerprints[k]]
		candidates[slices.Index(candidates, draftOf(int(i)))] = d.intern(d.drafts[i])
		union(lacks, d.lacks(d.settled[i]))
	}
	for _, i := range fresh {
		copy(d.lacks(d.settled[i]), lacks)
		d.facts[d.settled[i]].depth = queue.Unbounded
	}
}

// holdsRun reports whether a resolved draft has a state, or a child outside its component.
func (d *drafting) holdsRun(i models.State) bool {
	draft := d.drafts[i]
	for b := range draft.branchCount() {
		if _, child := draft.branch(b); child > 0 {
			return true
		}
	}
	return len(draft.states()) > 0
}

// fingerprint hashes the top of a node's unfolding, which equal nodes share.
func (d *drafting) fingerprint(root node) uint64 {
	const unfolded, prime = 32, 0x100000001b3
	hash, frontier := uint64(1), []node{root}
	for i := 0; i < min(len(frontier), unfolded); i++ {
		r := d.recordOf(frontier[i])
		for _, c := range r[:1+r[0]] {
			hash = (hash ^ hash>>32 ^ uint64(c)) * prime
		}
		for b := range r.branchCount() {
			l, child := r.branch(b)
			hash, frontier = (hash^uint64(l))*prime, append(frontier, child)
		}
	}
	return hash
}

func (d *drafting) equal(a, b node, assumed map[[2]node]bool) bool {
	if a == b || a >= 0 && b >= 0 || assumed[[2]node{a, b}] {
		return a == b || a < 0 || b < 0
	}
	assumed[[2]node{a, b}] = true
	left, right := d.recordOf(a), d.recordOf(b)
	if len(left) != len(right) || !slices.Equal(left.states(), right.states()) {
		return false
	}
	for i := range left.branchCount() {
		l, child := left.branch(i)
		if other, twin := right.branch(i); l != other || !d.equal(child, twin, assumed) {
			return false
		}
	}
	return true
}
