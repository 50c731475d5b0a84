package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// memoryLimit is --max-memory, or else half of what the machine or the container
// has, since an array that grows needs twice its size for a moment. It is 0 on a
// system that does not tell.
func memoryLimit(given byteSize) (limit uint64, reached error) {
	if given > 0 {
		return uint64(given), fmt.Errorf("the memory limit of %v was reached", &given)
	}
	total, _ := memlimit.FromSystem()
	if allowed, err := memlimit.FromCgroup(); err == nil {
		total = min(total, allowed)
	}
	given = byteSize(total / 2 / 1e6 * 1e6)
	return uint64(given), fmt.Errorf("the default memory limit of %v was reached (--max-memory sets another)", &given)
}

// watchMemory stops the session when it outgrows its limit, and cuts the grace
// period short if it goes on growing.
func (s *session) watchMemory() {
	limit, reached := memoryLimit(s.flags.maxMemory)
	if limit == 0 {
		return
	}
	// The collector works to a lower limit, so that garbage alone ends nothing.
	collectAt := func(bytes uint64) { debug.SetMemoryLimit(int64(min(bytes, math.MaxInt64))) }
	collectAt(min(limit/10*9, uint64(debug.SetMemoryLimit(-1))))
	// Printing what is settled needs some room, and must not crawl under constant collection.
	room := max(limit/8, 32e6)
	for tick, ticks := 1, time.Tick(5*time.Millisecond); ; tick++ {
		<-ticks
		held, _ := memoryHeld()
		if tick%10 == 0 && s.solving.Load() {
			held = max(held, residentBytes())
		}
		if held > limit {
			s.stop(reached)
			collectAt(limit + room)
		}
		if held > limit+2*room {
			s.giveUp()
			return
		}
	}
}

// memoryHeld is the memory that the Go runtime has from the system now, and the
// most that it has ever had.
func memoryHeld() (now, peak uint64) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	peak = samples[0].Value.Uint64()
	return peak - samples[1].Value.Uint64(), peak
}

// peakBytes is the most memory that this process has had resident. Outside Linux
// it is the most that Go's runtime has held.
func peakBytes() uint64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes uint64
	if _, err := fmt.Sscan(rest, &kibibytes); err == nil {
		return kibibytes << 10
	}
	_, peak := memoryHeld()
	return peak
}

// residentBytes adds up this process and its children, and so sees what Go's runtime
// does not: CaDiCaL's heap, and gophersat's processes. Only Linux tells it.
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
