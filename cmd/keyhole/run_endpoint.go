package main

import (
	"errors"
	"fmt"
	"net"
	"runtime"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/harness"
)

// endpointFlags say where the system under test is.
type endpointFlags struct{ program, connect, sides []string }

// endpoints gives an endpoint for each side, or a single one under the empty name.
func (f *endpointFlags) endpoints() (map[string]harness.Endpoint, error) {
	endpoints, given := map[string]harness.Endpoint{}, len(f.connect)+len(f.sides)
	if len(f.program) > 0 {
		endpoints[""] = harness.Command(f.program[0], f.program[1:]...)
		given++
	}
	for _, text := range f.connect {
		side, address, named := strings.Cut(text, "=")
		if !named {
			side, address = "", text
		}
		_, port, err := net.SplitHostPort(address)
		if number, bad := strconv.ParseUint(port, 10, 16); err != nil || bad != nil || number == 0 {
			return nil, fmt.Errorf("--connect: %q is not an address such as localhost:8025", address)
		}
		endpoints[side] = harness.Dial(address)
	}
	for _, text := range f.sides {
		side, command, _ := strings.Cut(text, "=")
		if side == "" || command == "" {
			return nil, fmt.Errorf("--side: write SIDE=COMMAND, not %q", text)
		}
		words := shellCommand(command)
		endpoints[side] = harness.Command(words[0], words[1:]...)
	}
	switch {
	case given == 0:
		return nil, errors.New("say what to test: put a program after --, or give --connect HOST:PORT")
	case given > len(endpoints) || given > 1 && endpoints[""] != nil:
		return nil, errors.New("give either one program or address, or one for each side under its own name")
	}
	return endpoints, nil
}

// shellCommand is for commands that the user typed whole. Names from models and suites never come here.
func shellCommand(text string) []string {
	if runtime.GOOS == "windows" {
		return []string{"cmd", "/C", text}
	}
	return []string{"sh", "-c", text}
}
