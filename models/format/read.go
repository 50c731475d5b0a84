// Package format reads and writes the files of the field: Graphviz DOT,
// Aldebaran, communicating automata, KISS2, Tomsk and FSMlib tables, and suites.
package format

import (
	"cmp"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/models"
)

// Options say how to read a model. The zero value is ready to use.
type Options struct {
	// Path is how messages name the file.
	Path string
	// Name replaces the model's name. That is the base of Path without its
	// extension or, for one machine of several, what the file calls it.
	Name string
	// Select keeps one machine of several, by its name or its number from 0.
	Select string
	// Initial replaces the initial states that the file marks.
	Initial []string
	// InputsMatch and OutputsMatch give a direction to unmarked labels.
	InputsMatch, OutputsMatch *regexp.Regexp
	// Silent lists the outputs that stand for no output, when a Mealy machine
	// is read as a transition system.
	Silent []string
}

// File is what [Read] found.
type File struct {
	Models   []*Model
	Warnings []string // each begins with its place in the file
	source   source
}

// reader is the state of one call of [Read].
type reader struct {
	source
	options  Options
	warnings []string
	implied  int64 // transitions that shorthands have added so far
}

func (r *reader) warnf(line int, format string, args ...any) {
	r.warnings = append(r.warnings, r.errorf(line, format, args...).Error())
}

// Read reads a model file, whose first token says which format it has. A fault
// in the file is an [*Error].
func Read(in io.Reader, options Options) (*File, error) {
	r := &reader{source: source(options.Path), options: options}
	text, err := r.readText(in)
	if err != nil {
		return nil, err
	}
	drafts, err := r.parse(text)
	if err != nil {
		return nil, err
	}
	r.name(drafts)
	if drafts, err = r.choose(drafts); err != nil {
		return nil, err
	}
	file := &File{source: r.source}
	for _, d := range drafts {
		model, err := r.build(d)
		if err != nil {
			return nil, err
		}
		file.Models = append(file.Models, model)
	}
	file.Warnings = r.warnings
	return file, nil
}

var firstWord = regexp.MustCompile(`^\.?[\pL\d_]+`)

// parse picks a parser by the first token.
func (r *reader) parse(text string) ([]*draft, error) {
	rest := skipComments(text)
	line := lineAt(text, len(text)-len(rest))
	switch strings.ToLower(firstWord.FindString(rest[:min(len(rest), 64)])) {
	case "digraph", "strict", "graph":
		return r.parseDOT(text)
	case "des":
		return r.parseAut(text)
	case ".outputs":
		return r.parseAutomata(text)
	case ".i", ".o", ".p", ".s", ".r", ".ilb", ".ob", ".model", ".start_kiss":
		return r.parseKISS(text)
	case "f", "s", "i", "o", "n0", "p":
		return r.parseTomsk(text)
	case "1", "2", "3", "4":
		return r.parseFSMlib(text)
	case "scm", "automaton":
		return nil, r.errorf(line, "the scm format is not supported: write the machines in the k-MC format (.outputs, .state graph)")
	}
	if rest == "" {
		return nil, r.errorf(0, "the file has only comments")
	}
	if rest[0] == '{' {
		return nil, r.errorf(line, "this is JSON, perhaps a suite, and a model is needed")
	}
	first, _, _ := strings.Cut(rest, "\n")
	return nil, r.errorf(line, "%s starts no known model format (DOT, Aldebaran, k-MC, KISS2, Tomsk, FSMlib)", phrase.Excerpt(strings.TrimSpace(first)))
}

// skipComments passes over white space and the comments of every format.
func skipComments(text string) string {
	for {
		switch text = strings.TrimLeftFunc(text, unicode.IsSpace); {
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text[2:], "*/")
		case strings.HasPrefix(text, "//"), strings.HasPrefix(text, "--"), strings.HasPrefix(text, "#"):
			_, text, _ = strings.Cut(text, "\n")
		default:
			return text
		}
	}
}

// name calls a lone model by its file, and one of several by what the file
// says, or else by its file and number.
func (r *reader) name(drafts []*draft) {
	_, base := filepath.Split(r.options.Path)
	base = strings.TrimSuffix(base, filepath.Ext(base))
	for i, d := range drafts {
		if len(drafts) == 1 {
			d.name = cmp.Or(r.options.Name, base, d.title)
		} else if r.options.Select != "" && r.options.Name != "" {
			d.name = r.options.Name
		} else {
			d.name = cmp.Or(d.title, base+"#"+strconv.Itoa(i))
		}
	}
}

func (r *reader) choose(drafts []*draft) ([]*draft, error) {
	wanted := r.options.Select
	if wanted == "" {
		return drafts, nil
	}
	if n, ok := natural(wanted); ok && n < int64(len(drafts)) {
		return drafts[n : n+1], nil
	}
	named := slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return d.title != wanted })
	if len(named) == 1 {
		return named, nil
	}
	titles := make([]string, len(drafts))
	for i, d := range drafts {
		if titles[i] = "#" + strconv.Itoa(i); d.title != "" {
			titles[i] += " (" + d.title + ")"
		}
	}
	if len(named) > 1 {
		return nil, r.errorf(0, "several machines are named %s: choose by number from %s", phrase.Excerpt(wanted), some(titles))
	}
	return nil, r.errorf(0, "there is no machine #%s: the file has %s", wanted, some(titles))
}

// some lists the first few of many names.
func some(names []string) string {
	const most = 8
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + strconv.Itoa(len(names)-most) + " more"
	}
	return strings.Join(names, ", ")
}

// Model returns the file's only model, or an error if it has several.
func (f *File) Model() (*Model, error) {
	if n := len(f.Models); n != 1 {
		return nil, f.source.errorf(0, "the file has %d machines: choose one, from %s#0 to %[2]s#%d", n, string(f.source), n-1)
	}
	return f.Models[0], nil
}

func only[M any](f *File, view func(*Model) (*M, error)) (*M, error) {
	model, err := f.Model()
	if err != nil {
		return nil, err
	}
	return view(model)
}

// IOTS is [Model.IOTS] of the file's only model.
func (f *File) IOTS() (*models.LTS, error) { return only(f, (*Model).IOTS) }

// LTS is [Model.LTS] of the file's only model.
func (f *File) LTS() (*models.LTS, error) { return only(f, (*Model).LTS) }

// Machine is [Model.Machine] of the file's only model.
func (f *File) Machine() (*models.Machine, error) { return only(f, (*Model).Machine) }

// DeterministicMachine is [Model.DeterministicMachine] of the file's only model.
func (f *File) DeterministicMachine() (*models.Machine, error) {
	return only(f, (*Model).DeterministicMachine)
}
