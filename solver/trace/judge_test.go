package trace_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/trace"
)

// The end of a long log may begin where some runs have read more inputs than others.
func TestTheRunOfALongLogReadsItsInputs(t *testing.T) {
	var b models.Builder
	b.Edge("0", "?a", "1")
	b.Edge("1", "!x", "2")
	b.Edge("2", "?b", "3")
	b.Edge("3", "!y", "0")
	spec := b.Build()
	for ending, want := range map[string]trace.Verdict{"": trace.Allowed, "!x": trace.Forbidden, "?b": trace.Exception} {
		for lead := range 4 {
			word, _ := models.ParseWord(strings.Repeat("?a !x ?b !y delta ", lead) + strings.Repeat("?a ?b !x !y ", 200) + ending)
			judge, _ := trace.NewJudge(spec, trace.Options{})
			for _, a := range word {
				judge.Add(a)
			}
			result, err := judge.Result(t.Context())
			sent, read := result.Observed.Only(models.Input), result.Run.Word().Only(models.Input)
			if err != nil || result.Verdict != want || !slices.Equal(sent, read) {
				t.Errorf("lead %d, ending %q: %s (%v), with %d inputs sent and %d read", lead, ending, result.Verdict, err, len(sent), len(read))
			}
		}
	}
}
