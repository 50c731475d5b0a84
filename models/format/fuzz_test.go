package format_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/models/format"
)

// fuzzFormat wants every text to be refused with an Error, or read as a model
// that survives being written and read again.
func fuzzFormat(f *testing.F, prefix string) {
	for _, s := range samples {
		if strings.HasPrefix(s.name, prefix) {
			f.Add(s.text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := read(text, format.Options{})
		if err != nil {
			wantError(t, err, "m:")
			return
		}
		for _, m := range file.Models {
			if system, err := m.LTS(); err != nil || system.StateCount() < 1000 {
				checkRoundTrip(t, m)
			}
		}
	})
}

func FuzzDOT(f *testing.F)      { fuzzFormat(f, "dot") }
func FuzzAut(f *testing.F)      { fuzzFormat(f, "aut ") }
func FuzzAutomata(f *testing.F) { fuzzFormat(f, "automata") }
func FuzzKISS(f *testing.F)     { fuzzFormat(f, "kiss") }
func FuzzTomsk(f *testing.F)    { fuzzFormat(f, "tomsk") }
func FuzzFSMlib(f *testing.F)   { fuzzFormat(f, "fsmlib") }

func FuzzSuite(f *testing.F) {
	f.Add(fixture(f, "queue-1.json"))
	f.Add(fixture(f, "sequence-1.json"))
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := format.ReadSuite(strings.NewReader(text), "s"); err != nil {
			if _, placed := errors.AsType[*format.Error](err); !placed {
				t.Fatalf("%v has no place", err)
			}
			return
		}
		if once := rewrite(t, text); rewrite(t, once) != once {
			t.Errorf("%s changes when it is read and written again", once)
		}
	})
}
