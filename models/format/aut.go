package format

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
)

// maxUnmentioned is how many states may exist on a header's word alone.
const maxUnmentioned = 1_000_000

// autParser reads an Aldebaran file.
type autParser struct {
	*reader
	*draft
	byLabel map[string]models.Label
	// Until the end, a state with a small number is that number, which needs no
	// look-up. Any other is the complement of its index in named.
	smallBelow int64
	mentioned  []bool // by number
	numbered   int    // how many of them are
	named      names

	claimedStates, claimedTransitions int64
}

func (r *reader) parseAut(text string) ([]*draft, error) {
	p := autParser{reader: r, draft: &draft{}, byLabel: map[string]models.Label{}, smallBelow: min(int64(len(text))+maxUnmentioned, 2*maxStates)}
	count := 0
	for line, row := range rows(text, "") {
		var err error
		switch {
		case row[0] == '#':
		case p.line == 0:
			err = p.header(line, row)
			p.transitions = make([]models.Transition, 0, min(p.claimedTransitions, int64(len(text)/len("(0,a,0)\n"))))
		default:
			count++
			err = p.transition(line, row)
		}
		if err != nil {
			return nil, err
		}
	}
	if count == 0 && p.claimedTransitions > 0 {
		return nil, r.errorf(p.line, "the header says %d transitions, and none follows: the file may be cut short", p.claimedTransitions)
	}
	p.settleStates()
	if int64(len(p.states.list)) > max(p.claimedStates, 1) && p.isolated(p.initial[0]) {
		return nil, r.errorf(p.line, "the initial state %s is in no transition", models.Quote(p.states.list[p.initial[0]]))
	}
	r.checkCount(p.line, "transitions", p.claimedTransitions, count)
	p.applySuffixMarks()
	return []*draft{p.draft}, nil
}

// triple splits "(a, b, c)" at its first and last comma.
func triple(row string) (a, b, c string, ok bool) {
	row = strings.TrimRight(row, ", \t")
	first, last := strings.IndexByte(row, ','), strings.LastIndexByte(row, ',')
	if first == last || row[0] != '(' || row[len(row)-1] != ')' {
		return "", "", "", false
	}
	a, c = unquoted(row[1:first]), unquoted(row[last+1:len(row)-1])
	return a, unquoted(row[first+1 : last]), c, a != "" && c != ""
}

func unquoted(field string) string {
	field = strings.TrimSpace(field)
	if last := len(field) - 1; last > 0 && field[0] == '"' && field[last] == '"' {
		return strings.TrimSpace(field[1:last])
	}
	return field
}

func (p *autParser) header(line int, row string) error {
	p.line = line
	initial, transitions, states, ok := triple(strings.TrimSpace(row[min(len("des"), len(row)):]))
	var hasStates, hasTransitions bool
	p.claimedStates, hasStates = natural(states)
	p.claimedTransitions, hasTransitions = natural(transitions)
	if !ok || !hasStates || !hasTransitions {
		return p.errorf(line, "the header must be des (initial state, transitions, states), not %s", phrase.Excerpt(row))
	}
	if err := p.checkSize(line, p.claimedStates, p.claimedTransitions); err != nil {
		return err
	}
	s, err := p.state(line, initial)
	p.initial = []models.State{s}
	return err
}

func (p *autParser) transition(line int, row string) (err error) {
	from, text, to, ok := triple(row)
	if !ok {
		return p.errorf(line, "a transition must be (from, label, to), not %s", phrase.Excerpt(row))
	}
	var t models.Transition
	if t.Label, ok = p.byLabel[text]; !ok {
		if err := p.checkLabel(line, text); err != nil {
			return err
		}
		if t.Label, err = p.newLabel(p.draft, line, autAction(text)); err != nil {
			return err
		}
		p.byLabel[text] = t.Label
	}
	if t.From, err = p.state(line, from); err != nil {
		return err
	}
	if t.To, err = p.state(line, to); err != nil {
		return err
	}
	return p.addTransition(p.draft, line, t)
}

