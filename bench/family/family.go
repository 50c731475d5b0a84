// Package family makes seeded models of any size, each with the question to ask
// of it. The same family, size and seed give the same files on every machine.
package family

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/keyhole/keyhole/internal/atomicfile"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

// Family is a kind of instance that comes in many sizes.
type Family struct {
	// Name is unique among all families: lower-case words joined by hyphens.
	Name string `json:"name"`
	// Question is the keyhole command that the instances are for.
	Question string `json:"question"`
	// Description is one line, which says what the size N counts.
	Description string `json:"description"`
	// DefaultSize is answered within about a second. Sizes run from MinSize to MaxSize.
	DefaultSize int `json:"default_size"`
	MinSize     int `json:"min_size"`
	MaxSize     int `json:"max_size"`

	// build draws every choice from random, and is only given sizes in range.
	build func(size int, random *rand.Rand) Instance
}

// Instance is a question together with the files that it is about.
type Instance struct {
	Files []File
	// Args ask the question, as in {"cover", "spec.dot", "-k", "12"}. An argument
	// that equals the name of a file stands for that file. No engine is named.
	Args []string
}

// File is one operand of a question. Exactly one of LTS, Machine and Text is set.
type File struct {
	// Name has no folder. A model is written as DOT, or as .aut if its name ends so.
	Name    string
	LTS     *models.LTS
	Machine *models.Machine
	// Text writes anything else, such as a log or a suite, the same on every call.
	Text func(io.Writer) error
}

// Write writes the file's content.
func (f File) Write(w io.Writer) error {
	switch {
	case f.Machine != nil:
		return format.WriteMachineDOT(w, f.Machine)
	case f.LTS == nil:
		return f.Text(w)
	case filepath.Ext(f.Name) == ".aut":
		return format.WriteAut(w, f.LTS)
	}
	return format.WriteDOT(w, f.LTS)
}

// Save writes the files to a folder, which it makes if need be.
func (i Instance) Save(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for _, file := range i.Files {
		if err := atomicfile.Write(filepath.Join(folder, file.Name), file.Write); err != nil {
			return err
		}
	}
	return nil
}

var families []Family

// register is called by the init function of each question's file.
func register(more ...Family) { families = append(families, more...) }

// All lists the families by question, then by name.
func All() []Family {
	return slices.SortedFunc(slices.Values(families), func(a, b Family) int {
		return cmp.Or(cmp.Compare(a.Question, b.Question), cmp.Compare(a.Name, b.Name))
	})
}

// Find looks a family up by name.
func Find(name string) (Family, error) {
	i := slices.IndexFunc(families, func(f Family) bool { return f.Name == name })
	if i < 0 {
		return Family{}, fmt.Errorf("there is no family %q: keyhole generate lists them", name)
	}
	return families[i], nil
}

// CheckSize returns an error if the family has no instance of that size.
func (f Family) CheckSize(size int) error {
	if size < f.MinSize || size > f.MaxSize {
		return fmt.Errorf("family %s has sizes from %d to %d, not %d", f.Name, f.MinSize, f.MaxSize, size)
	}
	return nil
}

// Generate makes one instance. A family with no random part ignores the seed.
func (f Family) Generate(size int, seed uint64) (Instance, error) {
	if err := f.CheckSize(size); err != nil {
		return Instance{}, err
	}
	return f.build(size, rand.New(rand.NewPCG(seed, 0))), nil
}
