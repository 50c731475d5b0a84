package main

import (
	"fmt"
	"runtime/debug"
	"runtime/metrics"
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
