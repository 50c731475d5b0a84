package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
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
	flags.Var(&f.maxMemory, "max-memory", "stop at this much memory, such as 4GB, and print what is settled")
	flags.IntVar(&f.jobs, "jobs", 0, "use `N` threads (default: one for each processor)")
	flags.BoolVar(&f.boundedOnly, "bounded-only", false, "try no proof without bound")
	flags.BoolVar(&f.incremental, "incremental", true, "keep one SAT solver across queries")
	flags.StringVar(&f.dimacs, "dimacs", "", "write each SAT query to a CNF file in this `folder`")
	flags.StringSliceVar(&f.failOn, "fail-on", nil, "exit with 1 on these `verdicts`, in place of the usual ones")
	registerReaderFlags(root, &f.reader)
}

func (f *commonFlags) check() error {
	if f.timeout < 0 || f.jobs < 0 {
		return errors.New("--timeout and --jobs cannot be negative")
	}
	for _, verdict := range f.failOn {
		if known := slices.Concat(violations, otherVerdicts); verdict != "" && !slices.Contains(known, verdict) {
			return fmt.Errorf("--fail-on: %q is not a verdict: choose from %s", verdict, strings.Join(known, ", "))
		}
	}
	return nil
}

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value *T
	words []string
}

// choiceFlag adds a flag, with shell completion, whose default is the first
// option. If that is empty, the flag has no default.
func choiceFlag[T ~string](cmd *cobra.Command, value *T, name, usage string, options ...T) {
	*value = options[0]
	c := choice[T]{value: value}
	for _, option := range options {
		if option != "" {
			c.words = append(c.words, string(option))
		}
	}
	flags := cmd.Flags()
	if cmd.Name() == "keyhole" {
		flags = cmd.PersistentFlags()
	}
	flags.Var(c, name, usage+": "+strings.Join(c.words, ", "))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp)))
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return "name" }

func (c choice[T]) Set(text string) error {
	if !slices.Contains(c.words, text) {
		return fmt.Errorf("choose from %s", strings.Join(c.words, ", "))
	}
	*c.value = T(text)
	return nil
}

// maxBound is far beyond any search that could end, and keeps sums of bounds within 32 bits.
const maxBound = 10_000_000

// boundValue is a flag that holds a bound, or solver.NoBound if it is not given.
type boundValue solver.Bound

// boundFlag adds a bound such as --max-inputs; short may be empty.
func boundFlag(cmd *cobra.Command, bound *solver.Bound, name, short, usage string) {
	*bound = solver.NoBound
	cmd.Flags().VarP((*boundValue)(bound), name, short, usage)
}

func (b *boundValue) Type() string { return "N" }

func (b *boundValue) String() string {
	if *b < 0 {
		return ""
	}
	return strconv.Itoa(int(*b))
}

func (b *boundValue) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > maxBound {
		return fmt.Errorf("a bound is a whole number from 0 to %d", maxBound)
	}
	*b = boundValue(n)
	return nil
}

// byteSize is a flag such as 4GB or 512MiB.
type byteSize uint64

func (b *byteSize) Type() string { return "size" }

func (b *byteSize) String() string {
	if *b == 0 {
		return ""
	}
	return strconv.FormatFloat(float64(*b)/1e6, 'f', -1, 64) + "MB"
}

func (b *byteSize) Set(text string) error {
	parts := regexp.MustCompile(`^(\d{1,15}(?:\.\d+)?) ?(?:([KMGT])(I?))?B?$`).FindStringSubmatch(strings.ToUpper(text))
	if parts == nil {
		return errors.New("write a size such as 500MB, 4GB or 2GiB")
	}
	size, _ := strconv.ParseFloat(parts[1], 64) // the pattern has checked it
	base := 1000.0
	if parts[3] != "" {
		base = 1024
	}
	if parts[2] != "" {
		size *= math.Pow(base, float64(strings.Index("KMGT", parts[2])+1))
	}
	*b = byteSize(min(size, 1<<62))
	return nil
}
