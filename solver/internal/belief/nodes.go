package belief

import (
	"math"
	"math/bits"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

type node int32

// none is the node with no run.
const none node = 0

// unobservable is the branch for all the outputs that the tester never sees.
const unobservable models.Label = math.MaxInt32

// record is a node as the table stores it: the length of its set of states, the
// set, and then its branches in the order of their labels, each packed like a chunk.
type record []Chunk

func (r record) states() Set      { return Set(r[1 : 1+r[0]]) }
func (r record) branchCount() int { return len(r) - 1 - int(r[0]) }

func (r record) branch(i int) (models.Label, node) {
	packed := r[1+int(r[0])+i]
	return models.Label(packed.place()), node(packed.bits())
}

func (r record) withBranch(l models.Label, child node) record {
	return append(r, chunk(int32(l), uint32(child)))
}

type fact struct {
	signature uint64
	weight    int32
	depth     queue.Capacity // the longest pending word
}

type nodes struct {
	model      *Model
	observable []bool
	table      subsets.Table[Chunk]
	facts      []fact
	unsafe     []uint64 // the inputs that some run of each node lacks, children included
	builder
	onCycles map[uint64][]node // by fingerprint
	assumed  map[[2]node]bool  // pairs met by the current inclusion test
}

func newNodes(m *Model, observable []bool) *nodes {
	n := &nodes{model: m, observable: observable, onCycles: map[uint64][]node{}, assumed: map[[2]node]bool{}}
	n.builder = builder{gatherer: NewGatherer(m.LTS), built: map[task]node{}}
	n.seeds.Intern(nil)
	n.intern(record{0})
	return n
}

func (n *nodes) record(id node) record { return n.table.Members(subsets.ID(id)) }

func (n *nodes) lacks(id node) []uint64 { return n.unsafe[int(id)*n.model.width:][:n.model.width] }

func (n *nodes) child(id node, output models.Label) node {
	r := n.record(id)
	low, high := 0, r.branchCount()
	for low < high {
		middle := (low + high) / 2
		switch l, child := r.branch(middle); {
		case l == output:
			return child
		case l < output:
			low = middle + 1
		default:
			high = middle
		}
	}
	return none
}

// intern numbers a record. A child that is numbered later lies on a cycle with
// it, and the caller then completes the facts.
func (n *nodes) intern(r record) node {
	number, fresh := n.table.Intern(r)
	id := node(number)
	if !fresh {
		return id
	}
	var f fact
	for range n.model.width {
		n.unsafe = append(n.unsafe, 0)
	}
	lacks := n.lacks(id)
	for _, c := range r.states() {
		f.weight += int32(bits.OnesCount32(c.bits()))
		f.signature |= bits.RotateLeft64(uint64(c.bits()), 32*int(c.place())+int(c.place()>>1))
	}
	n.filtered = n.model.partial.Filter(n.filtered[:0], r.states())
	for s := range n.filtered.All() {
		union(lacks, n.model.lacking(s))
	}
	for i := range r.branchCount() {
		l, child := r.branch(i)
		f.signature |= 1 << (^l & 63)
		if child >= id {
			f.depth = queue.Unbounded
			continue
		}
		union(lacks, n.lacks(child))
		f.weight = min(f.weight+n.facts[child].weight+1, math.MaxInt32/4)
		f.depth = max(f.depth, min(n.facts[child].depth, queue.Unbounded-1)+1)
	}
	n.facts = append(n.facts, f)
	return id
}

func union(into, from []uint64) {
	for i, word := range from {
		into[i] |= word
	}
}

func (n *nodes) within(small, large node) bool {
	if len(n.assumed) > 0 {
		n.assumed = map[[2]node]bool{}
	}
	return n.included(small, large)
}

// shallow is the depth up to which walking a node's tree is cheaper than remembering pairs.
const shallow = 3

func (n *nodes) included(small, large node) bool {
	if small == large {
		return true
	}
	if a, b := &n.facts[small], &n.facts[large]; a.signature&^b.signature != 0 || a.depth > b.depth {
		return false
	}
	r := n.record(small)
	if !r.states().Within(n.record(large).states()) {
		return false
	}
	if n.facts[small].depth > shallow {
		if n.assumed[[2]node{small, large}] {
			return true
		}
		n.assumed[[2]node{small, large}] = true
	}
	for i := range r.branchCount() {
		if l, child := r.branch(i); !n.included(child, n.child(large, l)) {
			return false
		}
	}
	return true
}
