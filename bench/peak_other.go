//go:build !linux

package bench

import "os"

func forgetOwnPeak() {}

func peakBytes(_ *os.ProcessState, reported int64) int64 { return reported }
