package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver"
)

// commonFlags are the flags that every command takes.
type commonFlags struct {
	svg         string // only on commands that may have a witness
	json        bool
	engine      solver.Engine
	backend     string
	timeout     time.Duration
	maxMemory   byteSize
	jobs        int
	boundedOnly bool
	incremental bool
	dimacs      string
	failOn      []string
	reader      format.Options
}

func (f *commonFlags) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	choiceFlag(root, &f.engine, "engine", "how to decide", solver.Auto, solver.SAT, solver.Explicit)
	choiceFlag(root, &f.backend, "solver", "the SAT back end", "gini", "gophersat", "cadical")
	flags.DurationVar(&f.timeout, "timeout", 0, "stop after this `time`, such as 30s, and print what is settled")
	flags.Var(&f.maxMemory, "max-memory", "stop at this much memory, such as 4GB, and print what is settled (default: half of the machine's)")
	flags.IntVar(&f.jobs, "jobs", 0, "use `N` threads (default: one for each processor)")
	flags.BoolVar(&f.boundedOnly, "bounded-only", false, "try no proof without bound")
	flags.BoolVar(&f.incremental, "incremental", true, "keep one SAT solver across queries")
	flags.StringVar(&f.dimacs, "dimacs", "", "write each SAT query to a CNF file in this `folder`")
	flags.StringSliceVar(&f.failOn, "fail-on", nil, "exit with 1 on these `verdicts`, in place of the usual ones")

	flags.StringArrayVar(&f.reader.Initial, "initial", nil, "start from this `state`, whatever the file marks; repeat for several")
	regexpFlag(root, &f.reader.InputsMatch, "inputs-match", "unmarked labels that match this `regexp` are inputs")
	regexpFlag(root, &f.reader.OutputsMatch, "outputs-match", "unmarked labels that match this `regexp` are outputs")
	listFlag(root, &f.reader.Silent, "silent", "these `outputs` of a Mealy machine, such as TIMEOUT,Empty, stand for no output")
}

func (f *commonFlags) check() error {
	if f.timeout < 0 || f.jobs < 0 {
		return errors.New("--timeout and --jobs cannot be negative")
	}
	return nil
}
