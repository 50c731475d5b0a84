package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/internal/atomicfile"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

// registerReaderFlags adds the flags that apply to every model operand.
func registerReaderFlags(root *cobra.Command, options *format.Options) {
	flags := root.PersistentFlags()
	pattern := func(target **regexp.Regexp) func(string) error {
		return func(text string) (err error) {
			*target, err = regexp.Compile(text)
			return err
		}
	}
	flags.StringArrayVar(&options.Initial, "initial", nil, "start from this `state`, whatever the file marks; repeat for several")
	flags.Func("inputs-match", "unmarked labels that match this `regexp` are inputs", pattern(&options.InputsMatch))
	flags.Func("outputs-match", "unmarked labels that match this `regexp` are outputs", pattern(&options.OutputsMatch))
	flags.Func("silent", "these `outputs` of a Mealy machine, such as TIMEOUT,Empty, stand for no output", func(text string) error {
		options.Silent = append(options.Silent, splitOutsideBrackets(text)...)
		return nil
	})
}

// splitOutsideBrackets splits a list at its commas, but keeps RST(ZERO,ZERO,0) whole.
func splitOutsideBrackets(list string) []string {
	depth := 0
	var items []string
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		if depth > 0 {
			items[len(items)-1] += "," + item
		} else {
			items = append(items, item)
		}
		depth += strings.Count(item, "(") + strings.Count(item, "[") - strings.Count(item, ")") - strings.Count(item, "]")
	}
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}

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
	file, err := format.Read(in, options)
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
	suite, err := format.ReadSuite(in, name)
	if err == nil && len(kinds) > 0 && !slices.Contains(kinds, suite.Kind) {
		return nil, fmt.Errorf("%s: this suite is of kind %s, and %s needs one of kind %s", name, suite.Kind, s.command, kinds[0])
	}
	return suite, err
}

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// saveQueueSuite writes a suite of kind queue.
func (s *session) saveQueueSuite(path string, suite *models.QueueSuite) error {
	if hasExtension(path, ".txt") {
		return fmt.Errorf("%s: the tests of %s adapt to what they observe, so they cannot be lists of inputs: write a .json file", path, s.command)
	}
	return atomicfile.Write(path, func(w io.Writer) error { return format.WriteQueueSuite(w, suite) })
}

// saveSequences streams a suite of kind sequence; to a .txt file, its inputs only.
// If a limit or an interrupt comes while it writes, the tests may have been cut
// short, so it writes nothing and returns the cause.
func (s *session) saveSequences(path string, info format.SuiteInfo, tests iter.Seq[models.SequenceTest]) error {
	ctx, inputsOnly, waits := s.ctx, hasExtension(path, ".txt"), false
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx) // the caller is saving what was settled
	}
	watched := func(yield func(models.SequenceTest) bool) {
		for test := range tests {
			waits = waits || inputsOnly && slices.ContainsFunc(test.Steps, func(step models.Step) bool { return !step.Wait.IsZero() })
			if ctx.Err() != nil || !yield(test) {
				return
			}
		}
	}
	err := atomicfile.Write(path, func(w io.Writer) error {
		if inputsOnly {
			return cmp.Or(format.WriteInputs(w, watched), context.Cause(ctx))
		}
		return cmp.Or(format.WriteSequenceSuite(w, info, watched), context.Cause(ctx))
	})
	if err == nil && waits {
		s.warn("%s has the inputs only, without the waits between them: write a .json file to keep those", path)
	}
	return err
}

// saveText writes a model's file, and names the file if the model does not fit its format.
func saveText(path string, write func(io.Writer) error) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		if err := write(w); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	})
}

// saveLTS writes Aldebaran's format to an .aut file, with a warning for each loss, and otherwise DOT.
func (s *session) saveLTS(path string, m *models.LTS) error {
	if !hasExtension(path, ".aut") {
		return saveText(path, func(w io.Writer) error { return format.WriteDOT(w, m) })
	}
	if err := saveText(path, func(w io.Writer) error { return format.WriteAut(w, m) }); err != nil {
		return err
	}
	for _, loss := range format.AutLosses(m) {
		s.warn("%s: %s", path, loss)
	}
	return nil
}

// saveMachine writes DOT, or to an .aut file the machine read as a transition system.
func (s *session) saveMachine(path string, m *models.Machine) error {
	if hasExtension(path, ".aut") {
		return s.saveAsSystem(path, m)
	}
	return saveText(path, func(w io.Writer) error { return format.WriteMachineDOT(w, m) })
}

func (s *session) saveAsSystem(path string, m *models.Machine) error {
	system, err := m.IOTS(s.flags.reader.Silent...)
	if err != nil {
		return fmt.Errorf("%s: %w: write the machine itself, as DOT", path, err)
	}
	if err := s.saveLTS(path, system); err != nil {
		return err
	}
	s.warn("%s: the Mealy machine is now a transition system, with each input/output written as ?input and then !output", path)
	if slices.ContainsFunc(m.Rules(), func(r models.Rule) bool { return r.ID != "" || r.Interop }) {
		s.warn("%s: the id and interop marks of transitions are lost", path)
	}
	return nil
}
