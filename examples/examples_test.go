package examples_test

import (
	"fmt"

	"github.com/keyhole/keyhole/examples"
	"github.com/keyhole/keyhole/models/format"
)

func Example() {
	text, _ := examples.Files.Open("upload.dot")
	file, _ := format.Read(text, format.Options{})
	spec, _ := file.IOTS()
	fmt.Println(spec.StateCount(), "states")
	// Output: 6 states
}
