package intersect_test

import (
	"context"
	"fmt"
	"log"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/intersect"
)

// A clock never ticks once it has stopped, yet a tick can be seen after ?stop was sent.
func ExampleFind() {
	var clock, property models.Builder
	clock.Edge("running", "!tick", "running")
	clock.Edge("running", "?stop", "stopped")
	property.Edge("before", "?stop", "after")
	property.Edge("after", "!tick", "seen")
	property.MarkFinal(property.State("seen"))
	result, err := intersect.Find(context.Background(), clock.Build(), property.Build(), intersect.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict, result.Witness, "from", result.Run.Word())
	// Output: found ?stop !tick from !tick ?stop
}
