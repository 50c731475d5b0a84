package report_test

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/bench"
	"github.com/keyhole/keyhole/bench/report"
)

func Example() {
	file, err := os.Open("../testdata/format1.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	records, _, _ := bench.ReadRecords(file, file.Name())
	r, _ := report.New(records)
	for _, table := range r.Tables() {
		fmt.Println(table.Title, len(table.Rows))
	}
	// Output:
	// Engines by question 3
	// Engines by instance 3
	// SAT back ends 3
	// Incremental against fresh solvers 1
	// Growth at ten times the size 1
	// Against SPIN 1
}

var (
	explicit = bench.Setup{Engine: bench.Explicit}
	sat      = bench.Setup{Engine: bench.SAT, Solver: "gini"}
	fresh    = bench.Setup{Engine: bench.SAT, Solver: "gini", Fresh: true}
	auto     = bench.Setup{Engine: bench.Auto, Solver: "gini"}
)

// timed has a limit of 10 seconds.
func timed(size int, setup bench.Setup, seconds float64) bench.Record {
	r := bench.Record{
		Instance: bench.Instance{Question: "cover", Family: "col", Size: size, Seed: 1}, Setup: setup,
		Limits: bench.Limits{Seconds: 10}, Seconds: seconds, PeakBytes: int64(size) * 1e6, Outcome: bench.OutOfTime,
	}
	if seconds <= 10 {
		r.Outcome, r.Verdict, r.Facts = bench.Solved, "partial", map[string]string{"verdict": "partial", "covered_count": "7"}
	}
	return r
}

func mustReport(t *testing.T, records ...bench.Record) *report.Report {
	t.Helper()
	r, err := report.New(records)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestFigures(t *testing.T) {
	hurried := timed(20, sat, 11)
	hurried.Limits.Seconds = 1
	r := mustReport(t,
		timed(2, explicit, 9), timed(2, explicit, 1), timed(2, explicit, 0.5), timed(2, sat, 4), timed(2, auto, 2), timed(2, fresh, 8),
		timed(20, explicit, 11), timed(20, sat, 1.25), hurried, timed(20, auto, 11), timed(20, fresh, 11))
	want := map[string]string{
		"summary":     "[[cover 2 1 (10) 2 (2.6) 2 (1.1) 1 (11) 9.78 1]]",
		"engines":     "[[cover col-2-1 partial 1.0 4.0 2.0 4.0 2 2 2] [cover col-20-1 partial timeout 1.2 timeout <0.12 >20 20 >20]]",
		"incremental": "[[cover col-2-1 0 4.0 8.0 2.0] [cover col-20-1 0 1.2 timeout >8.0] [solved (PAR-2)  2 (2.6) 1 (14) ] [geometric mean    >4.0]]",
		"growth":      "[[cover col-2-1 20 >10 0.31 >5.0 >10 10 >10]]",
	}
	tables := r.Tables()
	if len(tables) != len(want) {
		t.Errorf("there are %d tables", len(tables))
	}
	for _, table := range tables {
		if got := fmt.Sprint(table.Rows); got != want[table.Name] {
			t.Errorf("%s is\n%s, want\n%s", table.Name, got, want[table.Name])
		}
	}
}

func TestDisagreement(t *testing.T) {
	wrong := timed(2, sat, 1)
	wrong.Facts["covered_count"] = "8"
	_, err := report.New([]bench.Record{timed(2, auto, 11), timed(2, explicit, 1), timed(3, sat, 1), wrong})
	if !errors.Is(err, report.ErrDisagreement) || !strings.Contains(err.Error(), "cover col-2-1: covered_count is 7 by explicit, but 8 by sat/gini") {
		t.Errorf("got %v", err)
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `=<b>|a_b\end{x}%&,`
	records := []bench.Record{timed(2, explicit, 1), timed(2, sat, 11)}
	for i := range records {
		records[i].Instance = bench.Instance{Question: name}
	}
	r := mustReport(t, records...)
	var markdown, latex, sheet bytes.Buffer
	if err := errors.Join(r.WriteMarkdown(&markdown), r.WriteLaTeX(&latex), r.Tables()[0].WriteCSV(&sheet)); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(markdown.String(), `| =\<b\>\|a\_b\\end{x}%\&, |`) {
		t.Error(markdown.String())
	}
	if !strings.Contains(latex.String(), `=\textless{}b\textgreater{}\textbar{}a\_b\textbackslash{}end\{x\}\%\&, & `) {
		t.Error(latex.String())
	}
	if rows, err := csv.NewReader(&sheet).ReadAll(); err != nil || rows[1][0] != "'"+name {
		t.Error(rows, err)
	}
	var picture bytes.Buffer
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	if err := errors.Join(r.Plots()[0].Write(&picture, "svg"), xml.Unmarshal(picture.Bytes(), &svg)); err != nil || !slices.Contains(svg.Texts, name) {
		t.Error(svg.Texts, err)
	}
}

func TestPlotsOfNothingSolved(t *testing.T) {
	plots := mustReport(t, timed(2, explicit, 11), timed(2, sat, 11), timed(2, fresh, 11)).Plots()
	if len(plots) != 3 {
		t.Fatalf("there are %d plots", len(plots))
	}
	for i, start := range [][2]string{{"svg", "<?xml"}, {"pdf", "%PDF"}, {"png", "\x89PNG"}} {
		var picture bytes.Buffer
		if err := plots[i].Write(&picture, start[0]); err != nil || !strings.HasPrefix(picture.String(), start[1]) {
			t.Errorf("%s as %s: %.10q, %v", plots[i].Name, start[0], picture.String(), err)
		}
	}
}
