package bench

import (
	"os"
	"runtime/debug"
	"syscall"
)

// forgetOwnPeak matters because Linux starts a new process's peak memory at that
// of its parent, which has built models and read long answers.
func forgetOwnPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // without it, small peaks read too high
}

// peakBytes is the greatest resident size of the process or of any one of its children.
func peakBytes(process *os.ProcessState, _ int64) int64 {
	return int64(process.SysUsage().(*syscall.Rusage).Maxrss) << 10 //nolint:unconvert // 32 bits on some processors
}
