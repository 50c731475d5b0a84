package family

import (
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/models"
)

func init() {
	register(Family{
		Name: "win", Question: "cover", MinSize: 1, DefaultSize: 3, MaxSize: 40,
		Description: "three interleaved connections, each with a sliding window of N",
		build:       func(n int, _ *rand.Rand) Instance { return coverInstance(windowModel(3, n), 12) },
	}, Family{
		Name: "sync", Question: "cover", MinSize: 2, DefaultSize: 40, MaxSize: 100_000,
		Description: "N start states, from which only a carefully synchronising word reaches ?z",
		build:       func(n int, random *rand.Rand) Instance { return coverInstance(synchronisingModel(n, random), 30) },
	}, Family{
		Name: "nfa", Question: "cover", MinSize: 1, DefaultSize: 100, MaxSize: 100_000,
		Description: "a random partial automaton with N states and two targets an input",
		build:       func(n int, random *rand.Rand) Instance { return coverInstance(nondeterministicModel(n, random), 12) },
	}, Family{
		Name: "race", Question: "cover", MinSize: 1, DefaultSize: 100, MaxSize: 100_000,
		Description: "a random deterministic model with N states, whose outputs race with its inputs",
		build:       func(n int, random *rand.Rand) Instance { return coverInstance(raceModel(n, random), 12) },
	}, Family{
		Name: "col", Question: "cover", MinSize: 2, DefaultSize: 40, MaxSize: 2000,
		Description: "a safe word is a 4-colouring of a random graph with N vertices",
		build:       func(n int, random *rand.Rand) Instance { return coverInstance(colouringModel(n, random), n+1) },
	}, Family{
		Name: "racecol", Question: "cover", MinSize: 2, DefaultSize: 20, MaxSize: 2000,
		Description: "col made deterministic, so that races alone enforce the colouring of N vertices",
		build:       func(n int, random *rand.Rand) Instance { return coverInstance(racingColouringModel(n, random), 2*n+1) },
	}, Family{
		Name: "echo", Question: "cover", MinSize: 1, DefaultSize: 12, MaxSize: 100_000,
		Description: "a chain of N inputs, and an unseen mode that echoes them",
		build:       func(n int, _ *rand.Rand) Instance { return coverInstance(echoModel(n), n+2) },
	})
}

func coverInstance(spec *models.LTS, k int) Instance {
	return Instance{Files: []File{{Name: "spec.dot", LTS: spec}}, Args: []string{"cover", "spec.dot", "-k", strconv.Itoa(k)}}
}

// numberedStates starts a model with the states 0 to n-1.
func numberedStates(name string, n int) *models.Builder {
	b := &models.Builder{Name: name}
	for s := range n {
		b.NewState(strconv.Itoa(s))
	}
	return b
}

// numberedLabels adds the actions prefix0, prefix1 and so on.
func numberedLabels(b *models.Builder, prefix string, count int) []models.Label {
	labels := make([]models.Label, count)
	for i := range labels {
		labels[i] = b.Label(models.ParseAction(prefix + strconv.Itoa(i)))
	}
	return labels
}

// connectionModel is one connection that may have up to window messages unacknowledged.
func connectionModel(window int) *models.LTS {
	b := models.Builder{Name: "connection"}
	b.Edge("closed", "?open", "opening")
	b.Edge("closed", "?close", "closed")
	b.Edge("closed", "?data", "closed")
	b.Edge("opening", "!ok", "0")
	b.Edge("opening", "!no", "closed")
	b.Edge("opening", "?close", "closed")
	b.Edge("0", "?close", "closed")
	b.Edge("0", "!idle", "closed")
	for sent := range window {
		b.Edge(strconv.Itoa(sent), "?data", strconv.Itoa(sent+1))
		b.Edge(strconv.Itoa(sent+1), "!ack", strconv.Itoa(sent))
	}
	return b.Build()
}

