package format

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
)

var (
	bareID      = regexp.MustCompile(`^(?:[A-Za-z_]\w*|\d+)$`)
	dotKeywords = []string{"node", "edge", "graph", "digraph", "subgraph", "strict"}
	dotEscapes  = strings.NewReplacer(`"`, `\"`, `\`, `\\`)
)

func quoteID(name string) string {
	if bareID.MatchString(name) && !slices.Contains(dotKeywords, strings.ToLower(name)) {
		return name
	}
	return `"` + dotEscapes.Replace(name) + `"`
}

// fitsDOT rules out what a quoted string cannot hold, or would lose at a line's end.
func fitsDOT(name string) bool {
	return !strings.ContainsAny(name, "\x00\r\ufffd") && !strings.Contains(name, "\\\n")
}

func unwritable(what, format string) error {
	return fmt.Errorf("%s cannot be written in %s so that it reads back the same", what, format)
}

// stateSet is what transition systems and machines share.
type stateSet interface {
	Name() string
	StateCount() int
	StateName(models.State) string
	Initial() []models.State
}

// beginDOT declares every state, so that it keeps its number, and returns their identifiers.
func beginDOT(out *bufio.Writer, m stateSet, final func(models.State) bool) ([]string, error) {
	title := ""
	if m.Name() != "" && fitsDOT(m.Name()) {
		title = quoteID(m.Name()) + " "
	}
	fmt.Fprintf(out, "digraph %s{\n", title)
	ids := make([]string, m.StateCount())
	for s := range models.State(len(ids)) {
		if isStart(m.StateName(s)) || !fitsDOT(m.StateName(s)) {
			return nil, unwritable("the state "+phrase.Excerpt(m.StateName(s)), "DOT")
		}
		if ids[s] = quoteID(m.StateName(s)); final(s) {
			put(out, "  ", ids[s], " [shape=doublecircle];\n")
		} else {
			put(out, "  ", ids[s], ";\n")
		}
	}
	for i, s := range m.Initial() {
		fmt.Fprintf(out, "  %s%d [label=\"\", shape=none];\n  %[1]s%[2]d -> %s;\n", startPrefix, i, ids[s])
	}
	return ids, nil
}

// put writes some strings. A failure is reported when out is flushed.
func put(out *bufio.Writer, parts ...string) {
	for _, part := range parts {
		_, _ = out.WriteString(part)
	}
}

// WriteDOT writes a transition system as a Graphviz digraph.
func WriteDOT(w io.Writer, m *models.LTS) error {
	labels := make([]string, len(m.Actions()))
	for l, action := range m.Actions() {
		labels[l] = `"` + dotEscapes.Replace(action.String()) + `"`
		if parseDOTLabel(labels[l]).isOnlyPair() {
			labels[l] = strings.ReplaceAll(labels[l], "/", `\/`)
		}
		if markedAction(parseDOTLabel(labels[l]).text) != action || !fitsDOT(action.Name) {
			return unwritable("the action "+phrase.Excerpt(action.String()), "DOT")
		}
	}
	out := bufio.NewWriter(w)
	ids, err := beginDOT(out, m, m.IsFinal)
	if err != nil {
		return err
	}
	for _, t := range m.Transitions() {
		put(out, "  ", ids[t.From], " -> ", ids[t.To], " [label=", labels[t.Label], "];\n")
	}
	put(out, "}\n")
	return out.Flush()
}

// WriteMachineDOT writes a Mealy or timed machine as a Graphviz digraph.
func WriteMachineDOT(w io.Writer, m *models.Machine) error {
	out := bufio.NewWriter(w)
	ids, err := beginDOT(out, m, func(models.State) bool { return false })
	if err != nil {
		return err
	}
	labels, timed := map[[2]models.Symbol]string{}, m.Timed()
	for _, r := range m.Rules() {
		symbols := [2]models.Symbol{r.Input, r.Output}
		if labels[symbols] == "" {
			if labels[symbols], err = mealyLabel(pair{m.Inputs()[r.Input], m.Outputs()[r.Output]}); err != nil {
				return err
			}
		}
		put(out, "  ", ids[r.From], " -> ", ids[r.To], " [label=", labels[symbols])
		if timed {
			put(out, `, guard="`, r.Guard.String(), `", delay=`, strconv.FormatInt(int64(r.Delay), 10))
		}
		if !fitsDOT(r.ID) {
			return unwritable("the id "+phrase.Excerpt(r.ID), "DOT")
		}
		if r.ID != "" {
			put(out, ", id=", quoteID(r.ID))
		}
		if r.Interop {
			put(out, ", interop=true")
		}
		put(out, "];\n")
	}
	put(out, "}\n")
	return out.Flush()
}

// mealyLabel picks the plainest spelling that reads back as p.
func mealyLabel(p pair) (string, error) {
	input, output := dotEscapes.Replace(p.input), dotEscapes.Replace(p.output)
	guarded := strings.ReplaceAll(input, "/", `\/`)
	for _, text := range []string{input + "/" + output, input + " / " + output, "?" + guarded + " / !" + output} {
		if l := parseTextLabel(text); l.isOnlyPair() && l.pairs[0] == p && p.input != "" && p.output != "" && fitsDOT(text) {
			return `"` + text + `"`, nil
		}
	}
	return "", unwritable("the label "+phrase.Excerpt(p.input+"/"+p.output), "DOT")
}

// WriteAut writes a transition system in Aldebaran's format, which holds less
// than DOT does; see [AutLosses].
func WriteAut(w io.Writer, m *models.LTS) error {
	labels := make([]string, len(m.Actions()))
	for l, action := range m.Actions() {
		labels[l] = `"` + action.String() + `"`
		text := unquoted(labels[l])
		if autAction(text) != action || strings.ContainsAny(text, "\r\n") || hasSeam(text) || hasOpenQuote(text) {
			return unwritable("the action "+phrase.Excerpt(action.String()), ".aut")
		}
	}
	numbers, _ := autNumbers(m)
	initial, states, entries := numbers[m.Initial()[0]], m.StateCount(), []models.State(nil)
	if len(m.Initial()) > 1 {
		initial, states, entries = strconv.Itoa(states), states+1, m.Initial()
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "des (%s, %d, %d)\n", initial, len(entries)+len(m.Transitions()), states)
	for _, s := range entries {
		put(out, "(", initial, `, "tau", `, numbers[s], ")\n")
	}
	for _, t := range m.Transitions() {
		put(out, "(", numbers[t.From], ", ", labels[t.Label], ", ", numbers[t.To], ")\n")
	}
	return out.Flush()
}

// autNumbers numbers the states from 0, and keeps their names if they are those numbers already.
func autNumbers(m *models.LTS) (numbers []string, kept bool) {
	numbers, kept = make([]string, m.StateCount()), true
	for s := range numbers {
		numbers[s] = m.StateName(models.State(s))
		n, ok := natural(numbers[s])
		kept = kept && ok && n < int64(len(numbers)) && (numbers[s][0] != '0' || numbers[s] == "0")
	}
	for s := 0; s < len(numbers) && !kept; s++ {
		numbers[s] = strconv.Itoa(s)
	}
	return numbers, kept
}

// AutLosses says, in a sentence each, what [WriteAut] cannot keep of m.
func AutLosses(m *models.LTS) []string {
	var losses, final []string
	if _, kept := autNumbers(m); !kept {
		losses = append(losses, "the names of states are lost: .aut numbers them from 0")
	}
	for _, s := range m.Final() {
		final = append(final, models.Quote(m.StateName(s)))
	}
	if final != nil {
		losses = append(losses, "the marks on final states are lost: "+some(final))
	}
	if n := len(m.Initial()); n > 1 {
		losses = append(losses, fmt.Sprintf(".aut has one initial state, so a new one leads to the %d initial states by internal steps", n))
	}
	plain := m.Labels(models.Plain)
	if plain != nil && !slices.ContainsFunc(plain, func(l models.Label) bool { return !hasSuffixMark(m.Action(l)) }) {
		losses = append(losses, "the unmarked actions all end in _i or _o, so they will read back as inputs and outputs")
	}
	return losses
}
