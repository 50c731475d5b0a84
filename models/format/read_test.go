package format_test

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/keyhole/keyhole/models/format"
)

// sample is a file, what it holds, and a part of its warnings if it has any.
type sample struct{ name, text, want, warning string }

func digraph(body string) string { return "digraph {\n__start0 -> a;\n" + body + "\n}" }

var samples = []sample{
	{"dot marks", digraph(`a -> b [label="?x"]; b -> "a" [label="y!"]; b -> c [label=tau]; a -> c [label="x?"]`),
		`iots >a b c: a -?x-> b; a -?x-> c; b -!y-> a; b -tau-> c`, ""},
	{"dot names in other scripts", digraph(`a -> état [label="?запрос"]; état -> "終 了" [label="!réponse"]`),
		`iots >a état "終 了": a -?запрос-> état; état -!réponse-> "終 了"`, ""},
	{"dot numerals", digraph(`a->-1.5->.5[label=x width=.2]`), `lts >a -1.5 .5: -1.5 -x-> .5; a -x-> -1.5`, ""},
	{"dot quiescence", digraph(`a -> a [label=QUIESCENCE]; a -> b [label="?x"]; b -> b [label=delta]`), `iots >a b: a -?x-> b`, ""},
	{"dot late starts", "/* c */ digraph g {\n1 [label=one]\n1 -> 2 [label=go]\n__start0 -> 2 [label=\"x/y\"]\n__start1 -> 1\n} // end",
		`lts >1 >2: 1 -go-> 2`, ""},
	{"dot no start", "digraph {\nb\na -> b [label=\"?x\"]\n}", `iots >b a: a -?x-> b`, "m: no initial state is marked, so the first state mentioned, b,"},
	{"dot defaults", "digraph {\nnode [shape=doublecircle]; f; node [shape=circle]\n__start0 -> a\n{ edge [label=\"?x\"]; a -> b -> f }\nb [shape=\"doublecircle\"]; a -> {b; f} [label=\"!y\"]\n}",
		`iots f* >a b*: a -!y-> b; a -!y-> f; a -?x-> b; b -?x-> f`, ""},
	{"dot slash in an action", digraph(`a -> a [label="?GET /index"]; a -> a [label="!text/html"]; a -> a [label="1\/2"]`),
		`lts >a: a -!text/html-> a; a -"?GET /index"-> a; a -1/2-> a`, ""},
	{"dot escapes", digraph("a -> \"q\\\"\\\\\" [label=\"?long\\\nline {\"]"), `iots >a "q\"\\": a -"?longline {"-> "q\"\\"`, ""},
	{"dot second slash", digraph(`a -> a [label="i/o/p"]; a -> a [label="x/y / o / p"]; a -> a [label="j/ A|B+C&D"]`),
		`mealy >a: a i o/p a; a j A|B+C&D a; a x/y "o / p" a`, ""},
	{"dot brackets", digraph(`a -> b [label="ACK(V,V,0)/RST[0, 1]"]`), `mealy >a b: a ACK(V,V,0) "RST[0, 1]" b`, ""},
	{"dot marked Mealy", digraph(`a -> a [label="?i/!o"]; a -> a [label="ready?/yes"]`), `mealy >a: a i o a; a ready? yes a`, ""},
	{"dot HTML", digraph(`a -> a [label=<A | B<br />X / &lt;Y&gt;>]; a -> b [label=<<table><tr><td>C</td><td>/</td><td><b>Z</b></td></tr></table>>]; b -> a [label=<D/W>]`),
		`mealy >a b: a A "X / <Y>" a; a B "X / <Y>" a; a C Z b; b D W a`, ""},
	{"dot timed", digraph(`a -> b [label="i/o", guard="[0, 2)", delay=1, id=t1, interop=true]; a -> a [label="i/p" guard="[2,inf]"]`),
		`timed >a b: a i o b [0,2)+1 id=t1 interop; a i p a [2,inf)+0`, ""},
	{"dot two graphs", digraph(`a -> a [label="?x"]`) + "\n" + digraph(`a -> a [label="i/o"]`), `iots >a: a -?x-> a | mealy >a: a i o a`, ""},
	{"aut labels", "des (1, 5, 3)\n(1, \"c(d1, true)\", 0)\n( 0 ,i, 2 )\n(0, \"GATE !TRUE\", 2)\n(0, \"say \"hi\"\", 2)\n(0, read_i, 2)",
		`lts 0 >1 2: 0 -"GATE !TRUE"-> 2; 0 -"say \"hi\""-> 2; 0 -read_i-> 2; 0 -tau-> 2; 1 -"c(d1, true)"-> 0`, ""},
	{"aut named", "des (Idle,3,2)\n(Idle, go_i, Busy),\n(Busy, 1_o, Idle),\n(Busy, 1_o, Idle)\n", `iots >Idle Busy: Busy -!1-> Idle; Idle -?go-> Busy`, ""},
	{"aut mixed names", "des (end,2,3)\n(end,?a,7)\n(7,?a,02)", `iots 2 7 >end: 7 -?a-> 2; end -?a-> 7`, ""},
	{"aut from 1", "des (1,1,2)\n(1,?a,2)", `iots >1 2: 1 -?a-> 2`, ""},
	{"aut cut short", "des (0,2,2)\n(0,?a,1)\n", `iots >0 1: 0 -?a-> 1`, "m:1: the header says 2 transitions, but the file has 1: it may be cut short"},
	{"aut isolated state", "des (0,1,3)\n(0,?a,2)", `iots >0 1 2: 0 -?a-> 2`, "the header says 3 states, but the file mentions 2"},
	{"aut boastful header", "des (0,1,40000000)\n(0,?a,39999999)", `iots >0 39999999: 0 -?a-> 39999999`, "the header says 40000000 states"},
	{"automata", "-- /* not a block\n.outputs\n.state graph\nq 1 ! tau r /* a\nb */\nr 1 ? tau q\n.marking r -- here\n.end\n.outputs B\n.state graph\np 0 ? m--n p\np 2 ! m p\n.marking p\n.end",
		`iots q >r: q -!tau-> r; r -?tau-> q | iots >p: p -!2:m-> p; p -?0:m--n-> p`, ""},
	{"kiss", "# c\n.i 2\n.o 2\n.p 3\n.s 2\n.ilb x y\n.r b\n0- a b 1-\n11 * a 00\n01 b b 01\n.e\nrest",
		`mealy a >b: a 00 1- b; a 01 1- b; a 11 00 a; b 01 01 b; b 11 00 a`, ""},
	{"kiss open row", ".i 1\n.o 1\n.r a\n0 a a 1\n1 a * -", `mealy >a: a 0 1 a`, "m:5: a row whose target is *"},
	{"tomsk", "F 0\ns 3\ni 2\no 2\nn0 1\np 2\n0 0 1 1\n1 1 0 0", `mealy 0 >1 2: 0 0 1 1; 1 1 0 0`, ""},
	{"tomsk names", "f 1\nS 2 p s\nI 1 a\nO 2 x y\nN0 p s\nP 2\np a s x\ns a p y", `mealy >p >s: p a x s; s a y p`, ""},
	{"tomsk timed", "F 2\ns 2\ni 1\no 1\nn0 a\np 2\nt1 a i (3,7) o 2 b\nt2 b i [0, inf) o 0 a", `timed >a b: a i o b (3,7)+2 id=t1; b i o a id=t2`, ""},
	{"fsmlib", "2 1\n2 2 2\n3\n0\t0\t1\n2\t1\t-1\n0\t2\t0\n2\t0\t-1", `mealy >0 2: 0 0 0 2; 0 1 1 0; 2 0 1 0`, ""},
	{"fsmlib names", "2 0\n1 2 2\n1\n0 0 1\n0 0 0\n1 state labels\n0 s\n2 input labels\n0 1\n1 two words\n2 output labels\n0 x\n1 y",
		`mealy >0: 0 "two words" y 0; 0 1 x 0`, ""},
	{"fsmlib Moore", "3 1\n2 1 2\n2\n0 0\n1 1\n0 1\n1 0", `mealy >0 1: 0 0 1 1; 1 0 0 0`, "Moore"},
}

