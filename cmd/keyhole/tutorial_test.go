package main

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// serverBlock is a command that needs the tutorial's server, and what it prints.
var serverBlock = regexp.MustCompile("(?s)```sh\n(.*?)\n```\n(?:\n```text\n(.*?)```)?")

// TestTutorial runs the tutorial against aiosmtpd. The first sh block starts the
// server. Only the port, the interpreter and the time-outs differ from the page.
func TestTutorial(t *testing.T) {
	t.Parallel()
	python := pythonWithServer(t)
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	for _, block := range consoleBlock.FindAllStringSubmatch(string(page), -1) {
		runBlock(t, folder, block[1])
	}
	adapt := strings.NewReplacer("8025", freePort(t), "python3 ", "'"+python+"' ", "keyhole run ", "keyhole run --start-timeout 1m --reply-timeout 1m ")
	shell := func(command string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", "exec "+adapt.Replace(command))
		cmd.Dir = folder
		return cmd
	}
	blocks := serverBlock.FindAllStringSubmatch(string(page), -1)
	statuses := []int{0, 1, 1} // the real server, the wrapper, and the log of that
	if len(blocks) != 1+len(statuses) {
		t.Fatalf("the page has %d sh blocks", len(blocks))
	}
	server := shell(blocks[0][1])
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the end of the test's context has killed it
	for i, block := range blocks[1:] {
		cmd := shell(block[1])
		output, _ := cmd.CombinedOutput() // its status is checked next
		if status := cmd.ProcessState.ExitCode(); status != statuses[i] || !outputPattern(block[2]).Match(output) {
			t.Errorf("%s\nexits with %d and prints\n%s\nbut the page shows\n%s", block[1], status, output, block[2])
		}
	}
}

func pythonWithServer(t *testing.T) string {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the tutorial's commands need a POSIX shell")
	}
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if exec.Command(python, "-c", "import aiosmtpd").Run() == nil {
			return python
		}
	}
	t.Skip("no python3 can import aiosmtpd (on Debian, install python3-aiosmtpd)")
	return ""
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_, port, err := net.SplitHostPort(listener.Addr().String())
	if err := errors.Join(err, listener.Close()); err != nil {
		t.Fatal(err)
	}
	return port
}
