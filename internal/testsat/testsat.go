// Package testsat lets a test binary be its own gophersat child.
package testsat

import (
	"log"
	"os"
	"testing"

	"github.com/keyhole/keyhole/solver/sat"
)

const serve = "serve-gophersat"

// Main is the body of TestMain in a package that uses [Gophersat] or [Optimiser].
func Main(m *testing.M) {
	if len(os.Args) != 2 || os.Args[1] != serve {
		os.Exit(m.Run())
	}
	if err := sat.ServeGophersat(os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// Gophersat is the back end of that name.
func Gophersat() sat.Solver { return sat.Gophersat(os.Args[0], serve)() }

// Optimiser is gophersat's optimiser.
func Optimiser() sat.Optimiser { return sat.GophersatOptimiser(os.Args[0], serve) }
