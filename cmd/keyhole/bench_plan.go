package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/bench"
	"github.com/keyhole/keyhole/bench/spin"
	"github.com/keyhole/keyhole/models/format"
)

// planLimits are the flags that replace a plan's own limits.
type planLimits struct {
	time    time.Duration
	memory  byteSize
	repeats int
}

func (l *planLimits) register(cmd *cobra.Command) {
	cmd.Flags().DurationVar(&l.time, "time-limit", 0, "give each measurement this `time`, whatever the plan says")
	cmd.Flags().Var(&l.memory, "memory-limit", "give each measurement this much memory, whatever the plan says")
	cmd.Flags().IntVar(&l.repeats, "repeats", 0, "make each measurement `N` times, whatever the plan says")
}

// args are the flags that were given, to pass on.
func (l planLimits) args() []string {
	var args []string
	if l.time != 0 {
		args = append(args, "--time-limit="+l.time.String())
	}
	if l.memory != 0 {
		args = append(args, "--memory-limit="+l.memory.String())
	}
	if l.repeats != 0 {
		args = append(args, "--repeats="+strconv.Itoa(l.repeats))
	}
	return args
}

// loadPlan reads a built-in plan, which does without a missing solver or peer, or a
// manifest, which does not.
func (s *session) loadPlan(cmd *cobra.Command, name string, limits planLimits) (*bench.Plan, error) {
	for _, flag := range []string{"engine", "solver", "incremental", "bounded-only", "dimacs", "jobs", "max-memory"} {
		if cmd.Flags().Changed(flag) {
			return nil, fmt.Errorf("--%s does not reach the measurements: set it in a manifest (keyhole bench run --help shows one)", flag)
		}
	}
	manifest, builtin := bench.Builtin(name)
	var in io.Reader = bytes.NewReader(manifest)
	if !builtin {
		file, path, err := openInput(name)
		if err != nil {
			return nil, fmt.Errorf("%w; the built-in plans are quick and full", err)
		}
		defer file.Close()
		in, name = file, path
	}
	plan, err := bench.ReadPlan(in, bench.PlanOptions{
		Path: name, Inspect: inspector{}.inspect, Available: available, Lenient: builtin,
		Limits: bench.Limits{Seconds: limits.time.Seconds(), Megabytes: float64(limits.memory) / 1e6, Repeats: limits.repeats},
	})
	if err != nil {
		return nil, err
	}
	for _, reason := range plan.LeftOut {
		s.warn("part of the plan is left out: %s", reason)
	}
	return plan, nil
}

func available(setup bench.Setup) error {
	if setup.Engine == bench.SPIN {
		return spin.Available()
	}
	_, err := chooseBackend(cmp.Or(setup.Solver, "gini"))
	return err
}

// inspector checks a command without running it, and remembers the digest of each
// file that it has found readable.
type inspector map[string][]byte

func (known inspector) inspect(folder string, args []string) (digest string, err error) {
	dry := newSession()
	cmd, args, err := rootCommand(dry).Find(args)
	switch {
	case err != nil:
		return "", errors.New(strings.SplitN(err.Error(), "\n", 2)[0])
	case !cmd.HasParent():
		return "", errors.New("that is no command")
	case cmd.Name() == "spin":
		return "", errors.New("the engine spin takes only trace, and capacity with --suite")
	case cmd.GroupID != groupQueues && cmd.GroupID != groupNetworks && cmd.GroupID != groupModels && cmd.Parent().Name() != "spin":
		return "", fmt.Errorf("the command %s cannot be measured", cmd.Name())
	}
	if err := cmd.ParseFlags(args); err != nil {
		return "", err
	}
	operands := cmd.Flags().Args()
	if err := cmp.Or(dry.flags.check(), cmd.ValidateArgs(operands), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
		return "", fmt.Errorf("%s: %w", cmd.Name(), err)
	}
	if needed := map[string]string{"conform": "relation", "distinguish": "mutant", "testability": "env"}[cmd.Name()]; needed != "" && !cmd.Flags().Changed(needed) {
		return "", fmt.Errorf("%s needs --%s", cmd.Name(), needed)
	}
	if cmd.Name() == "trace" {
		operands = operands[:1] // then comes a word
	}
	hash := sha256.New()
	for _, file := range inputFiles(cmd, operands) {
		sum, err := known.check(folder, file, dry.flags.reader)
		if err != nil {
			return "", err
		}
		hash.Write(sum)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil)), nil
}

// inputFile is an operand, or the value of the flag that names it.
type inputFile struct{ flag, text string }

func inputFiles(cmd *cobra.Command, operands []string) []inputFile {
	var files []inputFile
	for _, text := range operands {
		files = append(files, inputFile{text: text})
	}
	for _, name := range []string{"env", "mutant", "domain", "suite", "log", "map"} {
		if cmd.Flags().Changed(name) {
			files = append(files, inputFile{name, cmd.Flags().Lookup(name).Value.String()})
		}
	}
	return files
}

// check reads a file as the command would.
func (known inspector) check(folder string, f inputFile, options format.Options) (digest []byte, err error) {
	within := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(folder, path)
	}
	o := operand{path: f.text}
	if _, err := os.Stat(within(f.text)); err != nil && !slices.Contains([]string{"suite", "log", "map"}, f.flag) {
		o = parseOperand(f.text)
	}
	if o.path == "-" {
		return nil, errors.New("a measurement cannot read standard input")
	}
	options.Path, options.Name, options.Select = within(o.path), o.name, o.machine
	key := fmt.Sprint(f.flag, options)
	if known[key] != nil {
		return known[key], nil
	}
	file, path, err := openInput(options.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	switch in := io.TeeReader(file, hash); f.flag {
	case "suite":
		_, err = format.ReadSuite(in, path)
	case "log", "map":
	default:
		_, err = format.Read(in, options)
	}
	if err == nil {
		_, err = io.Copy(hash, file)
		known[key] = hash.Sum(nil)
	}
	return known[key], err
}
