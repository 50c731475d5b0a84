package harness_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/harness"
	"github.com/keyhole/keyhole/internal/testmodel"
)

func TestTemplatesAndPatterns(t *testing.T) {
	const text = "\ufeff# tickets\r\nnewline CRLF\r\n\r\n" + `
		match "?take one"  TAKE (?P<id>\d+)
		ignore  NOOP.*
		send !x  "A${count} ${id} ${$}{id} $5\nend"
		send ?b  give ${id} back`
	model := testmodel.Parse("0 ?b 1, 1 !y 2").Edit()
	model.Edge("2", "?take one", "3")
	model.Edge("3", "!x", "0")
	var out bytes.Buffer
	testmodel.Must(0, harness.Play(t.Context(), model.Build(), strings.NewReader("give 1 back\nNOOP 2\nTAKE 42"), &out, harness.PlayOptions{Map: mapOf(text)}))
	if want := "y\r\nA2 42 ${id} $5\r\nend\r\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

func TestBadMaps(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing":                  "m: the map is empty",
		"\n?a HELO":                  "m:2: a line starts with send",
		"send a HELO":                `m:1: "a" is not an action`,
		`send "?a HELO`:              "m:1: a quote is not closed",
		"send ?a":                    "m:1: send has no text",
		"send ?a 1\nsend ?a 2":       "m:2: ?a has a template already",
		`send ?a "open`:              "m:1: a template that starts with a quote",
		"ignore x\nsend ?a ${id}":    "m:2: no pattern has a group (?P<id>...)",
		"match !x a)|(b":             "m:1: error parsing regexp",
		"newline cr":                 "m:1: newline is lf or crlf",
		"log-end a\nlog-end b":       "m:2: there is a log-end already",
		"ignore x\nmatch !x \xe9":    "m:2: this is not UTF-8",
		"ignore x\rignore y":         "m:1: a carriage return",
		strings.Repeat("x", 2<<20):   "m:1: the line is longer than the limit",
		"i\x00g\x00n\x00o\x00r\x00e": "m:1: this is not text",
	} {
		if _, err := harness.ReadMap(strings.NewReader(text), "m"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %s", text, err, want)
		}
	}
}

func TestLogs(t *testing.T) {
	const patterns = "match ?a GET .*\nmatch !x 200\nignore ping\nlog-end bye\n"
	for _, c := range []struct{ translation, key, log, want string }{
		{"", "", "\ufeff?a b\r\n\r\n# note\n  \"!x y\"\ndelta\n!a\"b\n!\"raw\"", `1 ?a b, 4 !x y, 5 delta, 6 !a"b, 7 !raw*`},
		{"", "", "?a\nx", `1 ?a, log:2: "x" has no direction: write ?input, !output or delta, or give a map`},
		{"", `^\S+`, "c1 ?a\nc2 !x", "1 c1?a, 2 c2!x"},
		{"", `\[(\d+)\]`, "?a [7]\n!x", "1 7?a, log:2: the key `\\[(\\d+)\\]` is not in \"!x\""},
		{patterns, "", "GET /\nping\n200\ndelta\nbye\n404", `1 ?a, 3 !x, 4 delta, 5 end, log:6: no pattern of the map matches "404"`},
		{patterns + "log-input >>\nlog-output << '(.*)'", `id=(\d)`, "up\nid=1 >> GET << 'bye'\nid=1 << '200' ok\nid=2 << '404'\nid=1 bye", "2 1?a, 3 1!x, 4 2!404*, 5 1end"},
		{patterns + "log-input >>", "", "GET /", "log: the map finds no action in any line"},
	} {
		options := harness.LogOptions{Path: "log"}
		if c.translation != "" {
			options.Map = mapOf(c.translation)
		}
		if c.key != "" {
			options.Key = regexp.MustCompile(c.key)
		}
		var got []string
		for entry, err := range harness.ReadLog(strings.NewReader(c.log), options) {
			text := fmt.Sprintf("%d %s%v", entry.Line, entry.Key, entry.Action)
			switch {
			case err != nil:
				text = err.Error()
			case entry.End:
				text += "end"
			case entry.Verbatim:
				text += "*"
			}
			got = append(got, text)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.log, strings.Join(got, ", "), c.want)
		}
	}
}
