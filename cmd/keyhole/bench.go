package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/bench"
	"github.com/keyhole/keyhole/solver"
)

func benchCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "bench", GroupID: groupResearch, Args: cobra.NoArgs,
		Short:   "Compare engines and solvers, on one machine or many, and report in tables and plots",
		Example: "  keyhole bench run quick -o results.jsonl\n  keyhole bench report results.jsonl -o report",
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(benchRunCommand(s), benchJobsCommand(s), benchReportCommand(s), benchSpinCommand(s))
	return cmd
}

func benchRunCommand(s *session) *cobra.Command {
	var (
		limits  planLimits
		results string
		part    = shard{1, 1}
	)
	cmd := &cobra.Command{
		Use: "run PLAN", Args: onePlan,
		Short: "Make the measurements of a plan: quick, full, or a manifest",
		Long: `Run measures each instance of a plan under each setup, one process a measurement, and
appends the results to a file of JSON Lines. Run it again and it makes only the
measurements that the file lacks.

PLAN is quick (under a minute), full (the tables of BENCHMARKS.md), or a manifest:

  {"format": 1, "time_limit_seconds": 10, "repeats": 3, "experiments": [
    {"command": "cover", "models": ["models/*.dot"], "bounds": [4, 8]},
    {"family": "col", "sizes": [30, 60], "seeds": [1, 2], "engines": ["sat"],
     "solvers": ["gini", "gophersat"], "incremental": [true, false]}]}

--timeout stops the whole run, and --time-limit each measurement.`,
		Example: "  keyhole bench run quick\n  keyhole bench run examples/bench/manifest.json --shard 1/2 -o first.jsonl",
		RunE: func(cmd *cobra.Command, args []string) error {
			plan, err := s.loadPlan(cmd, args[0], limits)
			if err != nil {
				return err
			}
			return s.runPlan(plan.Shard(part.index, part.count), results)
		},
	}
	cmd.Flags().StringVarP(&results, "output", "o", "results.jsonl", "append the results to this `file`")
	cmd.Flags().Var(&part, "shard", "measure only part i of n, counted from 1")
	limits.register(cmd)
	return cmd
}

func onePlan(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("name one plan: quick, full, or a manifest file")
	}
	return nil
}

// shard is a flag such as 2/8.
type shard struct{ index, count int }

func (p *shard) Type() string   { return "i/n" }
func (p *shard) String() string { return fmt.Sprintf("%d/%d", p.index, p.count) }

func (p *shard) Set(text string) error {
	index, count, _ := strings.Cut(text, "/")
	p.index, _ = strconv.Atoi(index) // 0 if it is no number
	p.count, _ = strconv.Atoi(count)
	if p.index < 1 || p.index > p.count {
		return errors.New("write i/n with i from 1 to n, such as 2/8")
	}
	return nil
}

type benchRunAnswer struct {
	envelope
	Results      string                `json:"results"`
	Measurements int                   `json:"measurement_count"`
	Resumed      int                   `json:"resumed_count"`
	Outcomes     map[bench.Outcome]int `json:"outcomes"`
	Errors       []string              `json:"errors"`
}

func (s *session) runPlan(plan *bench.Plan, results string) error {
	runner := bench.Runner{
		Program: ownProgram(), Version: version(), Warn: func(message string) { s.warn("%s", message) },
		Progress: solver.Settings{Progress: s.progress.listener()}.Report,
	}
	summary, err := runner.Run(s.ctx, plan, results)
	if err != nil && s.ctx.Err() == nil {
		return err
	}
	body := benchRunAnswer{Results: results, Measurements: len(summary.Records), Resumed: summary.Resumed, Outcomes: map[bench.Outcome]int{}, Errors: []string{}}
	body.Verdict = "ran"
	for _, record := range summary.Records {
		if body.Outcomes[record.Outcome]++; record.Outcome == bench.Failed {
			body.Verdict = "error"
			body.Errors = append(body.Errors, fmt.Sprintf("%s %s, %v: %s", record.Instance.Question, record.Instance.Name(), record.Setup, record.Message))
		}
	}
	if err != nil {
		body.Verdict = verdictUnknown
	}
	return s.answer(&body, body.print)
}

func (a *benchRunAnswer) print(p *printer) {
	ending := "Finished"
	if a.Verdict == verdictUnknown {
		ending = "Stopped (" + a.Stopped + ")"
	}
	p.line("%s with %s in %s, %d of them from an earlier run.", ending, count(a.Measurements, "measurement"), a.Results, a.Resumed)
	for _, outcome := range slices.Sorted(maps.Keys(a.Outcomes)) {
		p.line("  %-9s %d", outcome, a.Outcomes[outcome])
	}
	for _, failure := range a.Errors {
		p.line("Error in %s", failure)
	}
	if a.Verdict == verdictUnknown {
		p.line("Run the same command again to resume.")
	} else {
		p.line("For tables and plots: keyhole bench report %s -o report", shellLine(a.Results))
	}
}