func TestSamples(t *testing.T) {
	for _, s := range samples {
		t.Run(s.name, func(t *testing.T) {
			file := mustRead(t, s.text, format.Options{})
			if got := dumpFile(file); got != s.want {
				t.Errorf("got  %s\nwant %s", got, s.want)
			}
			if got := strings.Join(file.Warnings, "\n"); !strings.Contains(got, s.warning) || s.warning == "" && got != "" {
				t.Errorf("warnings %q, want %q", got, s.warning)
			}
		})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(text))
			return encoded
		}
	}
	ways := map[string]func(string) string{
		"byte-order mark": func(text string) string { return "\ufeff" + text },
		"UTF-16LE":        utf16(unicode.LittleEndian),
		"UTF-16BE":        utf16(unicode.BigEndian),
		"CRLF":            crlf,
		"CR":              strings.NewReplacer("\n", "\r").Replace,
		"blank lines":     func(text string) string { return "\n \n" + text + "\n\t\n\n" },
		"spaces":          strings.NewReplacer("\\\n", "\\\n", "\n", " \t\n\n  ").Replace,
	}
	for way, save := range ways {
		for _, s := range samples {
			if got := dumpFile(mustRead(t, save(s.text), format.Options{})); got != s.want {
				t.Errorf("%s with %s: got %s", s.name, way, got)
			}
		}
	}
}

