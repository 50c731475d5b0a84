package bench_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/bench"
)

func ExampleReadPlan() {
	manifest := `{"format": 1, "repeats": 3, "experiments": [{"family": "col", "sizes": [20, 40, 60]}]}`
	plan, _ := bench.ReadPlan(strings.NewReader(manifest), bench.PlanOptions{})
	fmt.Println(plan.MeasurementCount(), plan.Shard(1, 2).InstanceCount(), plan.Shard(2, 2).InstanceCount())
	// Output: 27 2 1
}

func TestBuiltinPlansAreSound(t *testing.T) {
	for _, name := range []string{"quick", "full"} {
		manifest, _ := bench.Builtin(name)
		if _, err := bench.ReadPlan(bytes.NewReader(manifest), bench.PlanOptions{Path: name}); err != nil {
			t.Error(err)
		}
	}
}

func TestFaultsInAManifest(t *testing.T) {
	second := func(experiment string) string {
		return "{\"format\": 1, \"experiments\": [\n{\"family\": \"echo\"},\n" + experiment + "]}"
	}
	for manifest, want := range map[string]string{
		"":                                  "m:1: not JSON",
		"[]":                                "m:1: an object in braces",
		`{"format": 2}`:                     `"format": 1`,
		`{"format": 1}`:                     `no "experiments"`,
		"{\"format\": 1,\n\"repeat\": 2}":   `m:2: there is no key "repeat"`,
		second(`{"family": "echo"},`):       "m:3: not JSON",
		second(`{"family": "echo"}`) + "{}": "m:3: not JSON",
		second(`null`):                      `m:3: experiment 2: give either`,
		second(`{"family": "eco"}`):         `m:3: experiment 2: there is no family "eco"`,
		second("{\"family\": \"echo\",\n\"size\": [3]}"):                                                         `m:4: experiment 2: there is no key "size"`,
		second("{\"family\": \"echo\",\n\"sizes\": 3}"):                                                          `m:4: experiment 2: "sizes" has the wrong kind of value: number`,
		second(`{"family": "echo", "sizes": [0]}`):                                                               "has sizes from 1",
		second(`{"family": "echo", "engines": ["bdd"]}`):                                                         `no engine "bdd"`,
		second(`{"family": "echo", "solvers": ["z3"]}`):                                                          `no solver "z3"`,
		second(`{"family": "echo", "bounds": [-1]}`):                                                             "negative",
		second(`{"family": "echo", "repeats": -1}`):                                                              "repeats from 1",
		second(`{"family": "echo", "args": ["--engine=sat"]}`):                                                   "--engine cannot be among",
		second(`{"command": "cover", "models": ["*.nothing"]}`):                                                  "no file matches",
		second(`{"command": "cover", "seeds": [1]}`):                                                             `go with a "family"`,
		second(fmt.Sprintf(`{"family": "echo", "sizes": [%s1], "seeds": [%[1]s1]}`, strings.Repeat("1,", 5000))): "at most 100000 instances",
	} {
		if _, err := bench.ReadPlan(strings.NewReader(manifest), bench.PlanOptions{Path: "m"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s: got %v, want %s", manifest, err, want)
		}
	}
}

func TestUnavailableSetups(t *testing.T) {
	const manifest = "\ufeff" + `{"format": 1, "experiments": [{"family": "echo", "solvers": ["gini", "cadical"]}]}`
	absent := errors.New("absent")
	options := bench.PlanOptions{Available: func(s bench.Setup) error {
		if s.Solver == "cadical" {
			return absent
		}
		return nil
	}}
	if _, err := bench.ReadPlan(strings.NewReader(manifest), options); !errors.Is(err, absent) {
		t.Errorf("got %v", err)
	}
	options.Lenient = true
	if plan, err := bench.ReadPlan(strings.NewReader(manifest), options); err != nil || plan.MeasurementCount() != 3 || len(plan.LeftOut) != 1 {
		t.Errorf("got %+v, %v", plan, err)
	}
}

// The file is stored data of format 1, which every later release must read.
const storedResults = "testdata/format1.jsonl"

func TestAResultFileCutAnywhereIsRead(t *testing.T) {
	text, err := os.ReadFile(storedResults)
	if err != nil {
		t.Fatal(err)
	}
	first, _, _ := bytes.Cut(bytes.Replace(text, []byte(`"host":"`), []byte(`"host":"é`), 1), []byte("\n"))
	for length := 1; length <= len(first); length++ {
		records, cutOff, err := bench.ReadRecords(strings.NewReader(fmt.Sprintf("%s\n%s", first, first[:length])), "r")
		if whole := length == len(first); err != nil || whole && (len(records) != 2 || cutOff != 0) || !whole && (len(records) != 1 || cutOff != 2) {
			t.Fatalf("cut at %d: %d records, line %d cut off, %v", length, len(records), cutOff, err)
		}
	}
	for text, want := range map[string]string{
		fmt.Sprintf("%s\n%s\n", first[:90], first):     "r:1: this result is cut off",
		fmt.Sprintf("%s\r%[1]s\r", first):              "r:1: not a result",
		fmt.Sprintf("%s\xff\n%s\n", first[:90], first): "r:1: cannot read a result",
		`{"format":2,"seconds":"soon"}`:                "r:1: this result has format 2",
		"\n" + `{"format":1}`:                          "r:2: not a result",
		"instance,seconds":                             "r:1: not a result",
	} {
		if _, _, err := bench.ReadRecords(strings.NewReader(text), "r"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: got %v, want %s", text, err, want)
		}
	}
}