// seam is what stands between the labels of two transitions.
var seam = regexp.MustCompile(`,\s*\w+\s*\)[\s,]*\(\s*\w+\s*,`)

// checkLabel catches the slips that splitting at the first and last comma would hide.
func (p *autParser) checkLabel(line int, text string) error {
	if hasOpenQuote(text) {
		return p.errorf(line, "the quote in the label %s is not closed", phrase.Excerpt(text))
	}
	if hasSeam(text) {
		return p.errorf(line, "the line has several transitions: put each on a line of its own")
	}
	return nil
}

func hasOpenQuote(label string) bool { return strings.LastIndexByte(label, '"') == 0 }

func hasSeam(label string) bool {
	at := seam.FindStringIndex(label)
	return at != nil && strings.Count(label[:at[0]], "(") == strings.Count(label[:at[0]], ")")
}

func autAction(text string) models.Action {
	if text == "i" {
		return models.Tau
	}
	return markedAction(text)
}

func (p *autParser) state(line int, name string) (models.State, error) {
	n, numbered := natural(name)
	if !numbered || n >= p.smallBelow {
		if fields := strings.Fields(name); len(fields) > 2 && strings.Contains(fields[1], "/") {
			return 0, p.errorf(line, "probabilistic .aut files are not supported, and %s is a distribution", phrase.Excerpt(name))
		}
		return ^models.State(p.named.add(name)), nil
	}
	p.mention(int(n))
	return models.State(n), nil
}

func (p *autParser) mention(n int) {
	if missing := n + 1 - len(p.mentioned); missing > 0 {
		p.mentioned = append(p.mentioned, make([]bool, missing)...)
	}
	if !p.mentioned[n] {
		p.mentioned[n] = true
		p.numbered++
	}
}

// settleStates lists the numbered states in order, with those that only the
// header counts, and then the named ones.
func (p *autParser) settleStates() {
	found := p.numbered + len(p.named.list)
	if extra := p.claimedStates - int64(found); p.named.list == nil && 0 < extra && extra <= maxUnmentioned && int64(len(p.mentioned)) <= p.claimedStates {
		p.warnf(p.line, "the header says %d states, but the file mentions %d: the rest have no transitions", p.claimedStates, found)
		for n := range int(p.claimedStates) {
			p.mention(n)
		}
	} else {
		p.checkCount(p.line, "states", p.claimedStates, found)
	}
	p.states.list = make([]string, 0, p.numbered+len(p.named.list))
	place := make([]models.State, len(p.mentioned))
	for n, mentioned := range p.mentioned {
		if mentioned {
			place[n], p.states.list = models.State(len(p.states.list)), append(p.states.list, strconv.Itoa(n))
		}
	}
	if len(place) == p.numbered && p.named.list == nil {
		return // each number is its own place
	}
	p.states.list = append(p.states.list, p.named.list...)
	settled := func(s models.State) models.State {
		if s < 0 {
			return models.State(p.numbered) + ^s
		}
		return place[s]
	}
	p.initial[0] = settled(p.initial[0])
	for i, t := range p.transitions {
		p.transitions[i].From, p.transitions[i].To = settled(t.From), settled(t.To)
	}
}

// applySuffixMarks reads a_i and x_o as marks, unless the file has labels with no mark at all.
func (p *autParser) applySuffixMarks() {
	bare := func(l label) bool {
		action, _ := p.direct(l) // a label that matches both patterns is reported later
		return action.Kind == models.Plain && !hasSuffixMark(action)
	}
	if slices.ContainsFunc(p.labels, bare) {
		return
	}
	for i, l := range p.labels {
		if l.action.Kind == models.Plain && hasSuffixMark(l.action) {
			name := l.action.Name[:len(l.action.Name)-2]
			if p.labels[i].action = models.Out(name); strings.HasSuffix(l.action.Name, "_i") {
				p.labels[i].action = models.In(name)
			}
		}
	}
}
