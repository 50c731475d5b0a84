package conform

import "slices"

// Relation says what it takes for an implementation to conform to a specification.
type Relation string

// Huo and Petrenko's Definition 4: both models stand between two FIFO queues, and
// what the specification leaves unspecified is not judged.
const (
	QueueTrace      Relation = "queue-trace"
	QueueQuiescent  Relation = "queue-quiescent"
	QueueSuspension Relation = "queue-suspension"
)

// Hierons' inclusions of Tr, Tr^p and Tr_delta: any output may be delayed, and a
// missing input leads to a silent sink.
const (
	Async          Relation = "async"
	AsyncPartial   Relation = "async-partial"
	AsyncQuiescent Relation = "async-quiescent"
)

// Ioco is Tretmans' relation, the synchronous baseline.
const Ioco Relation = "ioco"

// The relations of Drira, Azema, Soulas and Chemali, on traces and refusals.
const (
	Trace       Relation = "trace"
	Conf        Relation = "conf"
	Red         Relation = "red"
	Ext         Relation = "ext"
	Te          Relation = "te"
	Improvement Relation = "improvement"
	Degradation Relation = "degradation"
	Distortion  Relation = "distortion"
)

// Relations lists every relation.
func Relations() []Relation {
	return []Relation{
		QueueTrace, QueueQuiescent, QueueSuspension, Async, AsyncPartial, AsyncQuiescent, Ioco,
		Trace, Conf, Red, Ext, Te, Improvement, Degradation, Distortion,
	}
}

// Delayed reports whether the relation observes through queues. Such a relation
// is undecidable, and has both engines.
func (r Relation) Delayed() bool {
	return slices.Contains([]Relation{QueueTrace, QueueQuiescent, QueueSuspension, Async, AsyncPartial, AsyncQuiescent}, r)
}

// Directed reports whether the relation needs every action to be an input or an output.
func (r Relation) Directed() bool { return r.Delayed() || r == Ioco }
