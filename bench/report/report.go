// Package report turns the results of experiments into tables and plots.
package report

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/keyhole/keyhole/bench"
	"github.com/keyhole/keyhole/internal/phrase"
)

// Report is a set of results in which no two answers contradict each other.
type Report struct {
	// Warnings say what a reader of the tables should know, such as a failed measurement.
	Warnings []string

	rows    []row
	origins []string // each version and kind of machine
	count   int      // of records
	repeats int      // the most for any setup
	solver  string   // stands for SAT wherever back ends are not compared
	limits  []string // each distinct pair of limits
}

// row is an instance with what each setup made of it.
type row struct {
	bench.Instance
	verdict string
	results map[bench.Setup]result
}

// result is the median of a setup's repeats. The zero value means "not measured".
type result bench.Record

func (r result) measured() bool { return r.Outcome != "" }
func (r result) solved() bool   { return r.Outcome == bench.Solved }

// par2 is the time, or twice the limit for an instance that was not solved.
func (r result) par2() float64 {
	if r.solved() {
		return r.Seconds
	}
	return 2 * r.Limits.Seconds
}

// ErrDisagreement is wrapped by an error that lists, one a line, each instance with
// contradictory answers.
var ErrDisagreement = errors.New("the results disagree")

// New merges records from any number of runs. Where a setup met an instance under
// several limits, the most generous count.
func New(records []bench.Record) (*Report, error) {
	if len(records) == 0 {
		return nil, errors.New("there are no results")
	}
	r := &Report{count: len(records), Warnings: []string{}}
	byInstance := map[string][]bench.Record{}
	for _, record := range records {
		byInstance[record.Instance.Key()] = append(byInstance[record.Instance.Key()], record)
		r.note(record)
	}
	var disagreements []string
	for _, group := range byInstance {
		if conflict := disagreement(group); conflict != "" {
			disagreements = append(disagreements, conflict)
		}
		r.rows = append(r.rows, newRow(group))
	}
	if len(disagreements) > 0 {
		slices.Sort(disagreements)
		return nil, fmt.Errorf("%w:\n%s", ErrDisagreement, strings.Join(disagreements, "\n"))
	}
	slices.SortFunc(r.rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(a.Question, b.Question), cmp.Compare(a.Family, b.Family), cmp.Compare(a.Size, b.Size),
			cmp.Compare(a.Seed, b.Seed), slices.CompareFunc(a.Args, b.Args, compareArgs), cmp.Compare(a.Digest, b.Digest))
	})
	slices.Sort(r.origins)
	slices.Sort(r.limits)
	r.warn()
	return r, nil
}

// compareArgs puts the bound 8 before the bound 16.
func compareArgs(a, b string) int {
	if strings.Trim(a+b, "0123456789") == "" && len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return cmp.Compare(a, b)
}

func (r *Report) note(record bench.Record) {
	add := func(list *[]string, text string) {
		if !slices.Contains(*list, text) {
			*list = append(*list, text)
		}
	}
	m := record.Machine
	add(&r.origins, fmt.Sprintf("keyhole %s on %s with %s (%s, %s)", record.Version, cmp.Or(m.Processor, "a machine"), phrase.Count(m.Cores, "core"), m.System, m.Go))
	add(&r.limits, fmt.Sprintf("%g s and %g MB", record.Limits.Seconds, record.Limits.Megabytes))
	r.repeats = max(r.repeats, record.Repeat)
	if solver := record.Setup.Solver; solver != "" && r.solver != "gini" && (r.solver == "" || solver == "gini" || solver < r.solver) {
		r.solver = solver
	}
}

func (r *Report) warn() {
	if len(r.origins) > 1 {
		r.Warnings = append(r.Warnings, "the results come from more than one version or kind of machine")
	}
	for i, row := range r.rows {
		if i > 0 && r.rows[i-1].Question == row.Question && r.rows[i-1].Name() == row.Name() {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s has two rows, since its files changed between measurements", row.title()))
		}
		for _, setup := range row.setups() {
			if result := row.results[setup]; result.Outcome == bench.Failed {
				r.Warnings = append(r.Warnings, fmt.Sprintf("%s, %v: %s", row.title(), setup, result.Message))
			}
		}
	}
}

// disagreement describes the first fact on which two records of one instance differ.
func disagreement(group []bench.Record) string {
	first := map[string]bench.Record{}
	for _, record := range group {
		names := slices.Sorted(maps.Keys(record.Facts))
		for _, name := range slices.Concat([]string{"verdict"}, names) {
			value, stated := record.Facts[name]
			earlier, known := first[name]
			switch {
			case stated && !known:
				first[name] = record
			case stated && earlier.Facts[name] != value:
				return fmt.Sprintf("  %s: %s is %s by %v, but %s by %v",
					row{Instance: record.Instance}.title(), name, earlier.Facts[name], earlier.Setup, value, record.Setup)
			}
		}
	}
	return ""
}

