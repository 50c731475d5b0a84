package delay_test

import (
	"context"
	"fmt"
	"log"

	"github.com/keyhole/keyhole/encode/cnf"
	"github.com/keyhole/keyhole/encode/delay"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/sat"
)

// sequence accepts one word of two actions, on a fixed alphabet.
func sequence(first, second string) *models.LTS {
	var b models.Builder
	b.Label(models.In("a"))
	b.Label(models.Out("x"))
	b.Edge("0", first, "1")
	b.Edge("1", second, "2")
	b.MarkFinal(b.State("2"))
	return b.Build()
}

// A model that performs !x ?a can be observed as ?a !x.
func ExampleMeeting() {
	solver := sat.Gini()
	defer solver.Close()
	meeting := delay.NewMeeting(cnf.New(solver), sequence("!x", "?a"), sequence("?a", "!x"), false)
	meeting.Extend()
	meeting.Extend()
	assumptions, _ := meeting.Goal(2)
	answer, err := solver.Solve(context.Background(), assumptions...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Satisfiable, meeting.Word(answer, 2))
	// Output: true ?a !x
}
