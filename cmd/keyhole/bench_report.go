package main

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/bench"
	"github.com/keyhole/keyhole/bench/report"
	"github.com/keyhole/keyhole/internal/atomicfile"
)

func benchReportCommand(s *session) *cobra.Command {
	var folder, pictures string
	cmd := &cobra.Command{
		Use: "report RESULTS...", Args: cobra.MinimumNArgs(1),
		Short: "Merge result files, check that all answers agree, and make tables and plots",
		Long: `Report merges result files and prints their tables as Markdown. With -o it also writes
them as Markdown, CSV and LaTeX, with cactus and scatter plots. If two measurements of
one instance contradict each other, it says how, writes nothing and exits with 1.`,
		Example: "  keyhole bench run examples/bench/manifest.json -o results.jsonl\n  keyhole bench report results.jsonl -o report",
		RunE: func(_ *cobra.Command, paths []string) error {
			records, err := s.loadRecords(paths)
			if err != nil {
				return err
			}
			r, err := report.New(records)
			if errors.Is(err, report.ErrDisagreement) {
				s.warn("%v", err)
				return s.answer(&envelope{Verdict: "fail"}, func(p *printer) { p.line("No report: the results disagree.") })
			}
			if err != nil {
				return err
			}
			return s.printReport(r, folder, pictures)
		},
	}
	cmd.Flags().StringVarP(&folder, "output", "o", "", "write tables and plots to this `folder`")
	choiceFlag(cmd, &pictures, "plots", "the format of the plots", "svg", "pdf", "png")
	return cmd
}

func (s *session) loadRecords(paths []string) ([]bench.Record, error) {
	var all []bench.Record
	for _, path := range paths {
		file, name, err := openInput(path)
		if err != nil {
			return nil, err
		}
		records, cutOff, err := bench.ReadRecords(file, name)
		if file.Close(); err != nil {
			return nil, err
		}
		if cutOff > 0 {
			s.warn("%s:%d: the last line is cut off, and is left out", name, cutOff)
		}
		all = append(all, records...)
	}
	return all, nil
}

func (s *session) printReport(r *report.Report, folder, pictures string) (err error) {
	for _, warning := range r.Warnings {
		s.warn("%s", warning)
	}
	body := struct {
		envelope
		Conditions string         `json:"conditions"`
		Tables     []report.Table `json:"tables"`
		Files      []string       `json:"files"`
	}{Conditions: r.Conditions(), Tables: r.Tables(), Files: []string{}}
	if folder != "" {
		if body.Files, err = saveReport(r, folder, pictures); err != nil {
			return err
		}
	}
	return s.answer(&body, func(p *printer) {
		_ = r.WriteMarkdown(p) // the printer reports a failed write
		if folder != "" {
			p.line("\nWrote %s to %s.", count(len(body.Files), "file"), folder)
		}
	})
}

func saveReport(r *report.Report, folder, pictures string) (paths []string, err error) {
	files := map[string]func(io.Writer) error{"report.md": r.WriteMarkdown, "report.tex": r.WriteLaTeX}
	for _, table := range append(r.Tables(), r.Medians()) {
		files[table.Name+".csv"] = table.WriteCSV
	}
	for _, plot := range r.Plots() {
		files[plot.Name+"."+pictures] = func(w io.Writer) error { return plot.Write(w, pictures) }
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		paths = append(paths, filepath.Join(folder, name))
		if err := atomicfile.Write(paths[len(paths)-1], files[name]); err != nil {
			return nil, err
		}
	}
	return paths, nil
}
