package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/harness"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver"
)

type runFlags struct {
	harness.Options
	endpointFlags
	capacity                    solver.Bound
	reset, mapPath, junit, logs string
}

func runCommand(s *session) *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:     "run SUITE (-- PROGRAM [ARG...] | --connect HOST:PORT)",
		GroupID: groupRunning,
		Short:   "Run a suite against a program or a server",
		Long: `Run a suite against a program, on its stdin and stdout, or against a TCP server.
Each test gets a new process or connection. A message is one line, without its
? or ! mark, unless --map translates it.

A test passes, fails, is inconclusive (nothing was wrong, but it missed its target)
or is an error (a crash, a hang or no connection). Tests of a program run in
parallel; those of a server run one at a time unless --jobs says otherwise.`,
		Example: `  keyhole cover examples/smtp/server.dot -o suite.json
  keyhole run suite.json -- keyhole play examples/smtp/server.dot
  keyhole run suite.json --map examples/smtp/smtp.map --connect localhost:8025 --junit results.xml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash != 1 && (dash >= 0 || len(args) != 1) {
				return errors.New("run takes one suite, and then -- before a program: keyhole run SUITE -- PROGRAM")
			}
			f.program = args[1:]
			return s.runSuite(args[0], &f)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.connect, "connect", nil, "talk to the server at `[SIDE=]HOST:PORT`; repeat for each side")
	flags.StringArrayVar(&f.sides, "side", nil, "start a shell command for one side, as `SIDE=COMMAND`; repeat for each")
	flags.BoolVar(&f.Relay, "relay", false, "carry and check the messages between the sides")
	flags.StringVar(&f.mapPath, "map", "", "translate between actions and lines by this `file`")
	flags.DurationVar(&f.StartTimeout, "start-timeout", harness.DefaultStartTimeout, "the `time` to connect, be ready or write a first line")
	flags.DurationVar(&f.QuietAfter, "quiet-after", harness.DefaultQuietAfter, "silence for this `time` is delta")
	flags.DurationVar(&f.ReplyTimeout, "reply-timeout", harness.DefaultReplyTimeout, "the `time` to wait where delta would fail the test")
	regexpFlag(cmd, &f.Ready, "ready", "begin each test after a line that matches this `regexp`")
	flags.StringVar(&f.reset, "reset", "", "run this shell `command` before each test")
	flags.IntVar(&f.Repeat, "repeat", 1, "run a test up to `N` times, until it has exercised all its targets")
	boundFlag(cmd, &f.capacity, "output-capacity", "", "fail a test once the output queue could hold more than N messages")
	flags.DurationVar(&f.Tick, "tick", 0, "the `time` of one tick (default 1s for a timed suite)")
	flags.DurationVar(&f.Tolerance, "tolerance", 0, "the `time` by which an output may be early or late (default a quarter of a tick)")
	flags.StringVar(&f.junit, "junit", "", "write the results to this `file` as JUnit XML")
	flags.StringVar(&f.logs, "logs", "", "write a log of each failing test in this `folder`, for trace --log")
	s.svgFlag(cmd)
	return cmd
}

func (s *session) runSuite(path string, f *runFlags) error {
	endpoints, err := f.endpoints()
	if err != nil {
		return err
	}
	suite, err := s.loadSuite(path)
	if err != nil {
		return err
	}
	if err := s.completeRunOptions(f, suite); err != nil {
		return err
	}
	if err := f.prepareFiles(); err != nil {
		return err
	}
	s.stopOnHangup()
	var report *harness.Report
	switch single := endpoints[""]; {
	case suite.Queue != nil && single == nil:
		err = errors.New("a suite of kind queue has no sides, so give one program or address, with no name")
	case suite.Queue != nil:
		report, err = harness.RunQueue(s.ctx, suite.Queue, single, f.Options)
	case single != nil:
		report, err = harness.RunSequences(s.ctx, suite.Sequences, single, f.Options)
	default:
		report, err = harness.RunSides(s.ctx, suite.Sequences, endpoints, f.Options)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return s.answerRun(path, suite, report, f)
}

func (s *session) completeRunOptions(f *runFlags, suite *format.Suite) (err error) {
	switch {
	case min(f.StartTimeout, f.QuietAfter, f.ReplyTimeout) <= 0 || f.Tick < 0 || f.Tolerance < 0:
		return errors.New("time-outs, --quiet-after, --tick and --tolerance must be longer than 0")
	case f.Repeat < 1 || f.capacity.Or(1) == 0:
		return errors.New("--repeat and --output-capacity must be at least 1")
	case suite.Queue != nil && (f.Tick > 0 || f.Tolerance > 0):
		s.warn("--tick and --tolerance do not apply to a suite of kind queue")
	case f.Tick > 0 && 2*f.Tolerance >= f.Tick:
		s.warn("with a tolerance of half a tick or more, a delay that is wrong by one tick can pass")
	}
	s.warnOfFineWaits(suite.Sequences, f.Options)
	f.OutputCapacity, f.Silent, f.Jobs = f.capacity.Or(0), s.flags.reader.Silent, s.flags.jobs
	if f.Jobs == 0 && (len(f.connect) > 0 || len(f.sides) > 0 && !f.Relay) {
		f.Jobs = 1 // tests that meet at one address could disturb each other
	}
	if f.reset != "" {
		if f.Reset = shellCommand(f.reset); f.Jobs > 1 {
			s.warn("with --reset, tests run one at a time")
		}
	}
	if show := s.progress.listener(); show != nil {
		progress := solver.Progress{Activity: "running tests", Total: suite.TestCount()}
		f.Progress = func(harness.Result) {
			progress.Done++
			show(progress)
		}
	}
	f.Map, err = loadMap(f.mapPath)
	return err
}

func (s *session) warnOfFineWaits(tests []models.SequenceTest, options harness.Options) {
	tick := cmp.Or(options.Tick, harness.DefaultTick)
	tolerance := float64(cmp.Or(options.Tolerance, tick/4)) / float64(tick)
	for i, test := range tests {
		for _, step := range test.Steps {
			if step.Wait.IsZero() {
				continue
			}
			ticks, _ := step.Wait.Rat().Float64()
			if off := math.Abs(ticks - math.Round(ticks)); off > 0 && off < tolerance {
				s.warn("test %d waits %v ticks, which is within the tolerance of a whole number: lower --tolerance, or make the suite with --time ticks", i+1, step.Wait)
				return
			}
		}
	}
}

// prepareFiles finds out before a long run that its results could not be saved.
func (f *runFlags) prepareFiles() error {
	if f.logs != "" {
		if err := os.MkdirAll(f.logs, 0o777); err != nil {
			return fmt.Errorf("--logs: %w", err)
		}
	}
	if _, err := os.Stat(filepath.Dir(f.junit)); err != nil {
		return fmt.Errorf("cannot write %s: %w", f.junit, errors.Unwrap(err))
	}
	return nil
}

// stopOnHangup cleans up when the terminal closes. The children, in process groups of their own, do not hear of that.
func (s *session) stopOnHangup() {
	if signal.Ignored(syscall.SIGHUP) {
		return
	}
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	go func() {
		<-hangups
		s.stop(errors.New("the terminal was closed"))
	}()
}