func TestOptions(t *testing.T) {
	const plain = "des (0,3,2)\n(0,r1,1)\n(1,s1,0)\n(1,!r2,0)"
	options := format.Options{InputsMatch: regexp.MustCompile("^r"), OutputsMatch: regexp.MustCompile("^s"), Initial: []string{"1"}}
	if got, want := dumpFile(mustRead(t, plain, options)), "iots 0 >1: 0 -?r1-> 1; 1 -!r2-> 0; 1 -!s1-> 0"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	options.OutputsMatch = regexp.MustCompile("1")
	_, err := read(plain, options)
	wantError(t, err, `m:2: action "r1" matches both`)
	_, err = read(plain, format.Options{Initial: []string{"7"}})
	wantError(t, err, `m: there is no state "7"`)
}

func TestMealyAsTransitionSystem(t *testing.T) {
	text := digraph(`a -> "a/i" [label="i/x"]; a -> a [label="i/y"]; a -> a [label="j/TIMEOUT"]`)
	m, err := mustRead(t, text, format.Options{Silent: []string{"TIMEOUT"}}).IOTS()
	if err != nil {
		t.Fatal(err)
	}
	const want = ">a a/i a/i' a/i/2: a -?i-> a/i'; a -?i-> a/i/2; a -?j-> a; a/i' -!x-> a/i; a/i/2 -!y-> a"
	if got := dumpSystem(m); got != want || len(m.Actions()) != 4 {
		t.Errorf("got %s over %v, want %s", got, m.Actions(), want)
	}
}

func TestSelectAndName(t *testing.T) {
	const two = ".outputs\n.marking a\n.end\n.outputs Server\n.marking b\n.end"
	for _, c := range []struct{ text, choice, name, want string }{
		{two, "0", "", "m#0"}, {two, "1", "", "Server"}, {two, "Server", "", "Server"}, {two, "0", "x", "x"},
		{"digraph g {a}", "", "", "m"}, {"digraph g {a}", "g", "x", "x"},
	} {
		m, err := mustRead(t, c.text, format.Options{Select: c.choice, Name: c.name}).LTS()
		if err != nil || m.Name() != c.want {
			t.Errorf("%+v: got %v, %v", c, m, err)
		}
	}
	_, err := read(two, format.Options{Select: "2"})
	wantError(t, err, "m: there is no machine #2: the file has #0, #1 (Server)")
	_, err = mustRead(t, two, format.Options{}).LTS()
	wantError(t, err, "m: the file has 2 machines: choose one, from m#0 to m#1")
}

func TestKindMismatch(t *testing.T) {
	_, err := mustRead(t, "des (0,3,1)\n(0,a_i,0)\n(0,b,0)\n(0,c,0)", format.Options{}).IOTS()
	wantError(t, err, `m:3: action "b" has no direction`)
	_, err = mustRead(t, digraph(`a -> a [label="?x"]`), format.Options{}).Machine()
	wantError(t, err, "m: this is a transition system, and a Mealy")
	_, err = mustRead(t, digraph(`a -> a [label="i/o" delay=1]`), format.Options{}).IOTS()
	wantError(t, err, "m: this is a timed machine, and a transition system")
}

// A long DOT file is parsed in batches, which must not show.
func TestLongDOT(t *testing.T) {
	const edges = 6000
	body := "edge [label=\"?x\"]\n" + strings.Repeat("a -> b [color=red; style=\"];\"] /* ; */ [weight=1] ;\nb -> a;\n", edges)
	long := digraph(body + "b -> c")
	if got, want := dumpFile(mustRead(t, long+long, format.Options{})), "iots >a b c: a -?x-> b; b -?x-> a; b -?x-> c"; got != want+" | "+want {
		t.Errorf("got %s", got)
	}
	_, err := read(digraph(body+"b -> = c"), format.Options{})
	wantError(t, err, "m:12004: bad DOT syntax")
	_, err = read(digraph(body+`b -> c [label="?"]`), format.Options{})
	wantError(t, err, "m:12004: the transition has no action")
}
