package main

import (
	"bufio"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

// printer writes an answer as text. A failed write is reported when it is flushed.
type printer struct {
	*bufio.Writer
	offered func() witness // the first witness, for --svg
}

// line prints one line.
func (p *printer) line(format string, args ...any) { _, _ = fmt.Fprintf(p, format+"\n", args...) }

// table prints rows whose cells are separated by tabs, in aligned columns.
func (p *printer) table(rows []string) {
	table := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, row)
	}
	_ = table.Flush() // the printer keeps the error
}

func count[N ~int | ~int64 | ~uint64](n N, noun string) string { return phrase.Count(n, noun) }

// shownItems is how much of a list fits in a line.
const shownItems = 8

func firstFew[T any](items []T, separator string, text func(T) string) string {
	return phrase.Few(items, shownItems, separator, text)
}

func fewNames(names []string) string { return firstFew(names, ", ", models.Quote) }

// shownActions is as much of a word as fits in a line or two.
const shownActions = 24

func abridged(word models.Word) string {
	if len(word) <= shownActions {
		return word.String()
	}
	return fmt.Sprintf("%v (%d more) %v", word[:shownActions/2], len(word)-shownActions, word[len(word)-shownActions/2:])
}

// actionSets writes the first few sets of a family as alternatives, or all if most is 0.
func actionSets(family [][]models.Action, most int) string {
	var sets []string
	for i, set := range family {
		if i == most && most > 0 {
			sets = append(sets, fmt.Sprintf("%d more", len(family)-most))
			break
		}
		sets = append(sets, format.ActionSet(set))
	}
	return strings.Join(sets, " or ")
}

// afterWord places something in time, within a sentence.
func afterWord(word models.Word) string {
	if len(word) == 0 {
		return "at the start"
	}
	return "after " + abridged(word)
}

// inTime names the time domain, where it matters, at the end of a sentence.
func inTime(timed bool, time models.TimeDomain) string {
	switch {
	case !timed:
		return ""
	case time == models.TickTime:
		return ", in ticks"
	}
	return ", in dense time"
}

// ending says, as a predicate, how a step ends.
func ending(step models.Step, timed bool) string {
	switch step.Outcome {
	case models.Livelock:
		return "ends in a livelock"
	case models.Undefined:
		if last := len(step.Messages) - 1; last >= 0 {
			return fmt.Sprintf("finds no transition of %s for %s", models.Quote(step.Receivers[last]), models.Quote(step.Messages[last]))
		}
		return "finds no transition for " + models.Quote(step.Input)
	}
	if timed {
		return fmt.Sprintf("gives %s after %d", models.Quote(step.Output), step.Delay)
	}
	return "gives " + models.Quote(step.Output)
}
