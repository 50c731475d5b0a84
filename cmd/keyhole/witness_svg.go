package main

import (
	"bufio"
	"io"

	"github.com/spf13/cobra"
)

// svgFlag adds --svg to a command that may have a witness.
func (s *session) svgFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.flags.svg, "svg", "", "save the witness to this `file`, as a message sequence chart")
}

// offer names a witness for --svg without printing it. The first one is saved.
func (p *printer) offer(find func() witness) {
	if p.offered == nil {
		p.offered = find
	}
}

// saveChart rehearses the text of an answer to learn its first witness, so that the
// file is the same with --json. It returns a warning if there is nothing to save.
func (s *session) saveChart(text func(*printer)) (warning string, err error) {
	if s.flags.svg == "" {
		return "", nil
	}
	rehearsal := &printer{Writer: bufio.NewWriter(io.Discard)}
	if text(rehearsal); rehearsal.offered == nil {
		return s.flags.svg + " is not written, since this answer has no witness", nil
	}
	return "", saveBytes(s.flags.svg, []byte(rehearsal.offered().chart().SVG()))
}
