package conform

import (
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
	"github.com/keyhole/keyhole/solver/internal/delayed"
)

// Each relation through queues comes down to one question: is every word of an
// automaton "shown" in Tr of an automaton "allowed"? What a specification allows is
// closed under delay, so the implementation's outputs need no delay (Hierons'
// Proposition 4.2). Quiescence is a transition on delta, which nothing overtakes.

func (r Relation) seesQuiescence() bool {
	return r == AsyncQuiescent || r == QueueQuiescent || r == QueueSuspension
}

func (r Relation) async() bool { return r == Async || r == AsyncPartial || r == AsyncQuiescent }

// shownBy has the words of the implementation that could be a shortest counterexample.
func shownBy(impl *models.LTS, relation Relation, alphabet delayed.Alphabet) (*models.LTS, error) {
	d := alphabet.Copy(impl)
	if !relation.seesQuiescence() {
		// An unread input could only be followed by inputs, which are always allowed.
		return d.Finish()
	}
	sink, end := d.Sink(models.Input), d.Sink()
	quiet := func(s models.State) {
		if relation == QueueSuspension {
			d.Add(s, delayed.Delta, s)
		} else {
			d.Add(s, delayed.Delta, end)
		}
	}
	quiet(sink)
	for s := range models.State(impl.StateCount()) {
		stable := delayed.Stable(impl, s)
		if stable {
			quiet(s)
		}
		// In a queue, a missing input blocks for good only a state that has nothing else to do.
		if stable || relation == AsyncQuiescent {
			d.Complete(s, s, sink)
		}
	}
	return d.Finish()
}

// allowedBy has the words of the specification, completed as the relation says.
func allowedBy(spec *models.LTS, relation Relation, alphabet delayed.Alphabet) (*models.LTS, error) {
	d := alphabet.Copy(spec)
	silent := d.Sink(models.Input, models.Quiet)
	unread, trap := silent, silent
	if !relation.async() {
		unread, trap = d.Sink(models.Input), d.Sink(models.Input, models.Output, models.Quiet)
	}
	for s := range models.State(spec.StateCount()) {
		stable := delayed.Stable(spec, s)
		if stable && relation.seesQuiescence() {
			d.Add(s, delayed.Delta, s)
		}
		switch {
		case spec.Offers(s, models.Input):
			d.Complete(s, s, trap)
		case stable:
			d.Complete(s, s, silent)
		default:
			d.Complete(s, s, unread)
		}
	}
	switch relation {
	case AsyncQuiescent: // only a word that ends in delta is judged
		d.MarkInitial(d.Sink(models.Input, models.Output))
	case QueueQuiescent: // an exception trace may be followed by delta
		addUnseen(d, spec, alphabet, silent)
	case QueueSuspension: // an exception trace may be followed by anything
		addUnseen(d, spec, alphabet, trap)
	}
	return d.Finish()
}

// addUnseen adds the runs that make a word an exception trace by outputs that are
// not observed. They go on in a copy of the specification whose outputs are internal,
// and from there an unspecified input leads to excused.
func addUnseen(d *delayed.Draft, spec *models.LTS, alphabet delayed.Alphabet, excused models.State) {
	partial := widened(spec, alphabet).PartiallySpecified()
	leadsThere := graph.Of(spec).Reverse().Reachable(partial)
	unseen := make([]models.State, spec.StateCount())
	for s, leads := range leadsThere {
		if leads {
			unseen[s] = d.NewState("")
		}
	}
	for _, s := range partial {
		d.Complete(unseen[s], s, excused)
	}
	for _, t := range spec.Transitions() {
		if !leadsThere[t.To] {
			continue
		}
		switch spec.Kind(t.Label) {
		case models.Input:
			d.Add(unseen[t.From], d.Labels[t.Label], unseen[t.To])
		case models.Output:
			d.Add(t.From, delayed.Tau, unseen[t.To])
			fallthrough
		default:
			d.Add(unseen[t.From], delayed.Tau, unseen[t.To])
		}
	}
}

// widened is m with the inputs and outputs of the alphabet added to its own.
func widened(m *models.LTS, alphabet delayed.Alphabet) *models.LTS {
	b := m.Edit()
	for _, a := range alphabet[delayed.Delta+1:] {
		b.Label(a)
	}
	return b.Build()
}
