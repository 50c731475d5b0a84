package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
)

// anyState is KISS2's * as a source or a target.
const anyState models.State = -1

type kissRow struct {
	line         int
	cube, output string
	from, to     models.State
}

// claim is a count in a header.
type claim struct {
	line  int // 0 if the header does not give it
	count int64
}

type kissParser struct {
	*reader
	draft
	claims map[string]claim
	reset  string
	rows   []kissRow
}

func (r *reader) parseKISS(text string) ([]*draft, error) {
	p := kissParser{reader: r, draft: draft{mealy: true}, claims: map[string]claim{}}
	for line, row := range rows(text, "#") {
		fields := strings.Fields(row)
		if slices.Contains([]string{".e", ".end", ".end_kiss"}, fields[0]) {
			break
		}
		read := p.row
		if row[0] == '.' {
			read = p.directive
		}
		if err := read(line, fields); err != nil {
			return nil, err
		}
	}
	if len(p.rows) == 0 {
		return nil, r.errorf(0, "the KISS2 table has no rows: the file may be cut short")
	}
	if c := p.claims[".p"]; c.line > 0 {
		r.checkCount(c.line, "rows", c.count, len(p.rows))
	}
	if c := p.claims[".s"]; c.line > 0 {
		r.checkCount(c.line, "states", c.count, len(p.states.list))
	}
	if c := p.claims[".r"]; c.line > 0 {
		s, known := p.states.numbers[p.reset]
		if !known {
			return nil, r.errorf(c.line, "the reset state %s is in no row", phrase.Excerpt(p.reset))
		}
		p.initial = []models.State{models.State(s)}
	}
	p.notes = []string{fmt.Sprintf("the table has %d rows, %d input bits and %d output bits", len(p.rows), p.claims[".i"].count, p.claims[".o"].count)}
	return []*draft{&p.draft}, p.expand()
}

func (p *kissParser) directive(line int, fields []string) error {
	key, value := fields[0], strings.Join(fields[1:], " ")
	switch key {
	case ".r":
		p.claims[key], p.reset = claim{line: line}, value
	case ".i", ".o", ".p", ".s":
		count, ok := natural(value)
		if !ok {
			return p.errorf(line, "%s must be followed by a count, not %s", key, phrase.Excerpt(value))
		}
		p.claims[key] = claim{line, count}
		return p.checkSize(line, p.claims[".s"].count, p.claims[".p"].count)
	}
	return nil // the others name signals or assign codes
}

func (p *kissParser) row(line int, fields []string) error {
	inputs, outputs := p.claims[".i"], p.claims[".o"]
	if inputs.line == 0 || outputs.line == 0 {
		return p.errorf(line, ".i and .o must come before the first row")
	}
	if len(fields) != 4 {
		return p.errorf(line, "a row must be \"input state target output\", not %s", phrase.Excerpt(strings.Join(fields, " ")))
	}
	for _, bits := range []struct {
		text, key string
		width     int64
	}{{fields[0], ".i", inputs.count}, {fields[3], ".o", outputs.count}} {
		if int64(len(bits.text)) != bits.width || strings.Trim(bits.text, "01-") != "" {
			return p.errorf(line, "%s must be %d of the characters 0, 1 and -, as %s says", phrase.Excerpt(bits.text), bits.width, bits.key)
		}
	}
	state := func(name string) models.State {
		if name == "*" {
			return anyState
		}
		return p.state(name)
	}
	p.rows = append(p.rows, kissRow{line, fields[0], fields[3], state(fields[1]), state(fields[2])})
	return nil
}

// expand writes out each - and *, once it knows that they fit.
func (p *kissParser) expand() error {
	if open := slices.IndexFunc(p.rows, kissRow.isOpen); open >= 0 {
		p.warnf(p.rows[open].line, "a row whose target is * specifies nothing, and is left out")
		p.rows = slices.DeleteFunc(p.rows, kissRow.isOpen)
	}
	for _, row := range p.rows {
		first, end := p.sources(row)
		// A wide cube counts for more, since each of its inputs has a name that long.
		inputs := 1 << min(strings.Count(row.cube, "-"), 30)
		size := int64(end-first) * int64(inputs)
		if err := p.imply(row.line, min(size-1, maxImplied+1)*int64(1+len(row.cube)/64)); err != nil {
			return err
		}
		if inputs > maxCubeInputs {
			return p.tooManyInputs(row)
		}
	}
	p.rules = make([]models.Rule, 0, int(p.implied)+len(p.rows))
	for _, row := range p.rows {
		first, end := p.sources(row)
		eachVector([]byte(row.cube), 0, func(input string) {
			for rule := p.rule(first, input, row.output, row.to); rule.From < end; rule.From++ {
				p.addRule(row.line, rule)
			}
		})
		if len(p.inputs.list) > maxCubeInputs+len(p.rows) {
			return p.tooManyInputs(row)
		}
	}
	return nil
}

func (p *kissParser) tooManyInputs(row kissRow) error {
	return p.errorf(row.line, "written out, the cubes up to here pass the limit of %d inputs", maxCubeInputs)
}

func (row kissRow) isOpen() bool { return row.to == anyState }

func (p *kissParser) sources(row kissRow) (first, end models.State) {
	if row.from == anyState {
		return 0, models.State(len(p.states.list))
	}
	return row.from, row.from + 1
}

// eachVector visits every way to fill the dashes of cube[from:] with bits.
func eachVector(cube []byte, from int, visit func(string)) {
	dash := slices.Index(cube[from:], '-')
	if dash < 0 {
		visit(string(cube))
		return
	}
	for _, bit := range []byte("01") {
		cube[from+dash] = bit
		eachVector(cube, from+dash+1, visit)
	}
	cube[from+dash] = '-'
}
