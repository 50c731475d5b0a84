package conform_test

import (
	"context"
	"fmt"
	"log"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/conform"
)

// A server must greet before it reads. One that greets afterwards fails ioco, but
// through queues only silence can tell.
func ExampleCheck() {
	var early, late models.Builder
	early.Edge("start", "!hello", "open")
	early.Edge("open", "?bye", "closed")
	late.Edge("start", "?bye", "asked")
	late.Edge("asked", "!hello", "closed")
	spec, impl := early.Build(), late.Build()
	for _, relation := range []conform.Relation{conform.Ioco, conform.Async, conform.QueueSuspension} {
		result, err := conform.Check(context.Background(), impl, spec, relation, conform.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s %s [%v]\n", relation, result.Verdict, result.Counterexample)
	}
	// Output:
	// ioco fails [delta]
	// async holds []
	// queue-suspension fails [delta]
}
