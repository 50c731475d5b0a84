package harness

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/keyhole/keyhole/models/format"
)

// maxFileLineBytes limits a line of a map or a log.
const maxFileLineBytes = 1 << 20

// lineReader reads a text file a line at a time, each without the space around it.
type lineReader struct {
	path   string
	reader *bufio.Reader
	number int
	text   string
	ended  bool
	err    error
}

func newLineReader(r io.Reader, path string) *lineReader {
	return &lineReader{path: path, reader: bufio.NewReaderSize(format.Text(r), maxFileLineBytes)}
}

func (r *lineReader) next() bool {
	if r.ended {
		return false
	}
	r.number++
	line, err := r.reader.ReadSlice('\n')
	r.text, r.ended = strings.TrimSpace(string(line)), err != nil
	switch {
	case err != nil && err != io.EOF:
		r.err = r.explain(err)
	case strings.IndexByte(r.text, 0) >= 0:
		r.err = r.fault(errors.New("this is not text: it has a zero byte, so it is binary, or UTF-16 with no byte-order mark"))
	case strings.IndexByte(r.text, '\r') >= 0:
		r.err = r.fault(errors.New("a carriage return stands inside this line: end lines with LF or CRLF"))
	}
	return r.err == nil
}

func (r *lineReader) explain(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return &format.Error{Path: r.path, Err: failure.Err}
	}
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		err = errors.New("this is not UTF-8 text: the file is binary, or must be saved again as UTF-8")
	case errors.Is(err, bufio.ErrBufferFull):
		err = fmt.Errorf("the line is longer than the limit of %d MiB", maxFileLineBytes>>20)
	}
	return r.fault(err)
}

func (r *lineReader) fault(err error) error {
	return &format.Error{Path: r.path, Line: r.number, Err: err}
}
