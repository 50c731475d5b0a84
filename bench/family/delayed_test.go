package family_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/bench/family"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/conform"
	"github.com/keyhole/keyhole/solver/intersect"
)

func twoModels(t testing.TB, name string, size int) (first, second *models.LTS) {
	t.Helper()
	f, err := family.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	instance, err := f.Generate(size, 1)
	if err != nil {
		t.Fatal(err)
	}
	return instance.Files[0].LTS, instance.Files[1].LTS
}

var postOptions = intersect.Options{Settings: solver.Settings{Engine: solver.Explicit}, DelayProperty: true}

func TestPostInstancesHaveTheirKnownSolutions(t *testing.T) {
	for i, want := range []struct{ pairs, actions int }{{4, 20}, {7, 28}, {66, 310}, {75, 252}} {
		model, property := twoModels(t, "post", i+1)
		got, err := intersect.Find(t.Context(), model, property, postOptions)
		pairs := len(slices.DeleteFunc(got.Run, func(m models.Move) bool { return m.To != "start" }))
		inputs, outputs := got.Witness.Only(models.Input).String(), got.Witness.Only(models.Output).String()
		if err != nil || len(got.Witness) != want.actions || pairs != want.pairs || strings.ReplaceAll(inputs, "?", "!") != outputs {
			t.Errorf("instance %d: %d pairs, %v, %v", i+1, pairs, got.Witness, err)
		}
	}
}

func TestPostWithoutASolution(t *testing.T) {
	instance, err := family.Post("10/1 01/1")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := intersect.Find(t.Context(), instance.Files[0].LTS, instance.Files[1].LTS, postOptions); err != nil || got.Verdict != intersect.Empty {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, bad := range []string{"10", "1/0/1", "/"} {
		if _, err := family.Post(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestConformFamiliesGiveTheirVerdicts(t *testing.T) {
	for name, want := range map[string]conform.Verdict{"alternating": conform.Fails, "batching": conform.Holds, "conform-col": conform.Fails} {
		impl, spec := twoModels(t, name, 4)
		if got, err := conform.Check(t.Context(), impl, spec, conform.Async, conform.Options{}); err != nil || got.Verdict != want {
			t.Errorf("%s: got %+v, %v; want %s", name, got, err, want)
		}
	}
}

func BenchmarkPost(b *testing.B) {
	for _, n := range []int{3, 4} {
		model, property := twoModels(b, "post", n)
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				if _, err := intersect.Find(b.Context(), model, property, postOptions); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkAlternating(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		impl, spec := twoModels(b, "alternating", n)
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				if _, err := conform.Check(b.Context(), impl, spec, conform.Async, conform.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