// windowModel interleaves connections. A state has one digit for each of them.
func windowModel(connections, window int) *models.LTS {
	one := connectionModel(window)
	base, total := one.StateCount(), 1
	for range connections {
		total *= base
	}
	b := models.Builder{Name: "win"}
	for s := range total {
		var names []string
		for c, place := 0, 1; c < connections; c, place = c+1, place*base {
			digit := models.State(s / place % base)
			names = append(names, one.StateName(digit))
			for _, t := range one.From(digit) {
				action := one.Action(t.Label)
				action.Name += strconv.Itoa(c)
				b.Add(models.State(s), b.Label(action), models.State(s+int(t.To-digit)*place))
			}
		}
		b.NewState(strings.Join(names, "_"))
	}
	return b.Build()
}

// synchronisingModel has two letters, each a random function but for one missing
// and two extra edges. Only one state has ?z.
func synchronisingModel(n int, random *rand.Rand) *models.LTS {
	b := numberedStates("sync", n+1)
	letters := numberedLabels(b, "?a", 2)
	pick := func() models.State { return models.State(1 + random.IntN(n)) }
	hole := pick()
	var edges []models.Transition
	for s := models.State(1); int(s) <= n; s++ {
		b.Add(0, b.Label(models.Tau), s)
		for i, letter := range letters {
			if i == 0 || s != hole {
				edges = append(edges, models.Transition{From: s, Label: letter})
			}
		}
	}
	for _, edge := range append(edges, edges[random.IntN(len(edges))], edges[random.IntN(len(edges))]) {
		b.Add(edge.From, edge.Label, pick())
	}
	goal := pick()
	b.Add(goal, b.Label(models.In("z")), goal)
	return b.Build()
}

// addRandomInputs gives each state eight inputs with random targets. Any but the
// first is missing with the given probability.
func addRandomInputs(b *models.Builder, targets int, missing float64, random *rand.Rand) {
	letters := numberedLabels(b, "?a", 8)
	for s := range models.State(b.StateCount()) {
		for i, letter := range letters {
			if i > 0 && random.Float64() < missing {
				continue
			}
			for range targets {
				b.Add(s, letter, models.State(random.IntN(b.StateCount())))
			}
		}
	}
}

func nondeterministicModel(n int, random *rand.Rand) *models.LTS {
	b := numberedStates("nfa", n)
	addRandomInputs(b, 2, 0.15, random)
	return b.Build()
}

// raceModel has no output cycle, since an output leads to a state of lower rank.
func raceModel(n int, random *rand.Rand) *models.LTS {
	b := numberedStates("race", n)
	addRandomInputs(b, 1, 0.10, random)
	outputs := numberedLabels(b, "!x", 3)
	var byRank [3][]models.State
	for s := range models.State(n) {
		rank := 0
		if int(s) < n-1 && random.Float64() < 0.6 {
			rank = 1 + random.IntN(2)
		}
		byRank[rank] = append(byRank[rank], s)
	}
	lower := byRank[0]
	for _, states := range byRank[1:] {
		for _, s := range states {
			b.Add(s, outputs[random.IntN(len(outputs))], lower[random.IntN(len(lower))])
		}
		lower = append(lower, states...)
	}
	return b.Build()
}

func echoModel(n int) *models.LTS {
	b := models.Builder{Name: "echo"}
	for i := range n {
		b.Edge(strconv.Itoa(i), "?a", strconv.Itoa(i+1))
		b.Edge(strconv.Itoa(i), "?b", strconv.Itoa(i+1))
	}
	end := strconv.Itoa(n)
	b.Edge(end, "?z", "0")
	b.Edge(end, "!d", "done")
	b.Edge("done", "?z", "0")
	b.Edge("0", "!e", "echo")
	for _, letter := range []string{"a", "b"} {
		b.Edge("echo", "?"+letter, "echo_"+letter)
		b.Edge("echo_"+letter, "!"+letter, "echo")
	}
	return b.Build()
}
