package keyhole

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/keyhole/keyhole/"

// order lists the main folders. Each imports only those before it.
var order = []string{"models", "encode", "solver", "harness", "bench", "cmd"}

// libraries says which folder alone may use a library that needs guards.
var libraries = map[string]string{"github.com/go-air/gini": "solver/sat", "github.com/crillab/gophersat": "solver/sat"}

func rank(path string) int {
	top, _, _ := strings.Cut(path, "/")
	if top == "internal" {
		return slices.Index(order, "solver") // so that it never leads back to a command or a benchmark
	}
	return slices.Index(order, top)
}

func TestImportOrder(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if fault := importFault(filepath.ToSlash(path), imported); fault != "" {
				t.Errorf("%s imports %s: %s", path, imported, fault)
			}
			checked++
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("%d imports checked, %v", checked, err)
	}
}

func importFault(file, imported string) string {
	own, ours := strings.CutPrefix(imported, module)
	if ours && !strings.HasPrefix(own, "internal/") && rank(own) > rank(file) {
		return "that is against the order " + strings.Join(order, ", ")
	}
	for library, folder := range libraries {
		if strings.HasPrefix(imported, library) && !strings.HasPrefix(file, folder+"/") {
			return "only " + folder + " has its guards"
		}
	}
	question := strings.HasPrefix(file, "solver/") && !strings.HasPrefix(file, "solver/sat/")
	if imported == "os" && (question || strings.HasPrefix(file, "encode/")) {
		return "a question neither prints nor opens files"
	}
	return ""
}
