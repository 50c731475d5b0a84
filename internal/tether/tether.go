// Package tether starts processes that end when their context or their parent does.
package tether

import (
	"context"
	"os/exec"
	"time"
)

// Command is like [exec.CommandContext]. On Linux the end of the context also ends
// the process's own children, and the process dies with its parent.
func Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = time.Second
	tie(cmd)
	return cmd
}
