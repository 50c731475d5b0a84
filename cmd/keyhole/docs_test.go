package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the outputs in the docs that no longer match")

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	// prompt matches a command, with the lines that a backslash joins to it.
	prompt = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
)

// TestDocs runs the commands in the console blocks of the manual, each page in a
// folder of its own with a copy of the examples. What follows a command must be
// its output, where "..." stands for any text.
func TestDocs(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the manual's commands need a POSIX shell")
	}
	top, _ := filepath.Glob("../../*.md")
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(top, pages...) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			folder := t.TempDir()
			if err := os.CopyFS(filepath.Join(folder, "examples"), os.DirFS("../../examples")); err != nil {
				t.Fatal(err)
			}
			fresh := consoleBlock.ReplaceAllStringFunc(string(text), func(block string) string {
				return "```console\n" + runBlock(t, folder, consoleBlock.FindStringSubmatch(block)[1]) + "```"
			})
			if *update && fresh != string(text) {
				if err := os.WriteFile(page, []byte(fresh), 0o666); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// runBlock returns the block with true outputs.
func runBlock(t *testing.T, folder, block string) string {
	var fresh strings.Builder
	shown := prompt.Split(block, -1)[1:]
	for i, command := range prompt.FindAllStringSubmatch(block, -1) {
		shell := exec.CommandContext(t.Context(), "sh", "-c", command[1])
		shell.Dir = folder
		output, _ := shell.CombinedOutput() // many commands show a violation, and exit with 1
		if !outputPattern(shown[i]).Match(output) {
			if !*update {
				t.Errorf("$ %s\nprints\n%s\nbut the page shows\n%s", command[1], output, shown[i])
			}
			shown[i] = string(output)
		}
		fresh.WriteString(command[0] + shown[i])
	}
	return fresh.String()
}

func outputPattern(shown string) *regexp.Regexp {
	pattern := strings.NewReplacer(`\.\.\.`+"\n", `.*`, `\.\.\.`, `.*`).Replace(regexp.QuoteMeta(shown))
	return regexp.MustCompile(`(?s)^` + pattern + `$`)
}
