// Package acceptance finds the sets of actions that the states of a transition
// system accept. A state refuses exactly the sets that miss its acceptance.
package acceptance

import (
	"cmp"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
	"github.com/keyhole/keyhole/solver/internal/subsets"
)

// ID numbers an acceptance in a [Table].
type ID = subsets.ID

// Transient stands in for the acceptance of a state that internal steps can leave
// for good. What it refuses, the states at the end of those steps refuse too.
const Transient ID = -1

// Table numbers sets of labels. The zero value is ready to use.
type Table struct{ subsets.Table[models.Label] }

// Add numbers a set whose labels may repeat, in any order. It overwrites them.
func (t *Table) Add(labels []models.Label) ID {
	slices.Sort(labels)
	id, _ := t.Intern(slices.Compact(labels))
	return id
}

// Of gives each state of m its acceptance: what it can do next, after internal
// steps too. The labels are those of alphabet; actions that it lacks are left out.
func (t *Table) Of(m, alphabet *models.LTS) []ID {
	labels := Labels(m, alphabet)
	ids := make([]ID, m.StateCount())
	var buffer []models.Label
	// The states of a cycle of internal steps all accept the same.
	settle := func(members []models.State, inside func(models.State) bool) {
		transient := false
		buffer = buffer[:0]
		for _, s := range members {
			for _, step := range m.From(s) {
				if l := labels[step.Label]; l != Absent {
					buffer = append(buffer, l)
				} else if m.Kind(step.Label) == models.Internal && !inside(step.To) {
					transient = true
				}
			}
		}
		id := Transient
		if !transient {
			id = t.Add(buffer)
		}
		for _, s := range members {
			ids[s] = id
		}
	}
	components := graph.Of(m, models.Internal).Components()
	for c, members := range components.Members {
		settle(members, func(s models.State) bool { return int(components.Of[s]) == c })
	}
	return ids
}

// Absent is the label of an action that an alphabet lacks.
const Absent models.Label = -1

// Labels translates each label of m into the visible alphabet of another system.
func Labels(m, alphabet *models.LTS) []models.Label {
	labels := make([]models.Label, len(m.Actions()))
	for i, a := range m.Actions() {
		l, known := alphabet.Label(a)
		if !known || a == models.Tau {
			l = Absent
		}
		labels[i] = l
	}
	return labels
}

// Minimal keeps, in place and smallest first, the acceptances that hold no other.
func (t *Table) Minimal(ids []ID) []ID {
	ids = slices.DeleteFunc(ids, func(id ID) bool { return id == Transient })
	slices.SortFunc(ids, func(a, b ID) int { return cmp.Or(len(t.Members(a))-len(t.Members(b)), int(a-b)) })
	kept, smaller := ids[:0], 0 // only a strictly smaller set can lie within another
	for _, id := range slices.Compact(ids) {
		for smaller < len(kept) && len(t.Members(kept[smaller])) < len(t.Members(id)) {
			smaller++
		}
		if !slices.ContainsFunc(kept[:smaller], func(known ID) bool { return t.Within(known, id) }) {
			kept = append(kept, id)
		}
	}
	return kept
}
