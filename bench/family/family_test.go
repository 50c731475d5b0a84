package family_test

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/keyhole/keyhole/bench/family"
	"github.com/keyhole/keyhole/models/format"
)

func Example() {
	branch, _ := family.Find("branch")
	instance, _ := branch.Generate(2, 1)
	fmt.Println(instance.Args)
	_ = instance.Files[1].Write(os.Stdout)
	// Output:
	// [trace spec.dot --log word.log]
	// ?request
	// ?request
	// !reply3
	// !reply2
}

func contents(t *testing.T, f family.Family, size int, seed uint64) (family.Instance, []string) {
	t.Helper()
	instance, err := f.Generate(size, seed)
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, file := range instance.Files {
		var text bytes.Buffer
		if err := file.Write(&text); err != nil {
			t.Fatal(err)
		}
		texts = append(texts, text.String())
		if file.Text != nil {
			continue
		}
		if _, err := format.Read(&text, format.Options{Path: file.Name}); err != nil {
			t.Errorf("size %d, seed %d: %v", size, seed, err)
		}
	}
	return instance, texts
}

func TestEveryFamilyIsRepeatableAndReadable(t *testing.T) {
	seen := map[string]bool{}
	for _, f := range family.All() {
		t.Run(f.Name, func(t *testing.T) {
			if seen[f.Name] || !regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`).MatchString(f.Name) || f.Description == "" || f.CheckSize(f.DefaultSize) != nil {
				t.Errorf("badly registered: %+v", f)
			}
			seen[f.Name] = true
			if _, err := f.Generate(f.MaxSize+1, 1); err == nil {
				t.Error("a size past the greatest was accepted")
			}
			for seed := range uint64(4) {
				size := f.MinSize + int(seed/2)
				instance, first := contents(t, f, size, seed)
				if _, second := contents(t, f, size, seed); !slices.Equal(first, second) {
					t.Errorf("size %d, seed %d: the files differ between two calls", size, seed)
				}
				if instance.Args[0] != f.Question {
					t.Errorf("it asks %v", instance.Args)
				}
				for _, file := range instance.Files {
					if !slices.Contains(instance.Args, file.Name) {
						t.Errorf("%v does not name %s", instance.Args, file.Name)
					}
				}
			}
		})
	}
}

func TestSizesOfConstructedModels(t *testing.T) {
	for _, c := range []struct {
		name                      string
		size, states, transitions int
	}{{"win", 3, 216, 1512}, {"echo", 20, 25, 48}, {"branch", 5, 2, 5}} {
		f, _ := family.Find(c.name)
		instance, _ := f.Generate(c.size, 1)
		if m := instance.Files[0].LTS; m.StateCount() != c.states || len(m.Transitions()) != c.transitions {
			t.Errorf("%s has %d states and %d transitions, want %d and %d", c.name, m.StateCount(), len(m.Transitions()), c.states, c.transitions)
		}
	}
}
