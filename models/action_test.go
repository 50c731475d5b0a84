package models_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/keyhole/keyhole/models"
)

func TestWordsSurvivePrinting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := models.Word{models.Delta}
		for _, name := range rapid.SliceOf(rapid.String()).Draw(t, "names") {
			word = append(word, models.In(name), models.Out(name))
		}
		if read, err := models.ParseWord(word.String()); err != nil || !slices.Equal(read, word) {
			t.Fatalf("%v came back as %v, %v", word, read, err)
		}
	})
}

func TestFields(t *testing.T) {
	if got, err := models.Fields(` ?"a b"  "!x y"	z`); err != nil || !slices.Equal(got, []string{"?a b", "!x y", "z"}) {
		t.Errorf("%q, %v", got, err)
	}
	if _, err := models.Fields(`?a "!x`); err == nil {
		t.Error("an open quote was accepted")
	}
}
