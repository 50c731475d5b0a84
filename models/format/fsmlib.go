package format

import (
	"iter"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
)

// FSMlib's types of machine. Above these, only states have outputs.
const (
	fsmlibDFSM  = 1
	fsmlibMealy = 2
)

// absent marks a missing target or output in a table.
const absent = -1

type fsmlibParser struct {
	*reader
	draft
	next   func() (int, string, bool)
	at     int     // the line last read
	values []int64 // the numbers on it

	moore                               bool
	stateCount, inputCount, outputCount int64
	byID                                map[int64]models.State
	outputTable                         []models.Symbol
}

func (r *reader) parseFSMlib(text string) ([]*draft, error) {
	next, stop := iter.Pull2(rows(text, ""))
	defer stop()
	p := fsmlibParser{reader: r, draft: draft{mealy: true}, next: next, byID: map[int64]models.State{}}
	for _, part := range []func() error{p.header, p.readOutputs, p.readTargets, p.readNames} {
		if err := part(); err != nil {
			return nil, err
		}
	}
	if s, known := p.byID[0]; known {
		p.initial = []models.State{s}
	}
	return []*draft{&p.draft}, nil
}

// numbers reads a line of so many numbers.
func (p *fsmlibParser) numbers(count int64, what string) error {
	line, row, ok := p.next()
	if !ok {
		return p.errorf(p.at, "the file ends before %s: it may be cut short", what)
	}
	p.at, p.values = line, p.values[:0]
	for field := range strings.FieldsSeq(row) {
		n, ok := natural(field)
		if field == "-1" {
			n = absent
		} else if !ok {
			return p.errorf(line, "%s is not a number, in %s", phrase.Excerpt(field), what)
		}
		p.values = append(p.values, n)
	}
	if int64(len(p.values)) != count {
		return p.errorf(line, "%s must have %d numbers, and has %d", what, count, len(p.values))
	}
	return nil
}

func (p *fsmlibParser) header() error {
	if err := p.numbers(2, "the first line of an FSMlib file"); err != nil {
		return err
	}
	if p.values[0] == fsmlibDFSM {
		return p.errorf(p.at, "FSMlib's type 1, with outputs on both states and transitions, is not supported")
	}
	if p.moore = p.values[0] != fsmlibMealy; p.moore {
		p.warnf(p.at, "a Moore machine or a DFA is read as a Mealy machine, each transition with the output of its target, so the output before any input is lost")
	}
	if err := p.numbers(3, "the line of sizes"); err != nil {
		return err
	}
	p.stateCount, p.inputCount, p.outputCount = p.values[0], p.values[1], p.values[2]
	if min(p.stateCount, p.inputCount, p.outputCount) < 1 {
		return p.errorf(p.at, "the numbers of states, inputs and outputs must be positive")
	}
	if err := p.checkSize(p.at, p.stateCount, p.stateCount*min(p.inputCount, maxTransitions+1)); err != nil {
		return err
	}
	if p.outputCount > maxUnmentioned {
		return p.errorf(p.at, "too many outputs: the limit is %d", maxUnmentioned)
	}
	return p.numbers(1, "the line that bounds the states' numbers")
}

func (p *fsmlibParser) readOutputs() error {
	for n := range p.outputCount {
		p.outputs.add(strconv.FormatInt(n, 10))
	}
	width := p.inputCount
	if p.moore {
		width = 1
	}
	for s := range models.State(p.stateCount) {
		if err := p.numbers(1+width, "a row of the output table"); err != nil {
			return err
		}
		id := p.values[0]
		if _, repeated := p.byID[id]; repeated || id == absent {
			return p.errorf(p.at, "state %d cannot have this row: each state has one", id)
		}
		p.byID[id], p.states.list = s, append(p.states.list, strconv.FormatInt(id, 10))
		for _, output := range p.values[1:] {
			if output >= p.outputCount {
				return p.errorf(p.at, "there is no output %d: the header says that there are %d", output, p.outputCount)
			}
			p.outputTable = append(p.outputTable, models.Symbol(output))
		}
	}
	return nil
}

func (p *fsmlibParser) readTargets() error {
	done := make([]bool, p.stateCount)
	p.rules = make([]models.Rule, 0, len(p.outputTable))
	for range p.stateCount {
		if err := p.numbers(1+p.inputCount, "a row of the target table"); err != nil {
			return err
		}
		from, known := p.byID[p.values[0]]
		if !known || done[from] {
			return p.errorf(p.at, "state %d cannot have this row: each state of the output table has one", p.values[0])
		}
		done[from] = true
		for input, id := range p.values[1:] {
			if to, known := p.byID[id]; known {
				p.rules = append(p.rules, models.Rule{From: from, To: to, Input: models.Symbol(input), Output: p.output(from, input, to), Guard: models.Always})
			} else if id != absent {
				return p.errorf(p.at, "there is no state %d", id)
			}
		}
	}
	for n := range p.inputCount {
		p.inputs.add(strconv.FormatInt(n, 10))
	}
	return nil
}

func (p *fsmlibParser) output(from models.State, input int, to models.State) models.Symbol {
	cell := int(to)
	if !p.moore {
		cell = int(from)*int(p.inputCount) + input
	}
	if p.outputTable[cell] == absent {
		return models.Symbol(p.outputs.add("-1")) // FSMlib's default output
	}
	return p.outputTable[cell]
}

// readNames reads sections such as "3 state labels", each followed by rows of a number and a name.
func (p *fsmlibParser) readNames() error {
	for line, row, ok := p.next(); ok; line, row, ok = p.next() {
		count, title := numberAndName(row)
		what := strings.TrimSuffix(title, " labels")
		list, known := map[string][]string{"state": nil, "input": p.inputs.list, "output": p.outputs.list}[what]
		if !known || count == absent {
			return p.errorf(line, "only names, under a heading such as \"3 state labels\", can follow the tables, not %s", phrase.Excerpt(row))
		}
		if list == nil {
			p.notes = append(p.notes, "states are named by their numbers, and their labels are left out")
		}
		if err := p.rename(line, count, what, list); err != nil {
			return err
		}
	}
	return nil
}

// rename reads one section. With no list it only checks the rows.
func (p *fsmlibParser) rename(heading int, count int64, what string, list []string) error {
	for range count {
		line, row, ok := p.next()
		if !ok {
			return p.errorf(heading, "the file ends within these names: it may be cut short")
		}
		n, name := numberAndName(row)
		if n == absent || name == "" || list != nil && n >= int64(len(list)) {
			return p.errorf(line, "expected the number of one %s and its name, not %s", what, phrase.Excerpt(row))
		}
		if list != nil {
			list[n] = strings.Clone(name)
		}
	}
	var distinct names
	for i, name := range list {
		if int(distinct.add(name)) != i {
			return p.errorf(heading, "two %ss are named %s", what, phrase.Excerpt(name))
		}
	}
	return nil
}

// numberAndName splits a row after its first field, which reads as absent if it is no number.
func numberAndName(row string) (int64, string) {
	first := strings.Fields(row)[0]
	n, ok := natural(first)
	if !ok {
		n = absent
	}
	return n, strings.TrimSpace(row[len(first):])
}
