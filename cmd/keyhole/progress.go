package main

import (
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/keyhole/keyhole/solver"
)

// quietStart keeps quick answers free of a bar that flashes by.
const quietStart = 300 * time.Millisecond

// progressBar shows progress on stderr, if that is a terminal.
type progressBar struct {
	mutex sync.Mutex
	bar   *progressbar.ProgressBar
	shown time.Time
	total int
}

// listener is the function for solver.Settings.Progress, or nil off a terminal.
func (p *progressBar) listener() func(solver.Progress) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	p.shown = time.Now().Add(quietStart)
	return p.show
}

func (p *progressBar) show(progress solver.Progress) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if time.Since(p.shown) < 100*time.Millisecond {
		return
	}
	p.shown = time.Now()
	total := progress.Total
	if total <= progress.Done {
		total = -1 // a spinner
	}
	if p.bar == nil || total != p.total {
		p.total = total
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionSetWidth(20), progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionUseANSICodes(true))
	}
	p.bar.Describe(progress.Activity)
	_ = p.bar.Set(progress.Done) // a bar that cannot be drawn is no reason to stop
}

func (p *progressBar) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bar != nil {
		_, _ = os.Stderr.WriteString("\r\033[K")
		p.bar = nil
	}
}
