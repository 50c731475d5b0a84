package trace_test

import (
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/trace"
)

func TestMemberAgainstLiteralRewriting(t *testing.T) {
	const longest = 5
	inputs, actions := []string{"?a", "?b"}, []string{"?a", "?b", "!x", "!y", "tau"}
	verdicts := map[trace.Verdict]int{}
	for seed := range 150 {
		r := testmodel.Rand(seed)
		m := testmodel.LTS(r, testmodel.Shape{MaxStates: 4, Actions: actions, Cycles: seed%2 == 0})
		tr := testmodel.Observations(m, inputs, longest, false)
		language := []queue.Language{queue.Async, queue.AsyncPartial, queue.AsyncQuiescent}[seed%3]
		words := []testmodel.Words{tr, tr.Partial(inputs, longest), testmodel.Observations(m, inputs, longest, true)}[seed%3]
		for try := range 16 {
			word := make(models.Word, r.IntN(longest+1))
			for i := range word {
				word[i] = models.ParseAction(actions[r.IntN(4)])
			}
			at := 0
			for at < len(word) && tr[testmodel.Spell(word[:at])] {
				at++
			}
			got, err := trace.Member(t.Context(), m, word, trace.MemberOptions{Settings: solver.Settings{Engine: []solver.Engine{solver.Explicit, solver.SAT}[try%2]}, Language: language})
			member := words[testmodel.Spell(word)]
			if err != nil || (got.Verdict == trace.Allowed) != member || got.At != at || language.Contains(m, word) != member {
				t.Fatalf("seed %d, %s, %v: got %+v, %v; want %t at %d\n%s", seed, language, word, got, err, member, at, testmodel.Dump(m))
			}
			performed := testmodel.Words{testmodel.Spell(got.Run.Word()): true}.Delayed()
			if language == queue.AsyncPartial {
				performed = performed.Partial(inputs, longest)
			}
			if member && (!performed[testmodel.Spell(word)] || testmodel.CheckRun(queue.CompleteWithSink(m, word), word, got.Run) != nil) {
				t.Fatalf("seed %d, %s: %v does not explain %v\n%s", seed, language, got.Run, word, testmodel.Dump(m))
			}
			verdicts[got.Verdict]++
		}
	}
	if verdicts[trace.Allowed] < 400 || verdicts[trace.Forbidden] < 400 {
		t.Errorf("one verdict was hardly tested: %v", verdicts)
	}
}
