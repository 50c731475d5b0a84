package format

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
)

// markedAction reads ?a, !x, a?, x!, tau, a name for quiescence, or a plain name.
func markedAction(text string) models.Action {
	switch text {
	case "tau":
		return models.Tau
	case "delta", "QUIESCENCE":
		return models.Delta
	}
	last := len(text) - 1
	switch {
	case last < 0:
		return models.Action{}
	case text[0] == '?':
		return models.In(strings.TrimSpace(text[1:]))
	case text[0] == '!':
		return models.Out(strings.TrimSpace(text[1:]))
	case text[last] == '?':
		return models.In(strings.TrimSpace(text[:last]))
	case text[last] == '!':
		return models.Out(strings.TrimSpace(text[:last]))
	}
	return models.Action{Name: text}
}

func hasSuffixMark(a models.Action) bool {
	return len(a.Name) > 2 && (strings.HasSuffix(a.Name, "_i") || strings.HasSuffix(a.Name, "_o"))
}

// direct applies the patterns of the options to an unmarked label.
func (r *reader) direct(l label) (models.Action, error) {
	if l.action.Kind != models.Plain {
		return l.action, nil
	}
	matches := func(pattern *regexp.Regexp) bool { return pattern != nil && pattern.MatchString(l.action.Name) }
	switch input, output := matches(r.options.InputsMatch), matches(r.options.OutputsMatch); {
	case input && output:
		return l.action, r.errorf(l.line, "action %s matches both the pattern for inputs and the one for outputs", phrase.Excerpt(l.action.Name))
	case input:
		return models.In(l.action.Name), nil
	case output:
		return models.Out(l.action.Name), nil
	}
	return l.action, nil
}

// quiescence stands in place of a label that only restates quiescence.
const quiescence models.Label = -1

// newLabel adds an action to a draft.
func (r *reader) newLabel(d *draft, line int, action models.Action) (models.Label, error) {
	switch {
	case action == models.Delta:
		return quiescence, nil
	case action.Name == "" && action != models.Tau:
		return 0, r.errorf(line, "the transition has no action: give it a label, or tau for an internal step")
	}
	action.Name = strings.Clone(action.Name)
	d.labels = append(d.labels, label{action, line})
	return models.Label(len(d.labels) - 1), nil
}

// addTransition adds t, unless it is a self-loop that restates quiescence.
func (r *reader) addTransition(d *draft, line int, t models.Transition) error {
	switch {
	case t.Label != quiescence:
		d.transitions = append(d.transitions, t)
	case t.From == t.To:
		d.quietLoops++
	default:
		return r.errorf(line, "quiescence (delta, QUIESCENCE) can label only a self-loop: it is observed, and changes no state")
	}
	return nil
}

var guardSyntax = regexp.MustCompile(`^([\[(])\s*(\d+)\s*[,;]\s*(\d+|\+?(?i:inf|infinity|∞))\s*([\])])$`)

// parseGuard reads an interval such as [0,2) or (3,inf).
func parseGuard(text string) (models.Guard, error) {
	parts := guardSyntax.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return models.Guard{}, fmt.Errorf("%s is not a guard: write an interval of whole numbers that are not negative, such as [0,2) or (3,inf)", phrase.Excerpt(text))
	}
	low, _ := natural(parts[2])
	high, finite := natural(parts[3])
	guard := models.Guard{Low: models.Ticks(low), High: models.Infinity, LowOpen: parts[1] == "("}
	if finite {
		guard.High, guard.HighClosed = models.Ticks(high), parts[4] == "]"
	}
	switch {
	case max(low, high) > maxTicks:
		return guard, fmt.Errorf("the guard %s is past the limit of %d ticks", phrase.Excerpt(text), int64(maxTicks))
	case guard.Empty():
		return guard, fmt.Errorf("the guard %s is empty", phrase.Excerpt(text))
	}
	return guard, nil
}

func parseDelay(text string) (models.Ticks, error) {
	delay, ok := natural(strings.TrimSpace(text))
	switch {
	case !ok:
		return 0, fmt.Errorf("%s is not a delay: write a whole number that is not negative", phrase.Excerpt(text))
	case delay > maxTicks:
		return 0, fmt.Errorf("the delay %s is past the limit of %d ticks", phrase.Excerpt(text), int64(maxTicks))
	}
	return models.Ticks(delay), nil
}
