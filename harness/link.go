package harness

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/keyhole/keyhole/models"
)

// link is the two queues to one endpoint. Sending never blocks, so a tester may
// go on sending to a system that is itself waiting to be read.
type link struct {
	side      string // empty if the system has one endpoint
	conn      io.ReadWriteCloser
	outbox    chan string
	unwritten atomic.Int32
	spoke     bool  // a line has come
	end       error // why no more will
}

// arrival is a line, or the end of the lines.
type arrival struct {
	link *link
	line string
	end  error
	at   time.Time
}

var errEndlessLine = errors.New("endless line")

func (l *link) write() {
	for text := range l.outbox {
		// Whether the system has crashed or has only finished is for the reader to say.
		_, _ = io.WriteString(l.conn, text)
		l.unwritten.Add(-1)
	}
}

// unread reports whether the system is known not to have taken all its input.
func (l *link) unread() bool {
	if l.end != nil {
		return false
	}
	p, isProcess := l.conn.(*process)
	return l.unwritten.Load() > 0 || isProcess && p.unread()
}

// about starts a sentence about this link.
func (l *link) about() string {
	if l.side == "" {
		return ""
	}
	return "side " + models.Quote(l.side) + ": "
}

// readLines passes on each line of r, and then why there are no more, until done is closed.
func readLines(r io.Reader, from *link, arrivals chan<- arrival, done <-chan struct{}) {
	reader := bufio.NewReaderSize(r, maxLineBytes+len("\r\n"))
	for {
		bytes, err := reader.ReadSlice('\n')
		next := arrival{link: from, at: time.Now(), line: strings.TrimSuffix(strings.TrimSuffix(string(bytes), "\n"), "\r")}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			next.end = errEndlessLine
		case err == io.EOF && len(bytes) > 0:
			reader.Reset(strings.NewReader("")) // a last line needs no line break
		default:
			next.end = err
		}
		select {
		case arrivals <- next:
		case <-done:
			return
		}
		if next.end != nil {
			return
		}
	}
}
