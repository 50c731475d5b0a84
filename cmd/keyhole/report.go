package main

import (
	"bufio"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/internal/atomicfile"
	"github.com/keyhole/keyhole/internal/render"
)

// reportFlag adds --report to a command that has a result for each transition.
func reportFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "report", "", "write a web page to this `file`: the model coloured by result, with each transition's witness")
}

// saveReport heads the page with the first line that the command prints.
func (s *session) saveReport(path string, report render.Report, headline func(*printer)) error {
	report.Headline = firstLine(headline)
	return atomicfile.Write(path, func(w io.Writer) error {
		notices, err := report.Write(s.ctx, w)
		for _, notice := range notices {
			s.warn("%s: %s", path, notice)
		}
		return err
	})
}

func firstLine(text func(*printer)) string {
	var all strings.Builder
	p := &printer{Writer: bufio.NewWriter(&all)}
	text(p)
	_ = p.Flush() // a builder takes everything
	line, _, _ := strings.Cut(all.String(), "\n")
	return line
}

// illustrated adds a witness to an explanation.
func illustrated(e render.Explanation, w witness) render.Explanation {
	e.Chart, e.Caption = new(w.chart()), w.caption()
	return e
}
