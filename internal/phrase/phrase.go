// Package phrase words the counts and lists in messages, answers and reports.
package phrase

import (
	"fmt"
	"strings"
)

// Count writes "1 test" or "2 tests".
func Count[N ~int | ~int64 | ~uint64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Few joins at most so many of the items, and counts the rest: "a, b, and 3 more".
func Few[T any](items []T, most int, separator string, text func(T) string) string {
	var shown []string
	for _, item := range items[:min(len(items), most)] {
		shown = append(shown, text(item))
	}
	if len(items) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(shown, separator)
}

// Excerpt quotes the start of a text that may be long, or hold control codes.
func Excerpt(text string) string {
	const most = 60
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "..."
	}
	return fmt.Sprintf("%q", text)
}
