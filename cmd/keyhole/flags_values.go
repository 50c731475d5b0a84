package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/keyhole/keyhole/solver"
)

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value *T
	words []string
}

// choiceFlag adds a flag, with shell completion, whose default is the first
// option. If that is empty, the flag has no default.
func choiceFlag[T ~string](cmd *cobra.Command, value *T, name, usage string, options ...T) {
	*value = options[0]
	c := choice[T]{value, wordsOf(options)}
	flagsOf(cmd).Var(c, name, usage+": "+strings.Join(c.words, ", "))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp)))
}

// wordsOf lists the options that are not empty.
func wordsOf[T ~string](options []T) (words []string) {
	for _, option := range options {
		if option != "" {
			words = append(words, string(option))
		}
	}
	return words
}

func (c choice[T]) String() string { return string(*c.value) }

func (c choice[T]) Type() string { return "name" }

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
	cmd.Flags().VarP((*boundValue)(bound), name, short, usage)
}

func (b *boundValue) Type() string { return "N" }

func (b *boundValue) String() string {
	if solver.Bound(*b) == solver.NoBound {
		return ""
	}
	return strconv.Itoa(solver.Bound(*b).Or(0))
}

func (b *boundValue) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > maxBound {
		return fmt.Errorf("a bound is a whole number from 0 to %d", maxBound)
	}
	*b = boundValue(solver.AtMost(n))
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

// flagsOf is where a flag of cmd belongs. Those of the root go with every command.
func flagsOf(cmd *cobra.Command) *pflag.FlagSet {
	if cmd.Name() == "keyhole" {
		return cmd.PersistentFlags()
	}
	return cmd.Flags()
}

func regexpFlag(cmd *cobra.Command, pattern **regexp.Regexp, name, usage string) {
	flagsOf(cmd).Func(name, usage, func(text string) (err error) {
		*pattern, err = regexp.Compile(text)
		return err
	})
}

// listFlag adds a flag that takes names separated by commas, and may be repeated.
func listFlag(cmd *cobra.Command, list *[]string, name, usage string) {
	flagsOf(cmd).Func(name, usage, func(text string) error {
		*list = append(*list, splitOutsideBrackets(text)...)
		return nil
	})
}

// splitOutsideBrackets splits a list at its commas, but keeps RST(ZERO,ZERO,0) whole.
func splitOutsideBrackets(list string) []string {
	depth := 0
	var items []string
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		if depth > 0 {
			items[len(items)-1] += "," + item
		} else {
			items = append(items, item)
		}
		depth += strings.Count(item, "(") + strings.Count(item, "[") - strings.Count(item, ")") - strings.Count(item, "]")
	}
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}
