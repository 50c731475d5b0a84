package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/keyhole/keyhole/models/format"
)

// maxRecordBytes is a thousand times the usual line.
const maxRecordBytes = 1 << 20

// recordStart begins every line that a [Runner] writes.
const recordStart = `{"format":1,"version":`

// ReadRecords reads a result file, which messages call path. A last line that a
// killed run left unfinished is left out, and cutOff is its number; otherwise that
// is 0. Any other fault is a [*format.Error].
func ReadRecords(r io.Reader, path string) (records []Record, cutOff int, err error) {
	var breaks lineBreaks
	lines := bufio.NewScanner(format.Text(io.TeeReader(r, &breaks)))
	lines.Buffer(nil, maxRecordBytes)
	number := 0
	for lines.Scan() {
		number++
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		if cutOff > 0 {
			return nil, 0, &format.Error{Path: path, Line: cutOff, Err: errors.New("this result is cut off, and is not the last: delete its line")}
		}
		record, err := parseRecord(line)
		switch {
		case err == nil:
			records = append(records, record)
		case isCutOff(line):
			cutOff = number
		default:
			return nil, 0, &format.Error{Path: path, Line: number, Err: err}
		}
	}
	if lines.Err() != nil && cutOff > 0 { // a cut may fall inside a character, but only in the last line
		if _, err := io.Copy(&breaks, r); err == nil && int(breaks) < cutOff {
			return records, cutOff, nil
		}
	}
	if err := lines.Err(); err != nil {
		return nil, 0, &format.Error{Path: path, Line: cmp.Or(cutOff, number+1), Err: fmt.Errorf("cannot read a result: %w", err)}
	}
	return records, cutOff, nil
}

// lineBreaks counts those that are written to it.
type lineBreaks int

func (n *lineBreaks) Write(text []byte) (int, error) {
	*n += lineBreaks(bytes.Count(text, []byte("\n")))
	return len(text), nil
}

func isCutOff(line []byte) bool {
	n := min(len(line), len(recordStart))
	err := json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage))
	return string(line[:n]) == recordStart[:n] && errors.Is(err, io.ErrUnexpectedEOF)
}

func parseRecord(line []byte) (Record, error) {
	var r Record
	err := json.Unmarshal(line, &r)
	switch {
	case r.Format > fileFormat:
		return r, fmt.Errorf("this result has format %d, and this keyhole reads up to %d", r.Format, fileFormat)
	case err != nil:
		return r, fmt.Errorf("not a result of bench run: %w", err)
	case r.Format != fileFormat, r.Instance.Question == "", r.Setup.Engine == "", r.Limits.Seconds <= 0, r.Seconds <= 0,
		!slices.Contains([]Outcome{Solved, OutOfTime, OutOfMemory, Undecided, Failed}, r.Outcome):
		return r, errors.New("not a result of bench run: it lacks a format, an instance, a setup, limits, an outcome or a time")
	}
	return r, nil
}
