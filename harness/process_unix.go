//go:build unix

package harness

import (
	"os/exec"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// family is the process group of a program, and the groups that its descendants founded.
type family struct {
	mutex  sync.Mutex
	groups []int
}

func (f *family) start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = groupAttributes()
	if err := cmd.Start(); err != nil {
		return err
	}
	f.groups = []int{cmd.Process.Pid}
	return nil
}

// survey finds descendants in other groups, while their parents still lead to them.
func (f *family) survey() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.groups) == 0 {
		return
	}
	for pending := children(f.groups[0]); len(pending) > 0; pending = pending[1:] {
		pid := pending[0]
		if group, err := unix.Getpgid(pid); err == nil && group == pid && !slices.Contains(f.groups, group) {
			f.groups = append(f.groups, group)
		}
		pending = append(pending, children(pid)...)
	}
}

func (f *family) terminate() { f.signal(syscall.SIGTERM) }
func (f *family) kill()      { f.signal(syscall.SIGKILL) }

func (f *family) signal(signal syscall.Signal) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, group := range f.groups {
		_ = syscall.Kill(-group, signal) // the group may be gone already
	}
	if signal == syscall.SIGKILL {
		f.groups = nil // their numbers may now be given to others
	}
}

func (f *family) release() {}

// unread reports whether input waits in the program's pipe.
func (p *process) unread() bool {
	waiting := false
	if raw, err := p.stdin.r.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // nothing waits in a closed pipe
			polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
			_, err := unix.Poll(polled, 0)
			for err == unix.EINTR {
				_, err = unix.Poll(polled, 0)
			}
			waiting = polled[0].Revents&unix.POLLIN != 0
		})
	}
	return waiting
}
