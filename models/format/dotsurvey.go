package format

import (
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/keyhole/keyhole/internal/phrase"
)

// gonum parses DOT's syntax. Its tree has no positions, takes ten times the
// memory of the text, and is checked by recursion. So the text is surveyed
// first, for its nesting, the lines of its edges, and places between statements
// at which it can be cut into batches.

const (
	batchBytes = 1 << 16
	maxChain   = 100_000
)

// batch is a run of whole statements.
type batch struct {
	text          string
	line          int
	resumes, open bool // whether it starts, and ends, inside a graph
}

type survey struct {
	source
	text     string
	at, line int
	braces   []brace
	inList   bool // between [ and ]
	batches  []batch
	next     batch
	start    int     // where next begins
	arrows   []int32 // the line of each ->
}

type brace struct{ line, chain int }

func (s source) surveyDOT(text string) (*survey, error) {
	v := &survey{source: s, text: text, line: 1, next: batch{line: 1}}
	for v.at < len(text) {
		if err := v.step(); err != nil {
			return nil, err
		}
	}
	if n := len(v.braces); n > 0 {
		return nil, s.errorf(v.braces[n-1].line, "this { is never closed: the file may be cut short")
	}
	v.cut()
	return v, nil
}

func (v *survey) step() error {
	rest, depth := v.text[v.at:], len(v.braces)
	v.at++
	switch rest[0] {
	case '\n':
		v.line++
	case '"':
		return v.pass(stringLength(rest), "quote")
	case '<':
		return v.pass(htmlLength(rest), "HTML label")
	case '/', '#':
		return v.pass(commentLength(rest), "comment")
	case '{':
		if v.braces = append(v.braces, brace{line: v.line}); depth == maxNesting {
			return v.errorf(v.line, "subgraphs are nested deeper than the limit of %d", maxNesting)
		}
	case '}':
		if depth == 0 {
			return v.errorf(v.line, "this } closes nothing")
		}
		v.braces = v.braces[:depth-1]
	case '-':
		return v.arrow(rest)
	case '[':
		v.inList = true
	case ']', ';':
		v.inList = v.inList && rest[0] != ']'
		v.endStatement()
	default:
		if isWordByte(rest[0]) {
			return v.word(rest)
		}
	}
	return nil
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '.' || c >= 0x80
}

// word passes an identifier that has no quotes. DOT would read 1a or s-1 as two
// nodes, and a no-break space as a letter, and nobody means either.
func (v *survey) word(rest string) error {
	end, numeral, punctuated := 0, true, false
	for ; end < len(rest); end++ {
		c := rest[end]
		if !isWordByte(c) && (c != '-' || end+1 == len(rest) || !isWordByte(rest[end+1])) {
			break
		}
		numeral, punctuated = numeral && (c == '.' || '0' <= c && c <= '9'), punctuated || c == '.' || c == '-'
	}
	word := rest[:end]
	v.at += end - 1
	switch {
	case strings.Contains(word, "\u00a0"):
		return v.errorf(v.line, "%s has a no-break space: write a plain one, or put the name in quotes", phrase.Excerpt(word))
	case numeral && strings.Count(word, ".") > 1, !numeral && (punctuated || word[0] <= '9'):
		return v.errorf(v.line, "%s is neither a name nor a number in DOT: put it in double quotes", phrase.Excerpt(word))
	}
	return nil
}

// pass moves over a token of the given length, or reports that it has no end.
func (v *survey) pass(length int, what string) error {
	if length < 0 {
		return v.errorf(v.line, "this %s is never closed: the file may be cut short", what)
	}
	v.line += strings.Count(v.text[v.at:v.at+length-1], "\n")
	v.at += length - 1
	return nil
}

func (v *survey) arrow(rest string) error {
	if strings.HasPrefix(rest, "--") {
		return v.errorf(v.line, "an edge written -- has no direction: a model is a digraph, with edges written ->")
	}
	if len(v.braces) == 0 || !strings.HasPrefix(rest, "->") {
		return nil
	}
	v.arrows = append(v.arrows, int32(v.line))
	inner := &v.braces[len(v.braces)-1]
	if inner.chain++; inner.chain > maxChain {
		return v.errorf(v.line, "more than the limit of %d edges follow each other with no semicolon", maxChain)
	}
	return nil
}

func (v *survey) endStatement() {
	if v.inList || len(v.braces) == 0 {
		return
	}
	v.braces[len(v.braces)-1].chain = 0
	if len(v.braces) == 1 && v.at-v.start >= batchBytes {
		if rest := skipComments(v.text[v.at:]); !strings.HasPrefix(rest, "[") && !strings.HasPrefix(rest, ";") {
			v.cut()
		}
	}
}

func (v *survey) cut() {
	v.next.text, v.next.open = v.text[v.start:v.at], len(v.braces) > 0
	v.batches = append(v.batches, v.next)
	v.next, v.start = batch{line: v.line, resumes: true}, v.at
}

// stringLength measures the quoted string that text starts with, or is -1.
func stringLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return -1
}

func htmlLength(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

// commentLength is 1 for a slash that starts no comment.
func commentLength(text string) int {
	switch {
	case strings.HasPrefix(text, "/*"):
		if comment, _, closed := strings.Cut(text[2:], "*/"); closed {
			return len(comment) + len("/**/")
		}
		return -1
	case text[0] == '#' || strings.HasPrefix(text, "//"):
		comment, _, _ := strings.Cut(text, "\n")
		return len(comment)
	}
	return 1
}

// parsed yields the graphs of each batch in order, parsing a few batches ahead on other processors.
func (v *survey) parsed(yield func(parsedBatch) bool) {
	var ahead []chan parsedBatch
	for waiting := v.batches; len(waiting)+len(ahead) > 0; ahead = ahead[1:] {
		for ; len(waiting) > 0 && len(ahead) <= runtime.GOMAXPROCS(0); waiting = waiting[1:] {
			result, b := make(chan parsedBatch, 1), waiting[0]
			go func() {
				graphs, err := v.parseBatch(b)
				result <- parsedBatch{graphs, b.resumes, err}
			}()
			ahead = append(ahead, result)
		}
		if !yield(<-ahead[0]) {
			return
		}
	}
}

type parsedBatch struct {
	graphs  []*ast.Graph
	resumes bool
	err     error
}

var gonumError = regexp.MustCompile(`(?s)^(\d+):\d+: error: (.*)$`)

func (s source) parseBatch(b batch) ([]*ast.Graph, error) {
	var before, after string
	if b.resumes {
		before = "digraph{"
	}
	if b.open {
		after = "}"
	}
	// gonum needs a line end after a final comment.
	file, err := dot.ParseString(before + b.text + after + "\n")
	if err == nil {
		return file.Graphs, nil
	}
	if parts := gonumError.FindStringSubmatch(err.Error()); parts != nil {
		line, _ := strconv.Atoi(parts[1]) // the pattern has checked it
		return nil, s.errorf(b.line+line-1, "bad DOT syntax: %.200s", parts[2])
	}
	return nil, s.errorf(0, "bad DOT: %.200s", err.Error())
}
