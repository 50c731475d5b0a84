package family

import (
	"math/rand/v2"
	"strconv"

	"github.com/keyhole/keyhole/models"
)

func init() {
	register(Family{
		Name: "echo", Question: "cover", MinSize: 1, DefaultSize: 12, MaxSize: 100_000,
		Description: "a chain of N inputs, and an unseen mode that echoes them",
		build:       func(n int, _ *rand.Rand) Instance { return coverInstance(echoModel(n), n+2) },
	})
}

func coverInstance(spec *models.LTS, k int) Instance {
	return Instance{Files: []File{{Name: "spec.dot", LTS: spec}}, Args: []string{"cover", "spec.dot", "-k", strconv.Itoa(k)}}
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
