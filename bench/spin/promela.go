// Package spin asks the SPIN model checker what keyhole's trace and capacity
// commands answer. It writes the explicit composition of a model, two bounded
// queues and a tester, which keyhole itself never builds.
package spin

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/graph"
)

// System is a specification between two queues, and a tester that follows any one
// of some words. The queues are long enough to change no answer.
type System struct {
	spec            *models.LTS
	words           []models.Word
	inputs, outputs int // the capacities
}

// maxSlots is the longest queue that SPIN's verifier can count, and maxStatements
// is about what a C compiler takes in an hour.
const (
	maxSlots      = 1<<15 - 1
	maxStatements = 1_000_000
)

// Compose checks that the words are over the specification's alphabet, and that
// the composition is small enough to write.
func Compose(spec *models.LTS, words ...models.Word) (*System, error) {
	if err := spec.CheckDirected(); err != nil {
		return nil, err
	}
	s := &System{spec: spec, words: words}
	statements := len(spec.Transitions()) + spec.StateCount()*len(spec.Labels(models.Input))
	for _, word := range words {
		for _, action := range word {
			if _, known := spec.Label(action); action == models.Tau || !known && action != models.Delta {
				return nil, fmt.Errorf("%s is not an input or an output of the model", models.Quote(action.String()))
			}
		}
		s.inputs, statements = max(s.inputs, len(word.Only(models.Input))), statements+len(word)
	}
	// Between two reads a run emits at most a burst, unless it goes round an output
	// cycle. So only such a cycle can fill a queue of one slot more.
	s.outputs = (s.inputs+1)*longestBurst(spec) + 1
	if max(s.inputs, s.outputs, len(spec.Actions())) > maxSlots || statements > maxStatements {
		return nil, fmt.Errorf("too large for SPIN: queues of %d and %d slots (at most %d), and %d statements (at most %d)",
			s.inputs, s.outputs, maxSlots, statements, maxStatements)
	}
	return s, nil
}

// longestBurst is at least the number of outputs on any path of outputs and
// internal steps that has no cycle.
func longestBurst(spec *models.LTS) int {
	components := graph.Of(spec, models.Output, models.Internal).Components()
	burst := make([]int, len(components.Members))
	for c, members := range slices.Backward(components.Members) {
		inside := 0
		for _, state := range members {
			for _, t := range spec.From(state) {
				kind, next := spec.Kind(t.Label), int(components.Of[t.To])
				switch {
				case kind == models.Output && next == c:
					inside = len(members) - 1
				case kind == models.Output:
					burst[c] = max(burst[c], burst[next]+1)
				case kind == models.Internal:
					burst[c] = max(burst[c], burst[next])
				}
			}
		}
		burst[c] += inside
	}
	return slices.Max(burst)
}

const preamble = `/* A specification between two FIFO queues, written by keyhole. The verifier prints
   each new record: the longest prefix of a word that can be seen, the shortest at
   which an unspecified input can be read, and the greatest length of each queue.

   spin -a system.pml && cc -O2 -DSAFETY -DVECTORSZ=%[4]d -o pan pan.c && ./pan -E -m%[5]d */

chan inq = [%[1]d] of { %[3]s };
chan outq = [%[2]d] of { %[3]s };
int position;
bool trapped;

c_code {
	static int seen, trap = -1, inputs, outputs;
	static void record(const char *name, int *most, int value) {
		if (value > *most) printf("record %%s %%d\n", name, *most = value);
	}
}

inline advance() { position++; c_code { record("seen", &seen, now.position); } }
inline send(m) { d_step { !trapped; inq!m; c_code { record("inputs", &inputs, q_len(now.inq)); }; advance() } }
inline observe(m) { d_step { !trapped && outq?[m]; outq?m; advance() } }
inline quiescence() { atomic { timeout && !trapped && len(outq) == 0; advance() } }
inline emit(m) { d_step { outq!m; c_code { record("outputs", &outputs, q_len(now.outq)); } } }
inline unspecified(m) {
	d_step {
		inq?m; trapped = true;
		c_code { if (trap < 0 || now.position < trap) printf("record trap %%d\n", trap = now.position); }
	}
}
`

// WritePromela writes the composition. States and messages are numbered, so no
// name of the user's is read as code.
func (s *System) WritePromela(w io.Writer) error {
	out := bufio.NewWriter(w)
	message := "byte"
	if len(s.spec.Actions()) > 256 {
		message = "short"
	}
	fmt.Fprintf(out, preamble, max(s.inputs, 1), s.outputs, message, s.vectorBytes(), s.depth())
	fmt.Fprint(out, "\nactive proctype Specification() {\n\tif\n")
	for _, state := range s.spec.Initial() {
		fmt.Fprintf(out, "\t:: goto s%d\n", state)
	}
	fmt.Fprint(out, "\tfi;\n")
	for state := range models.State(s.spec.StateCount()) {
		s.writeState(out, state)
	}
	fmt.Fprint(out, "stop:\tfalse\n}\n\nactive proctype Tester() {\n\tif\n\t:: false\n")
	for _, word := range s.words {
		s.writeWord(out, word)
	}
	fmt.Fprint(out, "\tfi;\n\tfalse\n}\n")
	return out.Flush()
}

func (s *System) writeState(out io.Writer, state models.State) {
	fmt.Fprintf(out, "s%d:\tif\n", state)
	if len(s.spec.From(state)) == 0 {
		fmt.Fprint(out, "\t:: false\n")
	}
	for _, t := range s.spec.From(state) {
		step := "!trapped" // an internal step; the verifier refuses a loop on "true"
		switch s.spec.Kind(t.Label) {
		case models.Input:
			step = fmt.Sprintf("inq?%d", t.Label)
		case models.Output:
			step = fmt.Sprintf("emit(%d)", t.Label)
		}
		fmt.Fprintf(out, "\t:: %s; goto s%d\n", step, t.To)
	}
	if s.spec.Offers(state, models.Input) {
		for _, input := range s.spec.Labels(models.Input) {
			if len(s.spec.On(state, input)) == 0 {
				fmt.Fprintf(out, "\t:: unspecified(%d); goto stop\n", input)
			}
		}
	}
	fmt.Fprint(out, "\tfi;\n")
}

func (s *System) writeWord(out io.Writer, word models.Word) {
	fmt.Fprint(out, "\t:: skip\n")
	for _, action := range word {
		switch label, _ := s.spec.Label(action); action.Kind {
		case models.Input:
			fmt.Fprintf(out, "\t\t; send(%d)\n", label)
		case models.Output:
			fmt.Fprintf(out, "\t\t; observe(%d)\n", label)
		default:
			fmt.Fprint(out, "\t\t; quiescence()\n")
		}
	}
}

func (s *System) vectorBytes() int { return 128 + 2*(s.inputs+s.outputs) }

// depth bounds the paths of the verifier's search: each step of the tester, read or
// output is followed by internal steps that repeat no state.
func (s *System) depth() int {
	steps := s.inputs + s.outputs + 10
	longest := 0
	for _, word := range s.words {
		longest = max(longest, len(word))
	}
	steps += 4 * longest
	if _, internal := s.spec.Label(models.Tau); internal {
		steps *= s.spec.StateCount() + 1
	}
	return min(steps, 10_000_000)
}
