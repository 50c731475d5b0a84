package format_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/keyhole/keyhole/models/format"
)

// A Mealy machine is read as a transition system, and written as .aut.
func ExampleRead() {
	text := `digraph {
		__start0 -> idle
		idle -> paid [label="coin/nothing"]
		paid -> idle [label="button/tea"]
	}`
	file, err := format.Read(strings.NewReader(text), format.Options{Silent: []string{"nothing"}})
	if err != nil {
		log.Fatal(err)
	}
	spec, err := file.IOTS()
	if err != nil {
		log.Fatal(err)
	}
	if err := format.WriteAut(os.Stdout, spec); err != nil {
		log.Fatal(err)
	}
	fmt.Println(format.AutLosses(spec))
	// Output:
	// des (0, 3, 3)
	// (0, "?coin", 1)
	// (1, "?button", 2)
	// (2, "!tea", 0)
	// [the names of states are lost: .aut numbers them from 0]
}
