package interop_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver/interop"
)

// sketch builds a ready composite. The edges get the names that they are given,
// and those that begin with "ti" interoperate.
type sketch struct{ models.MachineBuilder }

func (b *sketch) edge(from int, id string, to int) {
	b.Add(models.Rule{
		From: b.State(strconv.Itoa(from)), To: b.State(strconv.Itoa(to)), Input: b.Input(id), Output: b.Output("ok"),
		Guard: models.Always, ID: id, Interop: strings.HasPrefix(id, "ti"),
	})
}

func (b *sketch) composite(t testing.TB) *interop.Composite {
	m, err := b.Build()
	if err != nil {
		t.Fatal(err)
	}
	c, err := interop.Ready(m)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// generate gives each test as the names of its transitions.
func generate(t *testing.T, c *interop.Composite, options interop.Options) (interop.Result, [][]string) {
	t.Helper()
	result, err := interop.Generate(t.Context(), c, options)
	if err != nil {
		t.Fatal(err)
	}
	var tests [][]string
	var steps uint64
	for test := range result.Tests() {
		var ids []string
		for _, step := range test.Steps {
			ids = append(ids, step.ID)
		}
		tests, steps = append(tests, ids), steps+uint64(len(ids))
	}
	if size := result.Size; !size.Exact || size.Tests != uint64(len(tests)) || size.Symbols != steps {
		t.Fatalf("the size is %+v, of %d tests with %d steps", size, len(tests), steps)
	}
	return result, tests
}

func lines(tests [][]string) []string {
	var all []string
	for _, test := range tests {
		all = append(all, strings.Join(test, " "))
	}
	slices.Sort(all)
	return all
}

func TestThePapersExample(t *testing.T) {
	var b sketch
	for _, e := range []struct {
		from int
		id   string
		to   int
	}{
		{0, "tl1", 1}, {0, "tl2", 2}, {1, "ti1", 3}, {2, "ti2", 4}, {3, "tl5", 4},
		{4, "tl7", 6}, {6, "tl9", 5}, {4, "tl8", 5}, {4, "tl10", 7}, {5, "ti3", 8},
	} {
		b.edge(e.from, e.id, e.to)
	}
	c := b.composite(t)
	minimal := []string{"tl1 ti1 tl5 tl10", "tl1 ti1 tl5 tl8 ti3", "tl2 ti2 tl10", "tl2 ti2 tl8 ti3"}
	for _, want := range []struct {
		options interop.Options
		tests   []string
	}{
		{interop.Options{}, minimal},
		{interop.Options{DropPrefixes: true}, []string{minimal[1], minimal[3]}},
		{interop.Options{Criterion: interop.Complete}, append([]string{"tl1 ti1 tl5 tl7 tl9 ti3", "tl2 ti2 tl7 tl9 ti3"}, minimal...)},
	} {
		slices.Sort(want.tests)
		if _, got := generate(t, c, want.options); !slices.Equal(lines(got), want.tests) {
			t.Errorf("%+v: got %q", want.options, lines(got))
		}
	}
}

// census lists the paths and cycles of a machine by brute force.
type census struct {
	paths, maximal, toSink [][]string
	cycles                 [][]string // each in the rotation that sorts first
	blacks                 []string   // the reachable ones
}

func takeCensus(m *models.Machine) *census {
	c, cycles := &census{}, map[string][]string{}
	var walk func(states []models.State, path []string)
	walk = func(states []models.State, path []string) {
		rules, extended := m.From(states[len(states)-1]), false
		for _, r := range rules {
			if r.Interop && !slices.Contains(c.blacks, r.ID) {
				c.blacks = append(c.blacks, r.ID)
			}
			if next, i := append(slices.Clone(path), r.ID), slices.Index(states, r.To); i >= 0 {
				cycles[fmt.Sprint(firstRotation(next[i:]))] = firstRotation(next[i:])
			} else {
				extended = true
				walk(append(slices.Clone(states), r.To), next)
			}
		}
		if c.paths = append(c.paths, path); !extended && len(path) > 0 {
			c.maximal = append(c.maximal, path)
		}
		if len(rules) == 0 {
			c.toSink = append(c.toSink, path)
		}
	}
	walk(m.Initial(), nil)
	for _, cycle := range cycles {
		c.cycles = append(c.cycles, cycle)
	}
	return c
}

func firstRotation(ring []string) []string {
	turn := slices.Index(ring, slices.Min(ring))
	return slices.Concat(ring[turn:], ring[:turn])
}

func project(path []string) []string {
	return slices.DeleteFunc(slices.Clone(path), func(id string) bool { return !strings.HasPrefix(id, "ti") })
}

// key is such that prefixes and parts of sequences are prefixes and parts of keys.
func key(ids []string) string { return " " + strings.Join(append(slices.Clone(ids), ""), " ") }

// visited follows a test, and fails unless it is a path from the initial state.
func visited(t *testing.T, m *models.Machine, test []string) []models.State {
	states := slices.Clone(m.Initial())
	for _, id := range test {
		rules := m.From(states[len(states)-1])
		i := slices.IndexFunc(rules, func(r models.Rule) bool { return r.ID == id })
		if i < 0 {
			t.Fatalf("%v is no path", test)
		}
		states = append(states, rules[i].To)
	}
	return states
}

func randomGraph(t *testing.T, seed int) *interop.Composite {
	r, b := testmodel.Rand(seed), &sketch{}
	size, share := 2+r.IntN(9), 1+r.IntN(4)
	b.State("0")
	for i := range size + r.IntN(2*size) {
		from, to := r.IntN(size), r.IntN(size)
		if i < size-1 {
			from, to = r.IntN(i+1), i+1
		} else if seed%4 == 0 && from >= to || seed%4 == 1 && from >= size-2 {
			continue // acyclic, or with sinks
		}
		b.edge(from, []string{"tl", "ti"}[min(1, r.IntN(5)/share)]+strconv.Itoa(i), to)
	}
	b.edge(size, "tiUnreachable", 0)
	return b.composite(t)
}

func TestMinimalMeetsTheFourConditions(t *testing.T) {
	for seed := range 2500 {
		c := randomGraph(t, seed)
		drop := seed%7 == 0
		all := takeCensus(c.Machine)
		_, tests := generate(t, c, interop.Options{DropPrefixes: drop})
		lengths := map[string]int{}
		for _, test := range tests {
			visited(t, c.Machine, test)
			if k := key(project(test)); k == " " || lengths[k] > 0 {
				t.Fatalf("seed %d: the projection of %v is empty or repeated", seed, test)
			} else {
				lengths[k] = len(test)
			}
		}
		inSome := func(match func(string, string) bool, part []string) bool {
			return slices.ContainsFunc(tests, func(test []string) bool { return match(key(project(test)), key(part)) })
		}
		// No suite can do without a test for each of these.
		needed, inner := map[string]bool{}, map[string]bool{}
		for _, path := range all.paths {
			if p := project(path); len(p) > 0 {
				needed[key(p)], inner[key(p[:len(p)-1])] = true, true
				if !inSome(strings.HasPrefix, p) {
					t.Fatalf("seed %d: %v begins no test", seed, path)
				}
			}
		}
		for k := range inner {
			delete(needed, k)
		}
		for _, path := range all.toSink {
			if k := key(project(path)); k != " " && (!drop || !inner[k]) {
				if needed[k] = true; lengths[k] == 0 || lengths[k] > len(path) {
					t.Fatalf("seed %d: no test stands for %v", seed, path)
				}
			}
		}
		for _, cycle := range all.cycles {
			ring, found := project(cycle), false
			for turn := range ring {
				found = found || inSome(strings.Contains, slices.Concat(ring[turn:], ring[:turn]))
			}
			if len(ring) > 0 && !found {
				t.Fatalf("seed %d: no test has the cycle %v", seed, cycle)
			}
		}
		if spare := len(tests) - len(needed); spare > min(3, len(all.cycles)) {
			t.Fatalf("seed %d: %d tests where paths need %d", seed, len(tests), len(needed))
		}
	}
}

func TestOtherCriteriaAgainstBruteForce(t *testing.T) {
	for seed := range 2500 {
		c := randomGraph(t, seed)
		all := takeCensus(c.Machine)
		var sizes []interop.Size
		for _, criterion := range []interop.Criterion{interop.Exhaustive, interop.Complete} {
			result, tests := generate(t, c, interop.Options{Criterion: criterion})
			sizes = append(sizes, result.Size)
			var got [][]string
			for _, test := range tests {
				states := visited(t, c.Machine, test)
				if entry := slices.Index(states, states[len(test)]); entry < len(test) {
					test = firstRotation(test[entry:])
				}
				got = append(got, test)
			}
			want := slices.DeleteFunc(slices.Concat(all.maximal, all.cycles), func(p []string) bool { return criterion == interop.Complete && len(project(p)) == 0 })
			if !slices.Equal(lines(got), lines(want)) {
				t.Fatalf("seed %d, %s: got %q, want %q", seed, criterion, lines(got), lines(want))
			}
			sorted := lines(tests)
			sorted = slices.DeleteFunc(slices.Clone(sorted), func(line string) bool {
				i, _ := slices.BinarySearch(sorted, line)
				return i+1 < len(sorted) && strings.HasPrefix(sorted[i+1], line+" ")
			})
			if _, kept := generate(t, c, interop.Options{Criterion: criterion, DropPrefixes: true}); !slices.Equal(lines(kept), sorted) {
				t.Fatalf("seed %d, %s without prefixes: got %q, want %q", seed, criterion, lines(kept), sorted)
			}
		}
		result, tests := generate(t, c, interop.Options{Criterion: interop.Transitions})
		passed := project(slices.Concat(tests...))
		slices.Sort(passed)
		slices.Sort(all.blacks)
		if !slices.Equal(slices.Compact(passed), all.blacks) || len(tests) > len(all.blacks) || !slices.Equal(result.Sizes[:2], sizes) {
			t.Fatalf("seed %d: got %q and %v, want %v and %v", seed, lines(tests), result.Sizes, all.blacks, sizes)
		}
	}
}

// diamonds adds 2^n paths of one colour from state 1000 to the state that it returns.
func (b *sketch) diamonds(n int, colour string) int {
	at := 1000
	for range n {
		for side := 1; side <= 2; side++ {
			b.edge(at, fmt.Sprint(colour, at, "in", side), at+side)
			b.edge(at+side, fmt.Sprint(colour, at, "out", side), at+3)
		}
		at += 3
	}
	return at
}

func TestLocalPathsAreNeverListed(t *testing.T) {
	for _, c := range []struct {
		name      string
		criterion interop.Criterion
		want      uint64
		add       func(b *sketch, end int)
	}{
		{"two classes", interop.Minimal, 2, func(b *sketch, end int) { b.edge(end, "ti1", 1); b.edge(end, "ti2", 1) }},
		{"in a ring", interop.Minimal, 2, func(b *sketch, end int) {
			b.edge(end, "ti1", 1)
			b.edge(end, "ti2", 1)
			b.edge(1, "tlBack", 0)
		}},
		{"through one corridor", interop.Minimal, 20, func(b *sketch, end int) {
			for i := 1; i <= 20; i++ {
				b.edge(end, fmt.Sprint("tlOut", i), i)
				b.edge(i, fmt.Sprint("ti", i), 100+i)
				b.edge(100+i, fmt.Sprint("tlBack", i), 1000)
			}
		}},
		{"off to one side", interop.Complete, 1, func(b *sketch, _ int) { b.edge(0, "ti1", 1) }},
		{"off to one side of a ring", interop.Complete, 2, func(b *sketch, end int) {
			b.edge(0, "ti1", 1)
			b.edge(end, "tlBack", 0)
			b.edge(end, "tiLoop", end)
		}},
	} {
		var b sketch
		b.edge(0, "tlStart", 1000)
		c.add(&b, b.diamonds(40, "tl"))
		if result, _ := generate(t, b.composite(t), interop.Options{Criterion: c.criterion}); result.Size.Tests != c.want || result.Sizes[0].Tests < 1<<40 {
			t.Errorf("%s: got %v", c.name, result.Sizes)
		}
	}
}

func TestLongGraphsTakeLinearEffort(t *testing.T) {
	const n = 30_000
	for name, more := range map[string]func(b *sketch, i int){
		"chain":      func(*sketch, int) {},
		"self-loops": func(b *sketch, i int) { b.edge(i, "tiLoop", i) },
		"two ways":   func(b *sketch, i int) { b.edge(i+1, "tiBack", i) },
		"ring": func(b *sketch, i int) {
			if i == n-1 {
				b.edge(n, "tiBack", 0)
			}
		},
	} {
		var b sketch
		for i := range n {
			b.edge(i, []string{"ti", "tl", "tl"}[i%3], i+1)
			more(&b, i)
		}
		if result, tests := generate(t, b.composite(t), interop.Options{}); len(tests) > 2 || result.Stats.Nodes > 300*n {
			t.Errorf("%s: %d tests for an effort of %d", name, len(tests), result.Stats.Nodes)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		diamonds int
		ring     bool
		options  interop.Options
		want     interop.Size
	}{
		{40, false, interop.Options{}, interop.Size{Criterion: interop.Minimal, Tests: 1 << 40, Symbols: 80 << 40, Exact: true}},
		{40, true, interop.Options{}, interop.Size{Criterion: interop.Minimal, Tests: 1 << 40, Symbols: 1 << 40}},
		{99, false, interop.Options{}, interop.Size{Criterion: interop.Minimal, Tests: interop.MaxCount, Symbols: interop.MaxCount}},
		{3, false, interop.Options{MaxTests: 7}, interop.Size{Criterion: interop.Minimal, Tests: 8, Symbols: 48, Exact: true}},
		{3, true, interop.Options{MaxSymbols: 47}, interop.Size{Criterion: interop.Minimal, Tests: 8, Symbols: 48}},
	} {
		var b sketch
		if end := b.diamonds(c.diamonds, "ti"); c.ring {
			b.edge(end, "tlBack", 1000)
		}
		result, err := interop.Generate(t.Context(), b.composite(t), c.options)
		if !errors.Is(err, interop.ErrTooLarge) || result.Size != c.want || result.Sizes[3].Tests > 2 || slices.Collect(result.Tests()) != nil {
			t.Errorf("%+v: got %v, %v", c, result.Sizes, err)
		}
	}
}

func TestAnEndedContextGivesUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if result, err := interop.Generate(ctx, randomGraph(t, 2), interop.Options{}); err != nil || result.Verdict != interop.Unknown {
		t.Errorf("got %+v, %v", result, err)
	}
}
