package bench_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/keyhole/keyhole/bench"
)

// Written back, each record must be its line, so no key can have been passed over.
func TestResultsOfFormat1(t *testing.T) {
	text, err := os.ReadFile(storedResults)
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(bytes.Lines(text))
	records, cutOff, err := bench.ReadRecords(bytes.NewReader(text), storedResults)
	if err != nil || cutOff != 0 || len(records) == 0 || len(records) != len(lines) {
		t.Fatalf("%d records in %d lines, line %d cut off, %v", len(records), len(lines), cutOff, err)
	}
	for i, record := range records {
		if got, err := json.Marshal(record); err != nil || !bytes.Equal(got, bytes.TrimSpace(lines[i])) {
			t.Errorf("line %d is written back as %s, %v", i+1, got, err)
		}
	}
}
