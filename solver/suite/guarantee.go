package suite

import (
	"fmt"
	"slices"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
)

func (r *Result) guarantee(n *models.Network, options Options) string {
	machine := "machine"
	if len(n.Machines()) > 1 {
		machine = "composed machine"
	}
	var text string
	switch {
	case options.Method == Tour:
		text = fmt.Sprintf("Takes every reachable transition of the %s. Detects every wrong output, and every slower or faster transition, if targets and guards are right.", machine)
	case r.Shortfall != nil:
		text = fmt.Sprintf("Not complete: the %s is partial, and some of its states cannot be told apart. "+
			"Tries every defined sequence of length up to %d from each state. Detects every wrong output on them, "+
			"and every implementation in which two of them end in one state although their states can be told apart.", machine, options.ExtraStates+1)
	default:
		fault := "is not equivalent to the " + machine
		if r.subject.partial {
			fault = "differs from the partial " + machine + " on a defined sequence"
		}
		states := phrase.Count(r.MinimalStates+options.ExtraStates, "state")
		text = fmt.Sprintf("Detects every deterministic implementation that %s and has at most %s (%d after minimisation, plus %d)%s.",
			fault, states, r.MinimalStates, options.ExtraStates, r.subject.guards(n))
	}
	if options.Method != Tour && r.subject.partial {
		text += " Undefined steps are never tried."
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
		return fmt.Sprintf(", with no guard bound above %d", u.bound)
	case n.Timed():
		return ", with no guards"
	}
	return ""
}
