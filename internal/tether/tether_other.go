//go:build !linux

package tether

import "os/exec"

func tie(*exec.Cmd) {}
