package spin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/keyhole/keyhole/internal/atomicfile"
	"github.com/keyhole/keyhole/internal/tether"
	"github.com/keyhole/keyhole/models/queue"
)

// Available returns an error unless SPIN and a C compiler are on the path.
func Available() error {
	for _, program := range []string{"spin", "cc"} {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("SPIN as a peer needs the program %s, which is not on the path", program)
		}
	}
	return nil
}

// Result is what an exhaustive search of the composition found.
type Result struct {
	// Seen is the length of the longest prefix of a word that the tester can see.
	Seen int
	// Exception is the length of the shortest prefix that is an exception trace, or
	// -1 if none is.
	Exception int
	// Need is the greatest length that each queue reaches outside the trap.
	Need queue.Capacities
	// States is the number of states that the verifier stored.
	States int
	// CompileTime covers both SPIN and the C compiler.
	CompileTime, SearchTime time.Duration
}

// ErrMemory says that the verifier reached its memory limit.
var ErrMemory = errors.New("the memory limit was reached by SPIN's verifier")

// Options are the options of [System.Verify].
type Options struct {
	// Megabytes limits the verifier's memory, unless it is 0.
	Megabytes int
}

// Verify compiles SPIN's verifier and runs it. If the context ends, the error is
// its cause and only the times are set.
func (s *System) Verify(ctx context.Context, options Options) (Result, error) {
	if err := Available(); err != nil {
		return Result{}, err
	}
	folder, err := os.MkdirTemp("", "keyhole-spin-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(folder)
	result := Result{Exception: -1}
	start := time.Now()
	err = s.compile(ctx, folder, options.Megabytes)
	if result.CompileTime = time.Since(start); err != nil {
		return result, err
	}
	// The hash table grows by itself; a small one keeps small searches quick.
	output, err := run(ctx, folder, filepath.Join(folder, "pan"), "-E", "-n", "-w20", fmt.Sprint("-m", s.depth()))
	result.SearchTime = time.Since(start) - result.CompileTime
	if strings.Contains(output, "-DMEMLIM bound") || strings.Contains(output, "out of memory") {
		return result, ErrMemory
	}
	if err != nil {
		return result, err
	}
	return result, s.parse(output, &result)
}

func (s *System) compile(ctx context.Context, folder string, megabytes int) error {
	if err := atomicfile.Write(filepath.Join(folder, "system.pml"), s.WritePromela); err != nil {
		return err
	}
	if _, err := run(ctx, folder, "spin", "-a", "system.pml"); err != nil {
		return err
	}
	flags := []string{"-O2", "-w", "-DSAFETY", fmt.Sprint("-DVECTORSZ=", s.vectorBytes()), "-o", "pan", "pan.c"}
	if megabytes > 0 {
		flags = append(flags, fmt.Sprint("-DMEMLIM=", max(megabytes*1_000_000>>20, 1)))
	}
	_, err := run(ctx, folder, "cc", flags...)
	return err
}

func run(ctx context.Context, folder, program string, args ...string) (string, error) {
	cmd := tether.Command(ctx, program, args...)
	cmd.Dir, cmd.Env = folder, append(os.Environ(), "TMPDIR="+folder) // a killed compiler leaves its files
	output, err := cmd.CombinedOutput()
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return string(output), fmt.Errorf("%s: %w: %.500s", filepath.Base(program), err, output)
	}
	return string(output), nil
}

func (s *System) parse(output string, result *Result) error {
	if !strings.Contains(output, "errors: 0") || strings.Contains(output, "depth too small") || strings.Contains(output, "not completed") {
		return fmt.Errorf("SPIN's search was not exhaustive: %.500s", output)
	}
	records := map[string]int{"trap": -1}
	for line := range strings.Lines(output) {
		var name string
		var value int
		if _, err := fmt.Sscanf(line, "record %s %d", &name, &value); err == nil {
			records[name] = value
		}
		var states float64 // large counts have an exponent
		if _, err := fmt.Sscanf(line, "%g states, stored", &states); err == nil {
			result.States = int(states)
		}
	}
	result.Seen, result.Exception = records["seen"], records["trap"]
	result.Need = queue.Capacities{Input: queue.Capacity(records["inputs"]), Output: queue.Capacity(records["outputs"])}
	if records["outputs"] == s.outputs {
		result.Need.Output = queue.Unbounded
	}
	return nil
}
