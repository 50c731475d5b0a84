package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keyhole/keyhole/internal/atomicfile"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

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

func saveBytes(path string, content []byte) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}
