package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"
)

// memoryHeld is the memory that the Go runtime has from the system now, and the
// most that it has ever had.
func memoryHeld() (now, peak uint64) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	peak = samples[0].Value.Uint64()
	return peak - samples[1].Value.Uint64(), peak
}

// watchMemory ends the session when it outgrows --max-memory. The collector is
// told of a lower limit, so that garbage alone never ends it.
func (s *session) watchMemory() {
	limit := s.flags.maxMemory
	debug.SetMemoryLimit(int64(limit / 10 * 9))
	for range time.Tick(5 * time.Millisecond) {
		if now, _ := memoryHeld(); now > uint64(limit) {
			debug.SetMemoryLimit(2 * int64(now)) // printing must not crawl under constant collection
			s.stop(fmt.Errorf("the memory limit of %v was reached", &limit))
			return
		}
	}
}

// watchSolverMemory applies --max-memory to what Go's runtime does not see:
// CaDiCaL's heap, and gophersat's processes. Only Linux tells it.
func (s *session) watchSolverMemory() {
	limit := s.flags.maxMemory
	for range time.Tick(25 * time.Millisecond) {
		if residentBytes() > uint64(limit) {
			s.stop(fmt.Errorf("the memory limit of %v was reached", &limit))
			return
		}
	}
}

// residentBytes adds up this process and its children. One that has just ended counts 0.
func residentBytes() (total uint64) {
	processes := []string{"self"}
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		processes = append(processes, strings.Fields(string(children))...)
	}
	for _, process := range processes {
		var size, resident, shared uint64
		status, _ := os.ReadFile("/proc/" + process + "/statm")
		_, _ = fmt.Sscan(string(status), &size, &resident, &shared)
		total += (resident - shared) * uint64(os.Getpagesize())
	}
	return total
}
