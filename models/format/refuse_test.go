package format_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/models/format"
)

func wantError(t *testing.T, err error, start string) {
	t.Helper()
	if _, placed := errors.AsType[*format.Error](err); !placed || !strings.HasPrefix(err.Error(), start) {
		t.Errorf("got  %v\nwant %s...", err, start)
	}
}

var refusals = []struct{ text, want string }{
	{"", "m: the file is empty"},
	{"\ufeff \r\n", "m: the file is empty"},
	{"// nothing\n", "m: the file has only comments"},
	{"\x7fELF\x02\x00", "m:1: this is not text"},
	{"d\x00e\x00s\x00", "m:1: this is not text"},
	{"des (0,1,1)\n(0,caf\xe9,0)", "m:2: the file is binary, or must be saved again as UTF-8"},
	{"\ufeffdes (0,1,1)\n(0,caf\xe9,0)", "m:2: the file is binary, or must be saved again as UTF-8"},
	{"\nhello world", `m:2: "hello world" starts no known model format`},
	{`{"format":1}`, "m:1: this is JSON"},
	{"automaton sender :", "m:1: the scm format is not supported"},

	{"digraph {}", "m: the model has no states"},
	{"digraph {\na -> b", "m:1: this { is never closed"},
	{"digraph {\na -> b [label=\"x", "m:2: this quote is never closed"},
	{"digraph {\na -> b [label=<x", "m:2: this HTML label is never closed"},
	{"digraph {a}\n/* x", "m:2: this comment is never closed"},
	{"digraph {a}}", "m:1: this } closes nothing"},
	{"graph {\na -- b}", "m:2: an edge written -- has no direction"},
	{"graph {a}", "m: the graph is undirected"},
	{digraph("a -> [label=x]"), "m:3: bad DOT syntax"},
	{digraph("1a -> b [label=x]"), `m:3: "1a" is neither a name nor a number`},
	{digraph("s-1 -> b [label=x]"), `m:3: "s-1" is neither a name nor a number`},
	{digraph("1.2.3 -> b [label=x]"), `m:3: "1.2.3" is neither a name nor a number`},
	{digraph("a ->\u00a0b [label=x]"), `m:3: "\u00a0b" has a no-break space`},
	{digraph("a -> b"), "m:3: the edge has no label"},
	{digraph("a -> __start0"), "m:3: an edge cannot lead to __start"},
	{digraph("a -> b [label=delta]"), "m:3: quiescence"},
	{digraph("a -> b [label=\"i/o\"]\nb -> a [label=\"?x\"]"), `m:4: the label "?x" is one action, but "i/o" on line 3`},
	{digraph(`a -> b [label="i/"]`), `m:3: the label "i/" needs both`},
	{digraph(`a -> b [label="?x" delay=1]`), "m:3: only a transition labelled input/output"},
	{digraph("/* -> \n */ x [label=\"->\n\"]\na -> b [label=\"i/o\" guard=\"[2,2)\"]"), `m:6: the guard "[2,2)" is empty`},
	{digraph(`a -> b [label="i/o" guard="[-1,2)"]`), `m:3: "[-1,2)" is not a guard`},
	{digraph(`a -> b [label="i/o" guard="[0,1.5)"]`), `m:3: "[0,1.5)" is not a guard`},
	{digraph(`a -> b [label="i/o" guard="[0,99999999999999999999)"]`), "m:3: the guard"},
	{digraph(`a -> b [label="i/o" delay=-1]`), `m:3: "-1" is not a delay`},
	{digraph(`a -> b [label="i/o" delay=99999999999999999999]`), "m:3: the delay"},
	{digraph(`a -> b [label="i/o" interop=maybe]`), "m:3: interop must be true or false"},
	{"digraph " + strings.Repeat("{", 1_000_000), "m:1: subgraphs are nested deeper than the limit"},
	{digraph("a" + strings.Repeat("->a", 100_001)), "m:3: more than the limit of 100000 edges"},

	{"des", "m:1: the header must be"},
	{"des (0,-1,1)", "m:1: the header must be"},
	{"des (0,1,100000000000)\n(0,a,0)", "m:1: too many states"},
	{"des (0,99999999999999999999999,1)\n(0,a,0)", "m:1: too many transitions"},
	{"des (0,99999999,49999999)\n", "m:1: the header says 99999999 transitions, and none follows"},
	{"des (0,2,2)\n(0,a,1)\n(1,\"b", "m:3: a transition must be"},
	{"des (0,1,2)\n(0,\"a,1)", "m:2: the quote"},
	{"des (0,1,2)\n(0,,1)", "m:2: the transition has no action"},
	{"des (0,2,2)\n(0,a,1) (1,b,0)", "m:2: the line has several transitions"},
	{"des (7,1,2)\n(0,a,1)", "m:1: the initial state 7 is in no transition"},
	{"des (0,1,2)\n(0,a,0 1/2 1)", "m:2: probabilistic"},

	{".outputs\n.state graph\nq 1 ! m r", "m:1: this machine has no .end"},
	{".outputs\n.outputs", "m:2: the machine that starts on line 1 has no .end"},
	{".outputs\nq 1 m r\n.end", "m:2: a transition must be"},
	{".outputs\n.end\nq 1 ! m r", "m:3: a machine must start with .outputs"},
	{".outputs\n/* x", "m:2: this comment is not closed"},
	{".outputs\nq 1 ! m r\n.marking z\n.end", `m:3: the initial state "z" is in no transition`},

	{".i 1\n.o 1", "m: the KISS2 table has no rows"},
	{".i 1\n0 a a 1", "m:2: .i and .o must come before"},
	{".i 2\n.o 1\n0 a a 1", `m:3: "0" must be 2 of the characters`},
	{".i 1\n.o 1\n0 a a", "m:3: a row must be"},
	{".i 1\n.o 1\n.r z\n0 a a 1", `m:3: the reset state "z"`},
	{".i 1\n.s 100000000000", "m:2: too many states"},
	{".i 21\n.o 1\n" + strings.Repeat("-", 21) + " a a 1", "m:3: written out, the cubes"},
	{".i 99\n.o 1\n" + strings.Repeat("-", 99) + " a a 1", "m:3: written out, the shorthands"},

	{"F 0\ns 100000000000", "m:2: too many states"},
	{"F 0\ns 40000000\nn0 0", "m: the Tomsk table has no rows"},
	{"F 0\ns x", "m:2: the header line s must give a count"},
	{"F 0\ns 1 a\na i b o", `m:3: "b" is not among the states on line 2`},
	{"F 0\nn0 z\na i b o", `m:2: the initial state "z"`},
	{"F 0\np 1\na i b", "m:3: a row of a Tomsk table must be"},
	{"F 0\np 1\nt a i (3,3) o 1 b", "m:3: the guard"},

	{"1 0\n1 1 1\n1", "m:1: FSMlib's type 1"},
	{"2 0\n100000000000 1 1", "m:2: too many states"},
	{"2 0\n40000000 2 1\n40000000\n0 0 0", "m:4: the file ends before a row of the output table"},
	{"2 0\n1 2 1\n1\n0 0", "m:4: a row of the output table must have 3 numbers"},
	{"2 0\n1 1 1\n1\n0 1\n0 0", "m:4: there is no output 1"},
	{"2 0\n1 1 1\n1\n0 0\n0 5", "m:5: there is no state 5"},
	{"2 0\n2 1 1\n2\n0 0\n0 0", "m:5: state 0 cannot have this row"},
	{"2 0\n1 2 1\n1\n0 0 0\n0 0 0\n2 input labels\n0 a\n1 a", `m:6: two inputs are named "a"`},
}

// Each is refused, and none makes the reader allocate on a header's word.
func TestRefusals(t *testing.T) {
	for _, c := range refusals {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read(c.text, format.Options{})
		runtime.ReadMemStats(&after)
		wantError(t, err, c.want)
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 20<<20 {
			t.Errorf("%.40q took %d MB", c.text, spent>>20)
		}
	}
}

func TestFileTooLarge(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sparse files")
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "large.aut"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := file.Truncate(3 << 30); err != nil {
		t.Skip("cannot make a large file here:", err)
	}
	_, err = format.Read(file, format.Options{Path: "m"})
	wantError(t, err, "m: the file is larger than the limit of 2 GiB")
}
