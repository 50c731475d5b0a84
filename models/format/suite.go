package format

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
)

// Suite is the content of a suite file.
type Suite struct {
	Kind models.SuiteKind
	SuiteInfo
	Queue     *models.QueueSuite    // if Kind is queue
	Sequences []models.SequenceTest // if Kind is sequence
}

// TestCount is the number of tests, of either kind.
func (s *Suite) TestCount() int {
	if s.Queue != nil {
		return len(s.Queue.Tests)
	}
	return len(s.Sequences)
}

// eitherTest is a test of either kind, since "kind" may come after "tests".
type eitherTest struct {
	models.QueueTest
	models.SequenceTest
}

type suiteParser struct {
	source
	text    string
	decoder *json.Decoder
	head    suiteHead
	tests   []eitherTest
	offsets []int // where each test starts
}

// ReadSuite reads a suite file, which messages call path. It refuses one that is
// damaged or of a later format with an [*Error], and passes over unknown keys.
func ReadSuite(r io.Reader, path string) (*Suite, error) {
	text, err := source(path).readText(r)
	if err != nil {
		return nil, err
	}
	p := &suiteParser{source: source(path), text: text, decoder: json.NewDecoder(strings.NewReader(text))}
	if err := p.object(); err != nil {
		return nil, err
	}
	suite := &Suite{Kind: p.head.Kind, SuiteInfo: p.head.SuiteInfo}
	if suite.Kind == models.QueueKind {
		suite.Queue = &models.QueueSuite{MaxOutputs: p.head.MaxOutputs}
	}
	for i, test := range p.tests {
		if suite.Queue != nil {
			suite.Queue.Tests, err = append(suite.Queue.Tests, test.QueueTest), checkQueueTest(test.QueueTest)
		} else {
			suite.Sequences, err = append(suite.Sequences, test.SequenceTest), checkSequenceTest(test.SequenceTest)
		}
		if err != nil {
			return nil, p.errorf(lineAt(text, p.offsets[i]), "test %d: %w", i+1, err)
		}
	}
	return suite, nil
}

// next is the offset of the next key or value.
func (p *suiteParser) next() int {
	return len(p.text) - len(strings.TrimLeft(p.text[p.decoder.InputOffset():], " \t\r\n,:"))
}

// damaged explains a failure to decode the value that starts at an offset.
func (p *suiteParser) damaged(offset int, what string, err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field != "" {
			what += ": " + mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		}
		return p.errorf(lineAt(p.text, offset+int(mismatch.Offset)-1), "%s cannot be a JSON %s: write %s", what, mismatch.Value, jsonForm(mismatch.Type))
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return p.errorf(lineAt(p.text, len(p.text)-1), "the suite is cut short")
	}
	// A decoder that has handed out tokens miscounts offsets, so the place is found afresh.
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(p.text), new(struct{}))); ok {
			return p.errorf(lineAt(p.text, int(fault.Offset)-1), "the suite is damaged: %w", fault)
		}
	}
	return p.errorf(lineAt(p.text, offset), "%s: %w", what, err)
}

// jsonForm says how a value of a type is written in a suite.
func jsonForm(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.String, reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return "it in double quotes"
	case t.Kind() == reflect.Pointer:
		return jsonForm(t.Elem())
	case t.Kind() == reflect.Slice:
		return "a list"
	case t.Kind() == reflect.Struct, t.Kind() == reflect.Map:
		return "an object"
	case t.Kind() == reflect.Bool:
		return "true or false"
	}
	return "a whole number"
}

// expect reads a bracket.
func (p *suiteParser) expect(bracket json.Delim, otherwise string) error {
	offset := p.next()
	token, err := p.decoder.Token()
	if err != nil {
		return p.damaged(offset, "the suite", err)
	}
	if token != bracket {
		return p.errorf(lineAt(p.text, offset), "%s", otherwise)
	}
	return nil
}

func (p *suiteParser) object() error {
	const notSuite = "this is not a suite, which is a JSON object with format, kind and tests"
	if !strings.HasPrefix(strings.TrimSpace(p.text), "{") {
		return p.errorf(lineAt(p.text, p.next()), notSuite)
	}
	if err := p.expect('{', notSuite); err != nil {
		return err
	}
	missing := []string{"format", "kind", "tests"}
	for p.decoder.More() {
		token, err := p.decoder.Token()
		if err != nil {
			return p.damaged(p.next(), "the suite", err)
		}
		key, _ := token.(string) // the decoder has checked it
		if key == "tests" && !slices.Contains(missing, key) {
			return p.errorf(lineAt(p.text, p.next()), "the suite has two lists of tests")
		}
		if err := p.value(key); err != nil {
			return err
		}
		missing = slices.DeleteFunc(missing, func(k string) bool { return k == key })
	}
	if err := p.expect('}', notSuite); err != nil {
		return err
	}
	if end := p.next(); end < len(p.text) {
		return p.errorf(lineAt(p.text, end), "there is more text after the end of the suite")
	}
	if len(missing) > 0 {
		return p.errorf(1, "%s: it lacks %s", notSuite, some(missing))
	}
	return nil
}

func (p *suiteParser) value(key string) (err error) {
	offset := p.next()
	switch key {
	case "tests":
		return p.testList()
	case "format":
		if err = p.decoder.Decode(&p.head.Format); err == nil && p.head.Format != suiteFormat {
			err = fmt.Errorf("this release reads format %d, and the suite has format %d, which may need a newer release", suiteFormat, p.head.Format)
		}
	case "kind":
		if err = p.decoder.Decode(&p.head.Kind); err == nil && p.head.Kind != models.QueueKind && p.head.Kind != models.SequenceKind {
			err = fmt.Errorf("%s is neither queue nor sequence", phrase.Excerpt(string(p.head.Kind)))
		}
	case "max_outputs":
		if err = p.decoder.Decode(&p.head.MaxOutputs); err == nil && p.head.MaxOutputs < 0 {
			err = errors.New("it is negative")
		}
	case "guarantee":
		err = p.decoder.Decode(&p.head.Guarantee)
	case "time":
		err = p.decoder.Decode(&p.head.Time)
	default:
		err = p.decoder.Decode(new(json.RawMessage))
	}
	if err != nil {
		return p.damaged(offset, key, err)
	}
	return nil
}

func (p *suiteParser) testList() error {
	const notList = "tests must be a list"
	if err := p.expect('[', notList); err != nil {
		return err
	}
	for p.decoder.More() {
		offset := p.next()
		var test eitherTest
		if err := p.decoder.Decode(&test); err != nil {
			return p.damaged(offset, fmt.Sprintf("test %d", len(p.tests)+1), err)
		}
		p.tests, p.offsets = append(p.tests, test), append(p.offsets, offset)
	}
	return p.expect(']', notList)
}
