package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/keyhole/keyhole/internal/atomicfile"
)

// outputFlags name what a command writes. Any other flag that takes a file or a model names an input.
var outputFlags = []string{"output", "svg", "report", "junit", "composite", "survivor"}

// checkOutputs refuses, before any search, a file that cannot be written or that
// would replace an input or another output.
func checkOutputs(cmd *cobra.Command) error {
	var inputs, outputs, folders []string
	for i, text := range cmd.Flags().Args() {
		if i == cmd.ArgsLenAtDash() {
			break
		}
		inputs = append(inputs, parseOperand(text).path)
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		path := flag.Value.String()
		switch kind, _ := pflag.UnquoteUsage(flag); {
		case path == "":
		case kind == "folder":
			folders = append(folders, filepath.Clean(path))
		case kind == "file" && slices.Contains(outputFlags, flag.Name):
			outputs = append(outputs, path)
		case kind == "file", kind == "model":
			inputs = append(inputs, parseOperand(path).path)
		}
	})
	for i, path := range outputs {
		replaces := func(other string) bool { return sameFile(path, other) }
		switch {
		case path == "-":
			return errors.New("cannot write to -, since standard output has the answer: name a file")
		case slices.ContainsFunc(inputs, replaces):
			return fmt.Errorf("cannot write %s: it is also an input, and would be lost", path)
		case slices.ContainsFunc(outputs[:i], replaces):
			return fmt.Errorf("cannot write %s: two flags name it", path)
		case slices.Contains(folders, filepath.Dir(path)):
			continue // the command has yet to make the folder
		}
		if err := atomicfile.Check(path); err != nil {
			return err
		}
	}
	return nil
}

// sameFile reports whether two paths lead to one regular file, which need not exist yet.
func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return filepath.Clean(a) == filepath.Clean(b)
	}
	second, err := os.Stat(b)
	return err == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}
