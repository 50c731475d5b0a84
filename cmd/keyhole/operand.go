package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/keyhole/keyhole/harness"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/models/graph"
)

// operand is a model's place on the command line: [NAME=]FILE[#MACHINE].
type operand struct{ name, path, machine string }

// parseOperand lets a file that exists keep any = or # in its name.
func parseOperand(text string) operand {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	locate := func(text string) operand {
		if at := strings.LastIndex(text, "#"); at > 0 && !exists(text) {
			return operand{path: text[:at], machine: text[at+1:]}
		}
		return operand{path: text}
	}
	o := locate(text)
	if name, rest, ok := strings.Cut(text, "="); ok && name != "" && !strings.ContainsAny(name, `/\`) && !exists(o.path) {
		o = locate(rest)
		o.name = name
	}
	return o
}

// stdinTaken is locked for good by the first operand that reads standard input.
var stdinTaken sync.Mutex

// openInput opens a file, or standard input for "-", and says what messages should call it.
func openInput(path string) (file *os.File, name string, err error) {
	if path == "-" {
		if !stdinTaken.TryLock() {
			return nil, "", errors.New("only one operand can be read from standard input")
		}
		return os.Stdin, "stdin", nil
	}
	file, err = os.Open(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("%s: %w", path, failure.Err)
	}
	return file, path, err
}

// loadFile reads the models of an operand, and passes on the reader's warnings.
func (s *session) loadFile(text string) (*format.File, error) {
	o := parseOperand(text)
	in, path, err := openInput(o.path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	options := s.flags.reader
	options.Path, options.Name, options.Select = path, o.name, o.machine
	file, err := unlessStopped(s.ctx, func() (*format.File, error) { return format.Read(in, options) })
	if err != nil {
		return nil, err
	}
	for _, warning := range file.Warnings {
		s.warn("%s", warning)
	}
	return file, nil
}

func load[M any](s *session, operand string, view func(*format.File) (*M, error)) (*M, error) {
	file, err := s.loadFile(operand)
	if err != nil {
		return nil, err
	}
	return view(file)
}

// loadIOTS reads a transition system whose visible actions all have a direction, or a Mealy machine as one.
func (s *session) loadIOTS(operand string) (*models.LTS, error) {
	return load(s, operand, (*format.File).IOTS)
}

// loadLTS reads any transition system, or a Mealy machine as one.
func (s *session) loadLTS(operand string) (*models.LTS, error) {
	return load(s, operand, (*format.File).LTS)
}

// loadMachine reads a Mealy or timed machine, which may be nondeterministic.
func (s *session) loadMachine(operand string) (*models.Machine, error) {
	return load(s, operand, (*format.File).Machine)
}

// loadSuite reads a suite file, which must be of one of the kinds if any is given.
func (s *session) loadSuite(path string, kinds ...models.SuiteKind) (*format.Suite, error) {
	in, name, err := openInput(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	suite, err := unlessStopped(s.ctx, func() (*format.Suite, error) { return format.ReadSuite(in, name) })
	if err == nil && len(kinds) > 0 && !slices.Contains(kinds, suite.Kind) {
		return nil, fmt.Errorf("%s: this suite is of kind %s, and %s needs one of kind %s", name, suite.Kind, s.command, kinds[0])
	}
	return suite, err
}

// loadMap gives nil for no path.
func loadMap(path string) (*harness.Map, error) {
	if path == "" {
		return nil, nil
	}
	in, name, err := openInput(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return harness.ReadMap(in, name)
}

// loadQueued reads a specification, and warns of what the theory of queues leaves out.
func (s *session) loadQueued(operand string) (*models.LTS, error) {
	spec, err := s.loadIOTS(operand)
	if err != nil {
		return nil, err
	}
	if deadlocks := graph.Deadlocks(spec); len(deadlocks) > 0 {
		s.warn("state %s is a deadlock: inputs sent there stay in the queue", models.Quote(spec.StateName(deadlocks[0])))
	}
	if cycle := graph.Cycle(spec, models.Output, models.Internal); len(cycle.Word()) > 0 {
		s.warn("state %s is on a cycle of outputs: it can fill any queue, and traces keep to --max-outputs in a row", models.Quote(cycle[0].From))
	} else if cycle != nil {
		s.warn("state %s is on a cycle of internal steps: the system may never come to rest", models.Quote(cycle[0].From))
	}
	return spec, nil
}
