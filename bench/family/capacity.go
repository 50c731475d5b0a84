package family

import (
	"io"
	"math/rand/v2"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

func init() {
	register(Family{
		Name: "branch-suite", Question: "capacity", MinSize: 1, DefaultSize: 8, MaxSize: 100_000,
		Description: "the queues for a test that sends N requests at once to the model of branch",
		build: func(n int, random *rand.Rand) Instance {
			suite := models.QueueSuite{Tests: []models.QueueTest{{Traces: []models.Word{burst(n, random)}}}}
			return Instance{
				Files: []File{
					{Name: "spec.dot", LTS: branchingModel()},
					{Name: "suite.json", Text: func(w io.Writer) error { return format.WriteQueueSuite(w, &suite) }},
				},
				Args: []string{"capacity", "spec.dot", "--suite", "suite.json"},
			}
		},
	}, Family{
		Name: "win-front", Question: "capacity", MinSize: 1, DefaultSize: 3, MaxSize: 200,
		Description: "the Pareto front for two interleaved connections with windows of N",
		build:       func(n int, _ *rand.Rand) Instance { return frontInstance(windowModel(2, n), 2*n+2) },
	}, Family{
		Name: "race-front", Question: "capacity", MinSize: 1, DefaultSize: 30, MaxSize: 100_000,
		Description: "the Pareto front for the model of race with N states",
		build:       func(n int, random *rand.Rand) Instance { return frontInstance(raceModel(n, random), 8) },
	}, Family{
		Name: "echo-front", Question: "capacity", MinSize: 1, DefaultSize: 8, MaxSize: 100_000,
		Description: "the Pareto front for the model of echo with a chain of N",
		build:       func(n int, _ *rand.Rand) Instance { return frontInstance(echoModel(n), n+2) },
	})
}

func frontInstance(spec *models.LTS, k int) Instance {
	instance := coverInstance(spec, k)
	instance.Args[0] = "capacity"
	return instance
}
