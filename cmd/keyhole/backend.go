package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/solver/sat"
)

// serveGophersat is the hidden command by which keyhole is its own child process.
const serveGophersat = "serve-gophersat"

// cadical is set in builds with the tag of that name.
var cadical sat.Backend

func gophersatCommand(*session) *cobra.Command {
	return &cobra.Command{
		Use: serveGophersat, Hidden: true, Args: cobra.NoArgs,
		PersistentPreRun: func(*cobra.Command, []string) {}, // the parent holds it to the limits
		RunE:             func(*cobra.Command, []string) error { return sat.ServeGophersat(os.Stdin, os.Stdout) },
	}
}

// ownProgram is the path by which keyhole starts another keyhole.
func ownProgram() string {
	if path, err := os.Executable(); err == nil {
		return path
	}
	return os.Args[0]
}

func chooseBackend(name string) (sat.Backend, error) {
	switch name {
	case "gini":
		return sat.Gini, nil
	case "gophersat":
		return sat.Gophersat(ownProgram(), serveGophersat), nil
	case "cadical":
		if cadical == nil {
			return nil, errors.New("--solver cadical is not in this build: install CaDiCaL's library, then run go build -tags cadical ./cmd/keyhole")
		}
		return cadical, nil
	}
	return nil, fmt.Errorf("there is no solver %q", name)
}
