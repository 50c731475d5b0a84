//go:build unix && !linux

package harness

import "syscall"

func groupAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// children finds none here, so only the program's own process group is stopped.
func children(int) []int { return nil }
