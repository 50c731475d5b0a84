package testmodel

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/models"
)

// Words is a set of words whose actions have names of one letter, as in "?a!x".
type Words map[string]bool

// Spell writes a word as [Words] holds it, with two dots for delta.
func Spell(word models.Word) string {
	return strings.NewReplacer(" ", "", "delta", "..").Replace(word.String())
}

// Paths lists the labels, of at most length actions, of the paths of m that end in
// an accepted state. A missing one of the given inputs leads to a sink, which accepts.
func Paths(m *models.LTS, inputs []string, length int, accepts func(models.State) bool) Words {
	type end struct {
		state models.State
		word  string
	}
	const sink = -1
	words, seen := Words{}, map[end]bool{}
	var walk func(e end)
	walk = func(e end) {
		if len(e.word) > 2*length || seen[e] {
			return
		}
		if seen[e] = true; e.state == sink || accepts(e.state) {
			words[e.word] = true
		}
		taken := map[string]bool{}
		if e.state != sink {
			for _, t := range m.From(e.state) {
				action := strings.TrimPrefix(m.Action(t.Label).String(), "tau")
				taken[action] = true
				walk(end{t.To, e.word + action})
			}
		}
		for _, input := range inputs {
			if !taken[input] {
				walk(end{sink, e.word + input})
			}
		}
	}
	for _, s := range m.Initial() {
		walk(end{state: s})
	}
	return words
}

// Observations is Hierons' Tr of m, or Tr_delta, up to a length and by literal rewriting.
func Observations(m *models.LTS, inputs []string, length int, quiescent bool) Words {
	return Paths(m, inputs, length, func(s models.State) bool {
		return !quiescent || !m.Offers(s, models.Output) && !m.Offers(s, models.Internal)
	}).Delayed()
}

// Delayed closes the set under the rule that rewrites !o?i to ?i!o.
func (w Words) Delayed() Words { return w.closure(delays) }

// Partial also sends the given inputs at the end, up to a length, and drops last
// outputs, as in Hierons' Definition 3.3.
func (w Words) Partial(inputs []string, length int) Words {
	return w.closure(func(word string) []string {
		next := delays(word)
		for _, input := range inputs {
			if len(word) < 2*length {
				next = append(next, word+input)
			}
		}
		if last := strings.LastIndex(word, "!"); last >= 0 {
			next = append(next, word[:last]+word[last+2:])
		}
		return next
	})
}

func delays(word string) []string {
	var next []string
	for i := 0; i+4 <= len(word); i += 2 {
		if word[i] == '!' && word[i+2] == '?' {
			next = append(next, word[:i]+word[i+2:i+4]+word[i:i+2]+word[i+4:])
		}
	}
	return next
}

func (w Words) closure(rewrite func(string) []string) Words {
	closed := maps.Clone(w)
	for work := slices.Collect(maps.Keys(w)); len(work) > 0; work = work[1:] {
		for _, word := range rewrite(work[0]) {
			if !closed[word] {
				closed[word], work = true, append(work, word)
			}
		}
	}
	return closed
}

// Shortest is the least number of actions of a word that passes the test, or -1.
func (w Words) Shortest(test func(string) bool) int {
	least := -1
	for word := range w {
		if (least < 0 || len(word)/2 < least) && test(word) {
			least = len(word) / 2
		}
	}
	return least
}

// Alternating draws a partial, nondeterministic model that reads ?a or ?b in its
// even states and emits !x or !y in its odd ones.
func Alternating(r *rand.Rand, pairs int) *models.LTS {
	var b models.Builder
	for s := range 2 * pairs {
		b.NewState(strconv.Itoa(s))
	}
	for i, text := range []string{"?a", "?b", "!x", "!y"} {
		label, turn := b.Label(models.ParseAction(text)), i/2
		for from := range pairs {
			for p := 0.75; r.Float64() < p; p /= 3 {
				b.Add(models.State(2*from+turn), label, models.State(2*r.IntN(pairs)+1-turn))
			}
		}
	}
	return b.Build()
}

// Unmixed draws a model whose cycles never have both an input and an output.
func Unmixed(r *rand.Rand, size int) *models.LTS {
	var b models.Builder
	for s := range size {
		b.NewState(strconv.Itoa(s))
	}
	for i, text := range []string{"?a", "?b", "!x", "!y", "tau"} {
		label := b.Label(models.ParseAction(text))
		for from := range size {
			// States come in twos, and only one direction moves within each two.
			first := from/2*2 + 2
			if i == 4 || i/2 == (from/2+size)%2 {
				first -= 2
			}
			for p := []float64{0.7, 0.6, 0.15}[i/2]; first < size && r.Float64() < p; p /= 3 {
				b.Add(models.State(from), label, models.State(first+r.IntN(min(3, size-first))))
			}
		}
	}
	return b.Build()
}
