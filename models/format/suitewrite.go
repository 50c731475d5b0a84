package format

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"slices"

	"github.com/keyhole/keyhole/models"
)

// suiteFormat is the version of the suite files that this release writes.
const suiteFormat = 1

// SuiteInfo says what a sequence suite is good for. Each field may be empty.
type SuiteInfo struct {
	Guarantee string            `json:"guarantee,omitempty"` // the faults that it detects, in words
	Time      models.TimeDomain `json:"time,omitempty"`
}

// suiteHead holds the keys of a suite file other than its tests.
type suiteHead struct {
	Format int              `json:"format"`
	Kind   models.SuiteKind `json:"kind"`
	SuiteInfo
	MaxOutputs int `json:"max_outputs,omitempty"`
}

// compact encodes a value on one line, leaving <, > and & as they are.
func compact[T any](value T) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}

// writeSuite writes one test a line.
func writeSuite[T any](w io.Writer, head suiteHead, tests iter.Seq[T], encode func([]byte, T) ([]byte, error)) error {
	out := bufio.NewWriter(w)
	line, err := compact(head)
	if err != nil {
		return err
	}
	put(out, string(line[:len(line)-1]), `,"tests":[`)
	separator := "\n"
	for test := range tests {
		if line, err = encode(append(line[:0], separator...), test); err != nil {
			return err
		}
		if _, err = out.Write(line); err != nil {
			return err
		}
		separator = ",\n"
	}
	put(out, "\n]}\n")
	return out.Flush()
}

// WriteQueueSuite writes a suite of kind queue as JSON.
func WriteQueueSuite(w io.Writer, suite *models.QueueSuite) error {
	head := suiteHead{Format: suiteFormat, Kind: models.QueueKind, MaxOutputs: suite.MaxOutputs}
	return writeSuite(w, head, slices.Values(suite.Tests), func(line []byte, test models.QueueTest) ([]byte, error) {
		// A list with nothing in it is [], not null.
		test.Traces = append([]models.Word{}, test.Traces...)
		for i, trace := range test.Traces {
			if trace == nil {
				test.Traces[i] = models.Word{}
			}
		}
		encoded, err := compact(test)
		return append(line, encoded...), err
	})
}

// WriteSequenceSuite streams a suite of kind sequence as JSON. It keeps no
// test, so the iterator may reuse its slices.
func WriteSequenceSuite(w io.Writer, info SuiteInfo, tests iter.Seq[models.SequenceTest]) error {
	known := stepCache{}
	head := suiteHead{Format: suiteFormat, Kind: models.SequenceKind, SuiteInfo: info}
	return writeSuite(w, head, tests, func(line []byte, test models.SequenceTest) ([]byte, error) {
		line = append(line, `{"steps":[`...)
		for i := range test.Steps {
			if i > 0 {
				line = append(line, ',')
			}
			encoded, err := known.encode(&test.Steps[i])
			if err != nil {
				return nil, err
			}
			line = append(line, encoded...)
		}
		return append(line, "]}"...), nil
	})
}

// stepCache remembers encoded steps, since a large suite repeats a few of them millions of times.
type stepCache map[[2]string]cachedStep

type cachedStep struct {
	step    models.Step
	encoded []byte
}

func (c stepCache) encode(step *models.Step) ([]byte, error) {
	key := [2]string{step.Input, step.Output}
	if known, ok := c[key]; ok && sameDetails(&known.step, step) {
		return known.encoded, nil
	}
	encoded, err := compact(step)
	kept := *step
	kept.Messages, kept.Receivers = slices.Clone(step.Messages), slices.Clone(step.Receivers)
	c[key] = cachedStep{kept, encoded}
	return encoded, err
}

// sameDetails compares all but the input and the output. Waits count as the same only if they share their value.
func sameDetails(a, b *models.Step) bool {
	return a.Wait == b.Wait && a.Delay == b.Delay && a.Side == b.Side && a.ID == b.ID && a.Outcome == b.Outcome &&
		slices.Equal(a.Messages, b.Messages) && slices.Equal(a.Receivers, b.Receivers)
}

// WriteInputs streams one test a line, as its inputs separated by spaces. An
// input that holds a space or a quote is quoted; see [models.Fields].
func WriteInputs(w io.Writer, tests iter.Seq[models.SequenceTest]) error {
	out := bufio.NewWriter(w)
	for test := range tests {
		for i := range test.Steps {
			if i > 0 {
				put(out, " ")
			}
			put(out, models.Quote(test.Steps[i].Input))
		}
		if err := out.WriteByte('\n'); err != nil {
			return err
		}
	}
	return out.Flush()
}
