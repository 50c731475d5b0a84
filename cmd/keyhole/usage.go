package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// verdicts has what each question can answer, besides unknown.
var verdicts = map[string][]string{
	"capacity":    {"minimal"},
	"compose":     {"composed", "livelock"},
	"conform":     {"holds", "holds-to-bound", "fails"},
	"cover":       {"complete", "partial"},
	"distinguish": {"equivalent", "equivalent-to-bound", "distinguishable"},
	"interop":     {"generated"},
	"intersect":   {"empty", "empty-to-bound", "found"},
	"mutate":      {"complete", "complete-to-bound", "incomplete"},
	"run":         {"pass", "fail", "error", "inconclusive"},
	"simulate":    {"ran"},
	"suite":       {"generated"},
	"testability": {"good", "degraded"},
	"trace":       {"allowed", "exception", "forbidden"},
}

// checkFailOn refuses a verdict that the question never gives: with "fail" in
// place of "fails", a build would stay green whatever conform finds.
func checkFailOn(cmd *cobra.Command, failOn []string) error {
	known, question := verdicts[cmd.Name()]
	known = append(slices.Clone(known), verdictUnknown)
	for _, verdict := range failOn {
		if question && verdict != "" && !slices.Contains(known, verdict) {
			return fmt.Errorf("--fail-on: %q is not a verdict of %s: choose from %s", verdict, cmd.Name(), strings.Join(known, ", "))
		}
	}
	return nil
}

// operandCount accepts from least to most operands, and otherwise shows how the command is written.
func operandCount(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("an operand is missing: write %s", synopsis(cmd))
		case len(args) > most:
			return fmt.Errorf("%q is one operand too many: write %s", args[most], synopsis(cmd))
		}
		return nil
	}
}

func synopsis(cmd *cobra.Command) string { return cmd.Parent().CommandPath() + " " + cmd.Use }

// explainFlag says, of a flag that the command lacks, where to look or which bound it takes.
func explainFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	name := unknown.GetSpecifiedName()
	switch {
	case (name == "k" || name == "max-inputs") && cmd.Flags().Lookup("max-actions") != nil:
		return fmt.Errorf("%w; the bound of %s counts all actions: use --max-actions", err, cmd.Name())
	case name == "max-actions" && cmd.Flags().Lookup("max-inputs") != nil:
		return fmt.Errorf("%w; the bound of %s counts inputs: use -k", err, cmd.Name())
	}
	return fmt.Errorf("%w; '%s --help' lists the flags", err, cmd.CommandPath())
}
