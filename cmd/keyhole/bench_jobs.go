package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/bench"
)

func benchJobsCommand(s *session) *cobra.Command {
	var (
		limits planLimits
		folder string
		shards int
		slurm  bool
	)
	cmd := &cobra.Command{
		Use: "jobs PLAN", Args: onePlan,
		Short: "Print a plan as a job list for GNU parallel, or as a Slurm array",
		Long: `Jobs checks a plan, and prints one shell command a line. Each runs one shard into a
result file of its own. Paths are absolute, so the list runs from any folder of any
machine that shares the files. Run it again and it resumes.`,
		Example: `  keyhole bench jobs quick -o results | parallel -j 2
  keyhole bench jobs full --shards 8 --slurm -o results | sbatch
  keyhole bench report results/*.jsonl`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if shards < 0 || args[0] == "-" {
				return errors.New("--shards cannot be negative, and jobs cannot read their plan from standard input")
			}
			plan, err := s.loadPlan(cmd, args[0], limits)
			if err != nil {
				return err
			}
			list, err := newJobList(args[0], limits, folder, min(cmp.Or(shards, math.MaxInt), plan.InstanceCount()))
			if err != nil {
				return err
			}
			return s.printJobs(list, plan, slurm)
		},
	}
	cmd.Flags().StringVarP(&folder, "output", "o", "results", "have the jobs write their results to this `folder`")
	cmd.Flags().IntVar(&shards, "shards", 0, "make `N` jobs (default: one for each instance)")
	cmd.Flags().BoolVar(&slurm, "slurm", false, "print a script for sbatch")
	limits.register(cmd)
	return cmd
}

type jobList struct {
	command []string // all but the shard and the result file
	folder  string
	shards  int
}

func newJobList(plan string, limits planLimits, folder string, shards int) (jobList, error) {
	folder, err := filepath.Abs(folder)
	if _, builtin := bench.Builtin(plan); !builtin && err == nil {
		plan, err = filepath.Abs(plan)
	}
	if err != nil {
		return jobList{}, err
	}
	if strings.ContainsAny(ownProgram()+plan+folder, "\n\r") {
		return jobList{}, errors.New("a path with a line break cannot stand in a job list")
	}
	return jobList{slices.Concat([]string{ownProgram(), "bench", "run", plan}, limits.args()), folder, shards}, os.MkdirAll(folder, 0o777)
}

// job is the command for one shard; index is its number, or shell text that gives it.
func (l jobList) job(index string) string {
	return fmt.Sprintf("%s --shard %s/%d -o %s%[2]s-of-%[3]d.jsonl", shellLine(l.command...), index, l.shards, shellLine(filepath.Join(l.folder, "shard-")))
}

// slurmScript asks for the time of the longest shard with every measurement at its
// limit, and for two processors, since auto races two engines.
func (l jobList) slurmScript(plan *bench.Plan) string {
	seconds, megabytes := 0.0, 0.0
	for i := range l.shards {
		worst := plan.Shard(i+1, l.shards).Worst()
		seconds, megabytes = max(seconds, worst.Seconds), max(megabytes, worst.Megabytes)
	}
	const spareMinutes, spareMegabytes = 5, 500 // for the runner itself
	return fmt.Sprintf(`#!/bin/sh
#SBATCH --job-name=keyhole
#SBATCH --array=1-%d
#SBATCH --cpus-per-task=2
#SBATCH --mem=%.0fM
#SBATCH --time=%.0f
exec %s`, l.shards, megabytes+spareMegabytes, math.Ceil(seconds/60)+spareMinutes, l.job(`"$SLURM_ARRAY_TASK_ID"`))
}

func (s *session) printJobs(list jobList, plan *bench.Plan, slurm bool) error {
	body := struct {
		envelope
		Instances    int      `json:"instance_count"`
		Measurements int      `json:"measurement_count"`
		Jobs         []string `json:"jobs"`
		Slurm        string   `json:"slurm"`
	}{Instances: plan.InstanceCount(), Measurements: plan.MeasurementCount(), Jobs: []string{}, Slurm: list.slurmScript(plan)}
	for i := range list.shards {
		body.Jobs = append(body.Jobs, list.job(fmt.Sprint(i+1)))
	}
	return s.answer(&body, func(p *printer) {
		if slurm {
			p.line("%s", body.Slurm)
		} else {
			p.line("%s", strings.Join(body.Jobs, "\n"))
		}
	})
}

// shellLine quotes words so that a POSIX shell reads them back as they are.
func shellLine(words ...string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,=@"
	quoted := make([]string, len(words))
	for i, word := range words {
		if word == "" || strings.Trim(word, plain) != "" {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}
