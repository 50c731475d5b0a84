package family

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/keyhole/keyhole/models"
)

func init() {
	register(Family{
		Name: "log", Question: "trace", MinSize: 1, DefaultSize: 1000, MaxSize: 1_000_000_000,
		Description: "an allowed log of N actions of a sliding window, with a backlog of at most 8",
		build: func(n int, random *rand.Rand) Instance {
			seed := random.Uint64()
			return traceInstance(connectionModel(logWindow), func(w io.Writer) error { return writeWindowLog(w, n, seed) })
		},
	}, Family{
		Name: "branch", Question: "trace", MinSize: 1, DefaultSize: 8, MaxSize: 100_000,
		Description: "N requests sent at once, each answered by one of four outputs",
		build: func(n int, random *rand.Rand) Instance {
			return traceInstance(branchingModel(), logOf(burst(n, random)))
		},
	}, Family{
		Name: "crowd", Question: "trace", MinSize: 1, DefaultSize: 100, MaxSize: 100_000,
		Description: "200 actions of a random model with N states, most of which stay possible",
		build: func(n int, random *rand.Rand) Instance {
			spec := crowdModel(n, random)
			return traceInstance(spec, logOf(delayedWalk(spec, 200, random)))
		},
	})
}

func traceInstance(spec *models.LTS, log func(io.Writer) error) Instance {
	return Instance{
		Files: []File{{Name: "spec.dot", LTS: spec}, {Name: "word.log", Text: log}},
		Args:  []string{"trace", "spec.dot", "--log", "word.log"},
	}
}

func logOf(word models.Word) func(io.Writer) error {
	return func(w io.Writer) error {
		for _, action := range word {
			if _, err := fmt.Fprintln(w, action); err != nil {
				return err
			}
		}
		return nil
	}
}

const logWindow = 8

// writeWindowLog streams a safe log of [connectionModel]. A connection that falls
// idle and closes drops data unanswered, so the next !ack rules that run out.
func writeWindowLog(w io.Writer, length int, seed uint64) error {
	random := rand.New(rand.NewPCG(seed, 0))
	unacknowledged := 0
	for i := range length {
		line := "?data\n"
		switch {
		case i < 2:
			line = []string{"?open\n", "!ok\n"}[i]
		case unacknowledged == logWindow, unacknowledged > 0 && random.IntN(2) == 0:
			line = "!ack\n"
			unacknowledged--
		default:
			unacknowledged++
		}
		if _, err := io.WriteString(w, line); err != nil {
			return err
		}
	}
	return nil
}

const branchCount = 4

// branchingModel can fill the output queue in 4^n ways after n requests.
func branchingModel() *models.LTS {
	b := models.Builder{Name: "branch"}
	b.Edge("idle", "?request", "busy")
	for reply := range branchCount {
		b.Edge("busy", "!reply"+strconv.Itoa(reply), "idle")
	}
	return b.Build()
}

// burst is a word of [branchingModel]: n requests, then their replies.
func burst(n int, random *rand.Rand) models.Word {
	word := slices.Repeat(models.Word{models.In("request")}, n)
	for range n {
		word = append(word, models.Out("reply"+strconv.Itoa(random.IntN(branchCount))))
	}
	return word
}

// crowdModel is fully specified. Its even states read and its odd ones answer,
// each action with two random targets.
func crowdModel(n int, random *rand.Rand) *models.LTS {
	pairs := (n + 1) / 2
	b := numberedStates("crowd", 2*pairs)
	labels := [][]models.Label{numberedLabels(b, "?a", 2), numberedLabels(b, "!x", 2)}
	for s := range 2 * pairs {
		for _, label := range slices.Repeat(labels[s%2], 2) {
			b.Add(models.State(s), label, models.State(2*random.IntN(pairs)+1-s%2))
		}
	}
	return b.Build()
}

// delayedWalk is a random run of a model with no deadlock or internal step, as seen
// through a queue that holds back up to four outputs.
func delayedWalk(m *models.LTS, length int, random *rand.Rand) models.Word {
	var word, queued models.Word
	for state := m.Initial()[0]; len(word) < length; {
		if len(queued) > random.IntN(4) {
			word, queued = append(word, queued[0]), queued[1:]
			continue
		}
		t := m.From(state)[random.IntN(len(m.From(state)))]
		if state = t.To; m.Kind(t.Label) == models.Output {
			queued = append(queued, m.Action(t.Label))
		} else {
			word = append(word, m.Action(t.Label))
		}
	}
	return word
}
