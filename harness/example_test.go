package harness_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"strings"

	"github.com/keyhole/keyhole/harness"
	"github.com/keyhole/keyhole/models"
)

// A Go test can run a suite against a function, with no process or socket.
func ExampleRunSequences() {
	shout := harness.Serve(func(_ context.Context, _ harness.Attempt, in io.Reader, out io.Writer) error {
		lines := bufio.NewScanner(in)
		for lines.Scan() {
			fmt.Fprintln(out, strings.ToUpper(lines.Text()))
		}
		return lines.Err()
	})
	tests := []models.SequenceTest{
		{Steps: []models.Step{{Input: "hello", Output: "HELLO"}}},
		{Steps: []models.Step{{Input: "ping", Output: "PONG"}}},
	}
	report, err := harness.RunSequences(context.Background(), tests, shout, harness.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Err())
	// Output:
	// test 2: fail: step 1: expected !PONG, got the unknown line "PING"
	// observed: ?ping !PING
}
