package suite

import (
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/models"
)

func (r *Result) guarantee(n *models.Network, options Options) string {
	machine := "machine"
	if len(n.Machines()) > 1 {
		machine = "composed machine"
	}
	var text string
	if options.Method == Tour {
		text = fmt.Sprintf("Takes every reachable transition of the %s, and so detects every wrong output and every slower or faster transition, if targets and guards are right.", machine)
	} else {
		text = fmt.Sprintf("Detects every deterministic implementation with at most %d states (%d of the minimised %s and %d extra)%s that %s.",
			r.MinimalStates+options.ExtraStates, r.MinimalStates, machine, options.ExtraStates, r.subject.guards(n), r.subject.fault())
	}
	if r.Time == models.TickTime && slices.ContainsFunc(n.Machines(), (*models.Machine).Timed) {
		text += " Waits are whole ticks: a fault that needs a fraction may be missed."
	}
	if options.Component != "" && len(n.Machines()) > 1 {
		text += fmt.Sprintf(" Reduced for %s: this holds if all other components are correct, and %[1]s keeps to its own messages.", models.Quote(options.Component))
	}
	return text
}

// guards says which guards an implementation may have.
func (u *subject) guards(n *models.Network) string {
	switch {
	case u.guarded:
		return fmt.Sprintf(" and no guard bound above %d", u.bound)
	case n.Timed():
		return " and no guards"
	}
	return ""
}

func (u *subject) fault() string {
	if u.partial {
		return "answers some defined sequence differently; undefined steps are never tried"
	}
	return "is not equivalent to the specification"
}
