package main

import (
	"errors"
	"fmt"
	"hash/fnv"
	"os"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/harness"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

func playCommand(s *session) *cobra.Command {
	var options harness.PlayOptions
	var wiring networkFlags
	var mapPath string
	cmd := &cobra.Command{
		Use: "play MODEL...", GroupID: groupRunning,
		Short: "Act as a model or a network on stdin and stdout",
		Long: `Act as a model, or as a network of machines: read one input a line on stdin, and
write one output a line on stdout, without their ? and ! marks. Where the model has
a choice, the seed makes it. Under keyhole run, each attempt varies the seed.`,
		Example: `  printf 'HELO\nQUIT\n' | keyhole play examples/smtp/server.dot
  keyhole run suite.json -- keyhole play examples/smtp/server.dot --latency 20ms`,
		Args: needMachines,
		RunE: func(_ *cobra.Command, operands []string) (err error) {
			for _, operand := range append(operands, mapPath) {
				if parseOperand(operand).path == "-" {
					return errors.New("play reads its inputs from standard input, so no file can come from there")
				}
			}
			if options.Map, err = loadMap(mapPath); err != nil {
				return err
			}
			options.Seed, options.Silent = attemptSeed(options.Seed), s.flags.reader.Silent
			options.Stuck = func(why string) { s.warn("%s, so the model stays silent from now on", why) }
			return s.withoutAnswer(func() error { return s.play(operands, &wiring, options) })
		},
	}
	flags := cmd.Flags()
	flags.Uint64Var(&options.Seed, "seed", 1, "the `number` that settles choices and latencies")
	flags.DurationVar(&options.Latency, "latency", 0, "pause for up to this `time` before each step")
	flags.StringVar(&mapPath, "map", "", "translate between actions and lines by this `file`")
	flags.StringVar(&options.Ready, "ready", "", "write this `line` first, for run --ready")
	choiceFlag(cmd, &options.Unspecified, "unspecified", "what to do on an input that the state lacks", harness.Block, harness.Ignore, harness.Crash)
	flags.DurationVar(&options.Tick, "tick", harness.DefaultTick, "the `time` of one tick")
	flags.DurationVar(&options.Tolerance, "tolerance", 0, "take a wait for the simplest fraction of a tick within this `time` (default a tenth of a tick)")
	wiring.register(cmd)
	return cmd
}

// attemptSeed varies a seed from one attempt of keyhole run to the next, and alike in every run.
func attemptSeed(seed uint64) uint64 {
	attempt := os.Getenv(harness.AttemptVariable)
	if attempt == "" {
		return seed
	}
	hash := fnv.New64a()
	fmt.Fprintln(hash, seed, os.Getenv(harness.TestVariable), attempt)
	return hash.Sum64()
}

func (s *session) play(operands []string, wiring *networkFlags, options harness.PlayOptions) error {
	if wiring.time == models.TickTime && options.Tolerance == 0 {
		options.Tolerance = options.Tick / 2 // every wait is then taken for a whole one
	}
	if len(operands) > 1 || len(wiring.embedded)+len(wiring.renames) > 0 {
		n, err := s.loadNetwork(operands, wiring)
		if err != nil {
			return err
		}
		return harness.PlayNetwork(s.ctx, n.Network, os.Stdin, os.Stdout, options)
	}
	model, err := load(s, operands[0], (*format.File).Model)
	if err != nil {
		return err
	}
	if model.Kind != format.Timed {
		system, err := model.IOTS()
		if err != nil {
			return err
		}
		return harness.Play(s.ctx, system, os.Stdin, os.Stdout, options)
	}
	machine, err := model.Machine()
	if err != nil {
		return err
	}
	n, err := models.NewNetwork([]*models.Machine{machine})
	if err != nil {
		return fmt.Errorf("%s: %w", operands[0], err)
	}
	return harness.PlayNetwork(s.ctx, n, os.Stdin, os.Stdout, options)
}