func newRow(group []bench.Record) row {
	r := row{Instance: group[0].Instance, results: map[bench.Setup]result{}}
	bySetup := map[bench.Setup][]result{}
	for _, record := range group {
		bySetup[record.Setup] = append(bySetup[record.Setup], result(record))
		// A proof for every bound says more, and has the shorter name.
		if record.Outcome == bench.Solved && (r.verdict == "" || len(record.Verdict) < len(r.verdict)) {
			r.verdict = record.Verdict
		}
	}
	for setup, repeats := range bySetup {
		r.results[setup] = median(repeats)
	}
	return r
}

// median is the slower one of two in the middle.
func median(repeats []result) result {
	limits := slices.MaxFunc(repeats, func(a, b result) int {
		return cmp.Or(cmp.Compare(a.Limits.Seconds, b.Limits.Seconds), cmp.Compare(a.Limits.Megabytes, b.Limits.Megabytes))
	}).Limits
	repeats = slices.DeleteFunc(repeats, func(r result) bool { return r.Limits != limits })
	slices.SortStableFunc(repeats, func(a, b result) int { return cmp.Compare(a.par2(), b.par2()) })
	return repeats[len(repeats)/2]
}

func (r row) title() string { return strings.TrimSpace(r.Question + " " + r.Name()) }

func (r row) setups() []bench.Setup { return inOrder(r.results) }

func inOrder[V any](set map[bench.Setup]V) []bench.Setup {
	return slices.SortedFunc(maps.Keys(set), func(a, b bench.Setup) int { return cmp.Compare(a.String(), b.String()) })
}

// with lists the rows that were measured under all the setups.
func (r *Report) with(setups ...bench.Setup) []row {
	return slices.DeleteFunc(slices.Clone(r.rows), func(row row) bool {
		return slices.ContainsFunc(setups, func(setup bench.Setup) bool { return !row.results[setup].measured() })
	})
}

// byQuestion cuts sorted rows into one run for each question.
func byQuestion(rows []row) iter.Seq[[]row] {
	return func(yield func([]row) bool) {
		for start, end := 0, 1; end <= len(rows); end++ {
			if end == len(rows) || rows[end].Question != rows[start].Question {
				if !yield(rows[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

// The setups that the tables compare.
var (
	explicit = bench.Setup{Engine: bench.Explicit}
	spin     = bench.Setup{Engine: bench.SPIN}
)

func (r *Report) sat() bench.Setup  { return bench.Setup{Engine: bench.SAT, Solver: r.solver} }
func (r *Report) auto() bench.Setup { return bench.Setup{Engine: bench.Auto, Solver: r.solver} }
func (r *Report) fresh() bench.Setup {
	return bench.Setup{Engine: bench.SAT, Solver: r.solver, Fresh: true}
}

// backends lists the incremental SAT setups that were measured, the default first.
func (r *Report) backends() []bench.Setup {
	others := map[bench.Setup]bool{}
	for _, row := range r.rows {
		for setup := range row.results {
			if setup.Engine == bench.SAT && !setup.Fresh && setup != r.sat() {
				others[setup] = true
			}
		}
	}
	return append([]bench.Setup{r.sat()}, inOrder(others)...)
}

// A pick chooses one result of a row.
type pick func(row) result

func under(setup bench.Setup) pick { return func(r row) result { return r.results[setup] } }

// better is the engine that an oracle would have chosen.
func (r *Report) better(row row) result {
	a, b := row.results[explicit], row.results[r.sat()]
	if b.par2() < a.par2() {
		return b
	}
	return a
}

// score counts the solved instances, and gives the mean PAR-2 time.
func score(rows []row, pick pick) (solved int, par2 float64) {
	for _, row := range rows {
		if pick(row).solved() {
			solved++
		}
		par2 += pick(row).par2() / float64(len(rows))
	}
	return solved, par2
}

// ratio compares two times. If just one side ran out of time, its limit stands in,
// and the ratio is a bound.
type ratio struct {
	value        float64 // 0 if nothing can be said
	above, below bool    // the true ratio may be greater, or less
}

func timeRatio(a, b result) ratio {
	switch {
	case a.solved() && b.solved():
		return ratio{value: a.Seconds / b.Seconds}
	case a.Outcome == bench.OutOfTime && b.solved():
		return ratio{value: a.Limits.Seconds / b.Seconds, above: true}
	case a.solved() && b.Outcome == bench.OutOfTime:
		return ratio{value: a.Seconds / b.Limits.Seconds, below: true}
	}
	return ratio{}
}

// meanRatio is the geometric mean over the rows that have a ratio.
func meanRatio(rows []row, a, b pick) ratio {
	var mean ratio
	sum, count := 0.0, 0.0
	for _, row := range rows {
		if q := timeRatio(a(row), b(row)); q.value > 0 {
			sum, count = sum+math.Log(q.value), count+1
			mean = ratio{math.Exp(sum / count), mean.above || q.above, mean.below || q.below}
		}
	}
	return mean
}

func (q ratio) String() string {
	switch {
	case q.value == 0:
		return ""
	case q.above && q.below:
		return "~" + figure(q.value)
	case q.above:
		return ">" + figure(q.value)
	case q.below:
		return "<" + figure(q.value)
	}
	return figure(q.value)
}
