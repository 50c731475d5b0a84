package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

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
