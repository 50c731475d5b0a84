// Package models says what a machine is and how it takes one step: labelled
// transition systems, timed machines and their networks, and test suites.
package models

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Kind is the part that an action plays.
type Kind uint8

// The kinds of action.
const (
	Plain    Kind = iota // visible, with no direction
	Input                // written ?a
	Output               // written !x
	Internal             // written tau
	Quiet                // observed quiescence, written delta; never on a transition
)

// Action labels a transition, or stands in a word.
type Action struct {
	Kind Kind
	Name string
}

// The two actions that have no name.
var (
	Tau   = Action{Kind: Internal}
	Delta = Action{Kind: Quiet}
)

// In is the input ?name.
func In(name string) Action { return Action{Input, name} }

// Out is the output !name.
func Out(name string) Action { return Action{Output, name} }

// ParseAction reads what [Action.String] writes.
func ParseAction(text string) Action {
	switch {
	case text == "tau":
		return Tau
	case text == "delta":
		return Delta
	case strings.HasPrefix(text, "?"):
		return In(text[1:])
	case strings.HasPrefix(text, "!"):
		return Out(text[1:])
	}
	return Action{Plain, text}
}

// String gives ?a, !x, tau, delta or a plain name.
func (a Action) String() string {
	switch a.Kind {
	case Input:
		return "?" + a.Name
	case Output:
		return "!" + a.Name
	case Internal:
		return "tau"
	case Quiet:
		return "delta"
	default:
		return a.Name
	}
}

// MarshalText makes an action a string in JSON.
func (a Action) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (a *Action) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		return errors.New("an action has no name")
	}
	*a = ParseAction(string(text))
	return nil
}

// Word is a sequence of actions.
type Word []Action

// ParseWord reads actions separated by spaces; see [Fields] for quoting.
func ParseWord(text string) (Word, error) {
	fields, err := Fields(text)
	word := make(Word, len(fields))
	for i, field := range fields {
		word[i] = ParseAction(field)
	}
	return word, err
}

// String writes the word as [ParseWord] reads it.
func (w Word) String() string {
	fields := make([]string, len(w))
	for i, a := range w {
		fields[i] = Quote(a.String())
	}
	return strings.Join(fields, " ")
}

// Only is the word's projection onto one kind of action.
func (w Word) Only(kind Kind) Word {
	part := Word{}
	for _, a := range w {
		if a.Kind == kind {
			part = append(part, a)
		}
	}
	return part
}

// Fields splits text at white space. Any part of a field may stand in double
// quotes, with Go's escapes, so "?a b" and ?"a b" are the same field.
func Fields(text string) ([]string, error) {
	var fields []string
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		var field strings.Builder
		for {
			end := strings.IndexFunc(text, func(r rune) bool { return r == '"' || unicode.IsSpace(r) })
			if end < 0 {
				end = len(text)
			}
			field.WriteString(text[:end])
			if text = text[end:]; !strings.HasPrefix(text, `"`) {
				break
			}
			quoted, err := strconv.QuotedPrefix(text)
			if err != nil {
				return nil, fmt.Errorf("a quote is not closed, or holds a bad escape, at %.40s", text)
			}
			inner, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
			field.WriteString(inner)
			text = text[len(quoted):]
		}
		fields = append(fields, field.String())
	}
	return fields, nil
}

// Quote writes a name as one field for [Fields], in quotes only if it needs them.
func Quote(name string) string {
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r == '"' || r == ' ' || !unicode.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}
