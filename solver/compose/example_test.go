package compose_test

import (
	"context"
	"fmt"
	"log"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/compose"
)

func Example() {
	front, back := models.MachineBuilder{Name: "front"}, models.MachineBuilder{Name: "back"}
	front.TimedEdge("idle", "ask", models.Always, "query", 1, "idle")
	front.Edge("idle", "row", "answer", "idle")
	back.TimedEdge("cold", "query", models.Always, "row", 5, "warm")
	back.Edge("warm", "query", "row", "warm")
	first, _ := front.Build() // only an empty guard or a negative delay is an error
	second, _ := back.Build()
	network, err := models.NewNetwork([]*models.Machine{first, second})
	if err != nil {
		log.Fatal(err)
	}
	result, err := compose.Network(context.Background(), network, compose.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, rule := range result.Machine.Rules() {
		fmt.Println(result.Machine.Describe(rule))
	}
	// Output:
	// "idle cold" -ask/answer-> "idle warm" at [0,inf), delay 6
	// "idle warm" -ask/answer-> "idle warm" at [0,inf), delay 1
}
