package format

import "github.com/keyhole/keyhole/models"

// Kind is what a file says that a model is.
type Kind string

// The kinds of model.
const (
	IOTS  Kind = "iots"  // a transition system whose visible actions are inputs and outputs
	LTS   Kind = "lts"   // a transition system with unmarked actions
	Mealy Kind = "mealy" // a machine that answers each input with an output
	Timed Kind = "timed" // a Mealy machine with guards or delays
)

// Describe names the kind in words.
func (k Kind) Describe() string {
	switch k {
	case IOTS:
		return "input/output transition system"
	case Mealy:
		return "Mealy machine"
	case Timed:
		return "timed machine"
	default:
		return "labelled transition system"
	}
}

// Model is one machine of a file.
type Model struct {
	Name  string
	Kind  Kind
	Notes []string // how the file's own figures relate to the model's

	source     source
	silent     []string
	system     *models.LTS
	machine    *models.Machine
	undirected error // names the first unmarked action
	ambiguous  error // names two initial states, or two transitions that overlap
}

// LTS returns a transition system. A Mealy machine is read as one; see [models.Machine.IOTS].
func (m *Model) LTS() (*models.LTS, error) {
	switch m.Kind {
	case Timed:
		return nil, m.source.errorf(0, "this is a timed machine, and a transition system or an untimed Mealy machine is needed")
	case Mealy:
		return m.machine.IOTS(m.silent...)
	default:
		return m.system, nil
	}
}

// IOTS is like [Model.LTS], but every visible action must be an input or an output.
func (m *Model) IOTS() (*models.LTS, error) {
	if m.undirected != nil {
		return nil, m.undirected
	}
	return m.LTS()
}

// Machine returns a Mealy or timed machine.
func (m *Model) Machine() (*models.Machine, error) {
	if m.machine == nil {
		return nil, m.source.errorf(0, "this is a transition system, and a Mealy or timed machine is needed, with labels such as \"input/output\"")
	}
	return m.machine, nil
}

// DeterministicMachine is like [Model.Machine], but refuses a nondeterministic
// machine, and names the lines of two transitions that can apply at once.
func (m *Model) DeterministicMachine() (*models.Machine, error) {
	if m.ambiguous != nil {
		return nil, m.ambiguous
	}
	return m.Machine()
}
