package harness_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/keyhole/keyhole/harness"
	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
)

// virtual runs a test on a virtual clock, where no load can make a system late.
func virtual(t *testing.T, test func(*testing.T)) {
	synctest.Test(t, func(t *testing.T) {
		test(t)
		time.Sleep(time.Hour) // systems that sleep must wake before the clock stops
	})
}

// suiteFor builds tests of words, whose targets are their last actions.
func suiteFor(spec *models.LTS, words ...models.Word) *models.QueueSuite {
	suite := &models.QueueSuite{MaxOutputs: 2 * spec.StateCount()}
	for _, group := range queue.Group(words) {
		test := testmodel.Must(queue.Specification(spec).Test(context.Background(), group))
		for i, word := range group {
			move := models.Move{From: word[:len(word)-1].String(), Action: word[len(word)-1]}
			test.Targets = append(test.Targets, models.Target{Move: move, Trace: i, Length: len(word)})
		}
		suite.Tests = append(suite.Tests, test)
	}
	return suite
}

func suiteOf(spec string, texts ...string) *models.QueueSuite {
	var words []models.Word
	for _, text := range texts {
		words = append(words, testmodel.Must(models.ParseWord(text)))
	}
	return suiteFor(testmodel.Parse(spec), words...)
}

// playerOf plays a model, with another seed in each attempt.
func playerOf(m *models.LTS, options harness.PlayOptions) harness.Endpoint {
	return harness.Serve(func(ctx context.Context, attempt harness.Attempt, in io.Reader, out io.Writer) error {
		varied := options
		varied.Seed += uint64(attempt.Test)<<40 + uint64(attempt.Number)<<20
		return harness.Play(ctx, m, in, out, varied)
	})
}

// scripted is a system that follows steps separated by commas: "<" reads a line,
// a duration sleeps, "exit" and "crash" end it, and anything else is a line to
// write. Then it reads on in silence.
func scripted(script string) harness.Endpoint {
	return harness.Serve(func(_ context.Context, _ harness.Attempt, in io.Reader, out io.Writer) error {
		lines := bufio.NewScanner(in)
		for step := range strings.SplitSeq(script, ",") {
			switch pause, err := time.ParseDuration(step); {
			case err == nil:
				time.Sleep(pause)
			case step == "<":
				lines.Scan()
			case step == "exit":
				return nil
			case step == "crash":
				return io.ErrUnexpectedEOF
			default:
				fmt.Fprintln(out, step)
			}
		}
		for lines.Scan() {
			continue
		}
		return nil
	})
}

func wantResult(t *testing.T, report *harness.Report, verdict harness.Verdict, reason string) {
	t.Helper()
	if got := report.Results[0]; got.Verdict != verdict || !strings.Contains(got.Reason, reason) {
		t.Errorf("got %s: %s (after %v)\nwant %s: %s", got.Verdict, got.Reason, got.Observed, verdict, reason)
	}
}

func mapOf(text string) *harness.Map {
	return testmodel.Must(harness.ReadMap(strings.NewReader(text), "map"))
}
