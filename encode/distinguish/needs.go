package distinguish

import "github.com/keyhole/keyhole/encode/cnf"

// needs says that each step but the last changes the state of a component that a later
// step visits. Without guards any other step could be left out of the sequence.
type needs struct {
	f       *cnf.Formula
	awaited []cnf.Lit // by component: a step that is still to come must visit it
}

// add takes a step that is not the last.
func (n *needs) add(visited, moved []cnf.Lit) {
	awaited, useful := n.f.FreshNumber(len(moved)), make([]cnf.Lit, len(moved))
	for c := range moved {
		useful[c] = n.f.And(moved[c], awaited[c])
		if n.awaited != nil {
			n.f.Implies(n.awaited[c], visited[c], awaited[c])
		}
	}
	n.f.Add(useful...)
	n.awaited = awaited
}

// metBy is true if a last step with these visits leaves no component awaited.
func (n *needs) metBy(visited []cnf.Lit) cnf.Lit {
	met := make([]cnf.Lit, len(n.awaited))
	for c := range met {
		met[c] = n.f.Or(n.awaited[c].Not(), visited[c])
	}
	return n.f.And(met...)
}
