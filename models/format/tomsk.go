package format

import (
	"slices"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
)

// tomskSet is the states, inputs or outputs of a Tomsk table.
type tomskSet struct {
	claim
	*names
	what   string
	listed bool // the header names them all
}

type tomskParser struct {
	*reader
	*draft
	stateSet, inputSet, outputSet tomskSet
	transitionCount               claim
	initialNames                  []string
	initialLine                   int
	keysLeft                      []string
}

func (r *reader) parseTomsk(text string) ([]*draft, error) {
	d := &draft{mealy: true}
	p := tomskParser{
		reader: r, draft: d, keysLeft: []string{"f", "s", "i", "o", "n0", "p"},
		stateSet:  tomskSet{names: &d.states, what: "states"},
		inputSet:  tomskSet{names: &d.inputs, what: "inputs"},
		outputSet: tomskSet{names: &d.outputs, what: "outputs"},
	}
	for line, row := range rows(text, "#") {
		fields := strings.Fields(row)
		read := p.row
		if key := strings.ToLower(fields[0]); len(d.rules) == 0 && slices.Contains(p.keysLeft, key) && (len(fields) == 2 || key != "f" && key != "p") {
			p.keysLeft = slices.DeleteFunc(p.keysLeft, func(k string) bool { return k == key })
			fields[0], read = key, p.header
		}
		if err := read(line, fields); err != nil {
			return nil, err
		}
	}
	return []*draft{d}, p.finish()
}

func (p *tomskParser) header(line int, fields []string) error {
	key, values := fields[0], fields[1:]
	if len(values) == 0 {
		return p.errorf(line, "the header line %s has no value", key)
	}
	count, ok := natural(values[0])
	switch {
	case key == "f": // the kind of machine, which the rows show
		return nil
	case key == "n0":
		p.initialNames, p.initialLine = values, line
		return nil
	case !ok:
		return p.errorf(line, "the header line %s must give a count, not %s", key, phrase.Excerpt(values[0]))
	case key == "p":
		p.transitionCount = claim{line, count}
		return p.checkSize(line, 0, count)
	}
	set := map[string]*tomskSet{"s": &p.stateSet, "i": &p.inputSet, "o": &p.outputSet}[key]
	set.claim, set.listed = claim{line, count}, len(values) > 1
	for _, name := range values[1:] {
		set.add(name)
	}
	return p.checkSize(line, p.stateSet.count, max(p.inputSet.count, p.outputSet.count))
}

// find numbers a name, which must be in the header's list if there is one.
func (p *tomskParser) find(line int, set tomskSet, name string) (int32, error) {
	if _, known := set.numbers[name]; set.listed && !known {
		return 0, p.errorf(line, "%s is not among the %s on line %d", phrase.Excerpt(name), set.what, set.line)
	}
	return set.add(name), nil
}

func (p *tomskParser) row(line int, fields []string) (err error) {
	rule := models.Rule{Guard: models.Always}
	if n := len(fields); n >= 7 {
		if rule.Guard, err = parseGuard(strings.Join(fields[3:n-3], " ")); err == nil {
			rule.Delay, err = parseDelay(fields[n-2])
		}
		if err != nil {
			return p.errorf(line, "%w", err)
		}
		rule.ID, fields = strings.Clone(fields[0]), []string{fields[1], fields[2], fields[n-1], fields[n-3]}
	}
	if len(fields) != 4 {
		return p.errorf(line, "a row of a Tomsk table must be \"source input target output\" or \"name source input guard output delay target\", not %s", phrase.Excerpt(strings.Join(fields, " ")))
	}
	var numbers [4]int32
	for i, set := range [...]tomskSet{p.stateSet, p.inputSet, p.stateSet, p.outputSet} {
		if numbers[i], err = p.find(line, set, fields[i]); err != nil {
			return err
		}
	}
	rule.From, rule.Input = models.State(numbers[0]), models.Symbol(numbers[1])
	rule.To, rule.Output = models.State(numbers[2]), models.Symbol(numbers[3])
	p.addRule(line, rule)
	return nil
}

func (p *tomskParser) finish() error {
	if len(p.rules) == 0 {
		return p.errorf(0, "the Tomsk table has no rows: the file may be cut short")
	}
	if c := p.transitionCount; c.line > 0 {
		p.checkCount(c.line, "transitions", c.count, len(p.rules))
	}
	for _, set := range []tomskSet{p.stateSet, p.inputSet, p.outputSet} {
		if set.line > 0 {
			set.addUnusedNumbers()
			p.checkCount(set.line, set.what, set.count, len(set.list))
		}
	}
	for _, name := range p.initialNames {
		s, known := p.states.numbers[name]
		if !known {
			return p.errorf(p.initialLine, "the initial state %s is in no row", phrase.Excerpt(name))
		}
		p.initial = append(p.initial, models.State(s))
	}
	return nil
}

// addUnusedNumbers completes a set whose members are numbered from 0.
func (set tomskSet) addUnusedNumbers() {
	named := func(name string) bool {
		n, ok := natural(name)
		return !ok || n >= set.count || name != strconv.FormatInt(n, 10)
	}
	if !set.listed && set.count-int64(len(set.list)) <= maxUnmentioned && !slices.ContainsFunc(set.list, named) {
		for n := range set.count {
			set.add(strconv.FormatInt(n, 10))
		}
	}
}
