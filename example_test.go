package keyhole_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver/cover"
)

// Read a model, and list the transitions that no test through queues can take safely.
func Example() {
	in, err := os.Open("examples/upload.dot")
	if err != nil {
		log.Fatal(err)
	}
	defer in.Close()
	file, err := format.Read(in, format.Options{Path: in.Name()})
	if err != nil {
		log.Fatal(err)
	}
	spec, err := file.IOTS()
	if err != nil {
		log.Fatal(err)
	}
	result, err := cover.Transitions(context.Background(), spec, cover.Options{MaxInputs: 6})
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range result.Uncovered() {
		fmt.Println(t)
	}
	// Output:
	// idle -?data-> storing: never
	// storing -!stored-> idle: never
}
