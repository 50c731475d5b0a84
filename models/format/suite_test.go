package format_test

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

func fixture(t testing.TB, name string) string {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func rewrite(t testing.TB, text string) string {
	t.Helper()
	suite, err := format.ReadSuite(strings.NewReader(text), "s")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if suite.Kind == models.QueueKind {
		err = format.WriteQueueSuite(&out, suite.Queue)
	} else {
		err = format.WriteSequenceSuite(&out, suite.SuiteInfo, slices.Values(suite.Sequences))
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// The fixtures are of format 1, which every later release must open.
func TestSuitesOfFormat1(t *testing.T) {
	for _, name := range []string{"queue-1.json", "sequence-1.json"} {
		text := fixture(t, name)
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", " \r\n")} {
			if got := rewrite(t, saved); got != text {
				t.Errorf("%s is written back as\n%s", name, got)
			}
		}
	}
}

func TestSuiteKeysInAnyOrder(t *testing.T) {
	got := rewrite(t, `{"tests": [{"traces": [["?a"]], "note": 1}], "author": {}, "kind": "queue", "format": 1}`)
	if want := "{\"format\":1,\"kind\":\"queue\",\"tests\":[\n{\"traces\":[[\"?a\"]]}\n]}\n"; got != want {
		t.Errorf("got %s", got)
	}
}

const (
	queueHead    = "{\"format\":1,\"kind\":\"queue\",\"tests\":[\n"
	sequenceHead = "{\"format\":1,\"kind\":\"sequence\",\"tests\":[\n"
)

var damagedSuites = []struct{ text, want string }{
	{"", "s: the file is empty"},
	{"a b c\n", "s:1: this is not a suite"},
	{`{"kind":"queue"}`, "s:1: this is not a suite, which is a JSON object with format, kind and tests: it lacks format, tests"},
	{"{\n\"format\": 2, \"tests\": 7}", "s:2: format: this release reads format 1"},
	{`{"format":"1"}`, "s:1: format cannot be a JSON string: write a whole number"},
	{`{"format":1,"kind":"tree"}`, `s:1: kind: "tree" is neither`},
	{`{"format":1,"kind":"queue","tests":null}`, "s:1: tests must be a list"},
	{`{"max_outputs":-1}`, "s:1: max_outputs: it is negative"},
	{queueHead + `{"traces":[["?a"`, "s:2: the suite is cut short"},
	{queueHead + `{"traces":[]}`, "s:2: the suite is cut short"},
	{queueHead + "{\"traces\":[]},\n{\"traces\":\n[oops]}]}", "s:4: the suite is damaged"},
	{queueHead + "]}\n{}", "s:3: there is more text"},
	{queueHead + "{\"traces\":[]},\n{\n\"traces\":7}]}", "s:4: test 2: traces cannot be a JSON number: write a list"},
	{queueHead + `{"steps":[]}]}`, "s:2: test 1: a test of kind queue needs traces"},
	{queueHead + `{"traces":[["a"]]}]}`, `s:2: test 1: "a" cannot stand in a trace`},
	{queueHead + `{"traces":[[]],"targets":[{"trace":0,"length":1}]}]}`, "s:2: test 1: the target"},
	{queueHead + `{"traces":[],"nodes":[{"send":"?a","next":1}]}]}`, "s:2: test 1: node 0 leads to node 1"},
	{queueHead + `{"traces":[],"nodes":[{"observe":{"!x":-1}}]}]}`, "s:2: test 1: node 0 leads to node -1"},
	{queueHead + `{"traces":[],"nodes":[{"send":"!a"}]}]}`, "s:2: test 1: node 0 sends"},
	{queueHead + `{"traces":[],"nodes":[{"observe":{"?a":0}}]}]}`, "s:2: test 1: node 0 observes"},
	{queueHead + `{"traces":[],"nodes":[{"send":"?a"}]}]}`, "s:2: test 1: node 0 is on a cycle"},
	{queueHead + `{"traces":[` + strings.Repeat("[", 100_000), "s:2: the suite is damaged"},
	{sequenceHead + `{"traces":[]}]}`, "s:2: test 1: a test of kind sequence needs steps"},
	{sequenceHead + `{"steps":[{"input":"x","wait":2}]}]}`, "s:2: test 1: wait cannot be a JSON number: write it in double quotes"},
	{sequenceHead + `{"steps":["x"]}]}`, "s:2: test 1: steps cannot be a JSON string: write an object"},
	{sequenceHead + `{"steps":[{"output":"x"}]}]}`, "s:2: test 1: step 1 has no input"},
	{sequenceHead + `{"steps":[{"input":"x","wait":"-1"}]}]}`, `s:2: test 1: "-1" is not a time`},
	{sequenceHead + `{"steps":[{"input":"x","outcome":"odd"}]}]}`, "s:2: test 1: step 1 has the outcome"},
}

func TestDamagedSuites(t *testing.T) {
	for _, c := range damagedSuites {
		_, err := format.ReadSuite(strings.NewReader(c.text), "s")
		wantError(t, err, c.want)
	}
}

func TestWriteInputs(t *testing.T) {
	var out strings.Builder
	tests := []models.SequenceTest{{Steps: []models.Step{{Input: "a", Output: "x"}, {Input: "b c"}}}, {Steps: []models.Step{{Input: "d"}}}}
	if err := format.WriteInputs(&out, slices.Values(tests)); err != nil || out.String() != "a \"b c\"\nd\n" {
		t.Errorf("wrote %q, %v", out.String(), err)
	}
}

func BenchmarkWriteMillionTests(b *testing.B) {
	test := models.SequenceTest{Steps: make([]models.Step, 10)}
	symbols := strings.Fields("open close read write seek flush stat")
	tests := func(yield func(models.SequenceTest) bool) {
		for n := 0; n < 1_000_000; n++ {
			for i := range test.Steps {
				test.Steps[i] = models.Step{Input: symbols[(n+i)%7], Output: symbols[n*i%7]}
			}
			if !yield(test) {
				return
			}
		}
	}
	for b.Loop() {
		if err := format.WriteSequenceSuite(io.Discard, format.SuiteInfo{}, tests); err != nil {
			b.Fatal(err)
		}
	}
}
