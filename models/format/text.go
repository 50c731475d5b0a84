package format

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on one file. What passes them is read in linear time.
const (
	maxFileBytes   = 2 << 30
	maxStates      = 50_000_000
	maxTransitions = 100_000_000
	maxImplied     = 4_000_000 // transitions that cubes and other shorthands add
	maxCubeInputs  = 100_000   // inputs that cubes add; each costs far more than a transition
	maxNesting     = 100
	maxTicks       = 1_000_000_000_000
)

// Text decodes r as UTF-8, or as its byte-order mark says. Reading fails at the
// first byte that is not valid, with an error that says what to do.
func Text(r io.Reader) io.Reader {
	return explained{transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))}
}

var errNotUTF8 = fmt.Errorf("the file is binary, or must be saved again as UTF-8 (%w)", encoding.ErrInvalidUTF8)

type explained struct{ io.Reader }

func (e explained) Read(p []byte) (int, error) {
	n, err := e.Reader.Read(p)
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = errNotUTF8
	}
	return n, err
}

// Error is a fault in a file.
type Error struct {
	Path string // empty if the caller gave none
	Line int    // from 1, or 0 if the fault is in the file as a whole
	Err  error
}

func (e *Error) Error() string {
	switch {
	case e.Path != "" && e.Line > 0:
		return fmt.Sprintf("%s:%d: %v", e.Path, e.Line, e.Err)
	case e.Path != "":
		return fmt.Sprintf("%s: %v", e.Path, e.Err)
	case e.Line > 0:
		return fmt.Sprintf("line %d: %v", e.Line, e.Err)
	}
	return e.Err.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// source is the path of a file, for messages.
type source string

func (s source) errorf(line int, format string, args ...any) error {
	return &Error{string(s), line, fmt.Errorf(format, args...)}
}

// readText returns all of r with \n for each line end, and stops at the first sign that it is not text.
func (s source) readText(r io.Reader) (string, error) {
	size := sizeOf(r)
	var text strings.Builder
	decoded, chunk := Text(r), make([]byte, 1<<16)
	for size <= maxFileBytes && text.Len() <= maxFileBytes {
		n, err := decoded.Read(chunk)
		start := text.Len()
		text.Write(chunk[:n])
		if at := strings.IndexByte(text.String()[start:], 0); at >= 0 {
			return "", s.errorf(lineAt(text.String(), start+at), "this is not text: it has a zero byte, so it is binary, or UTF-16 with no byte-order mark")
		}
		switch {
		case errors.Is(err, encoding.ErrInvalidUTF8):
			return "", s.errorf(lineAt(text.String(), text.Len()), "%w", err)
		case err == io.EOF && strings.TrimSpace(text.String()) == "":
			return "", s.errorf(0, "the file is empty")
		case err == io.EOF:
			return lineFeeds(text.String()), nil
		case err != nil:
			return "", s.unreadable(err)
		case start == 0:
			text.Grow(int(size))
		}
	}
	return "", s.errorf(0, "the file is larger than the limit of %d GiB", maxFileBytes>>30)
}

func lineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func (s source) unreadable(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return &Error{string(s), 0, err}
}

// sizeOf is the size of a regular file, and 0 for any other reader.
func sizeOf(r io.Reader) int64 {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(offset, len(text))], "\n")
}

// rows yields each line that is not blank, trimmed, with its number. If comment
// is not empty, it starts a comment at the start of a line or after a space.
func rows(text, comment string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			if comment != "" {
				line = beforeComment(line, comment)
			}
			if line = strings.TrimSpace(line); line != "" && !yield(number, line) {
				return
			}
		}
	}
}

func beforeComment(line, comment string) string {
	for from := 0; ; from++ {
		at := strings.Index(line[from:], comment)
		if at < 0 {
			return line
		}
		if from += at; from == 0 || line[from-1] == ' ' || line[from-1] == '\t' {
			return line[:from]
		}
	}
}

// natural reads a number of decimal digits. One too large for any limit reads as huge.
func natural(text string) (n int64, ok bool) {
	const huge = 1 << 59
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = min(n*10+int64(digit), huge)
	}
	return n, text != ""
}
