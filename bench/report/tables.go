package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/keyhole/keyhole/bench"
)

// Table is text in rows and columns. Units are in the header or the note.
type Table struct {
	// Name is one word, fit for the name of a file.
	Name   string     `json:"name"`
	Title  string     `json:"title"`
	Note   string     `json:"note"`
	Header []string   `json:"header"`
	Rows   [][]string `json:"rows"`
	// labels is how many columns on the left are not figures.
	labels int
}

func (t *Table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

// figure keeps two significant digits, which is all that a timing has, and every
// digit before the point.
func figure(x float64) string {
	if x <= 0 {
		return "0"
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 1, 64), 64)
	return strconv.FormatFloat(x, 'f', max(1-int(math.Floor(math.Log10(rounded))), 0), 64)
}

// time is the seconds, or why there are none.
func (r result) time() string {
	if r.solved() {
		return figure(r.Seconds)
	}
	return string(r.Outcome)
}

func (r result) megabytes() string {
	if !r.measured() || r.Outcome == bench.Undecided || r.Outcome == bench.Failed {
		return ""
	}
	text := fmt.Sprintf("%.0f", float64(r.PeakBytes)/1e6)
	if !r.solved() {
		return ">" + text
	}
	return text
}

// tabulator builds tables, and remembers which results they show.
type tabulator struct {
	*Report
	shown map[string][]bench.Setup
}

func (t tabulator) show(r row, setup bench.Setup) result {
	t.shown[r.Key()] = append(t.shown[r.Key()], setup)
	return r.results[setup]
}

// Tables lists the tables that the results have rows for.
func (r *Report) Tables() []Table {
	t := tabulator{r, map[string][]bench.Setup{}}
	tables := []Table{t.summary(), t.engines(), t.solvers(), t.incremental(), t.growth(), t.spin(), t.others()}
	return slices.DeleteFunc(tables, func(table Table) bool { return len(table.Rows) == 0 })
}

func (t tabulator) summary() Table {
	table := Table{
		Name: "summary", Title: "Engines by question", labels: 1,
		Note: "Instances solved, and in brackets PAR-2: the mean seconds, where an instance that is not solved counts twice its " +
			"limit. Better takes the faster engine on each instance.",
		Header: []string{"Question", "Instances", "Explicit", "SAT", "Better"},
	}
	rows, picks := t.with(explicit, t.sat()), []pick{under(explicit), under(t.sat()), t.better}
	withAuto := t.with(explicit, t.sat(), t.auto())
	if len(withAuto) > 0 {
		rows, picks = withAuto, append(picks, under(t.auto()))
		table.Header = append(table.Header, "Auto", "Auto / better", "Auto missed")
		table.Note += " Auto missed counts the instances that an engine solved and auto did not."
	}
	line := func(label string, rows []row) {
		cells := []string{label, strconv.Itoa(len(rows))}
		for _, pick := range picks {
			cells = append(cells, scoreCell(rows, pick))
		}
		if len(withAuto) > 0 {
			_, auto := score(rows, under(t.auto()))
			_, better := score(rows, t.better)
			missed := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.results[t.auto()].solved() || !t.better(r).solved() })
			cells = append(cells, fmt.Sprintf("%.2f", auto/better), strconv.Itoa(len(missed)))
		}
		table.add(cells...)
	}
	for question := range byQuestion(rows) {
		line(question[0].Question, question)
	}
	if len(table.Rows) > 1 {
		line("all", rows)
	}
	return table
}

func scoreCell(rows []row, pick pick) string {
	solved, par2 := score(rows, pick)
	return fmt.Sprintf("%d (%s)", solved, figure(par2))
}

func (t tabulator) engines() Table {
	table := Table{
		Name: "engines", Title: "Engines by instance", labels: 2,
		Note:   "Seconds, and peak memory in MB. SAT wins where the ratio is below 1.",
		Header: []string{"Instance", "Verdict", "Explicit", "SAT", "Auto", "SAT / explicit", "Explicit MB", "SAT MB", "Auto MB"},
	}
	for _, row := range t.with(explicit, t.sat()) {
		e, s, a := t.show(row, explicit), t.show(row, t.sat()), t.show(row, t.auto())
		table.add(row.title(), row.verdict, e.time(), s.time(), a.time(), timeRatio(s, e).String(), e.megabytes(), s.megabytes(), a.megabytes())
	}
	return table
}

func (t tabulator) solvers() Table {
	table := Table{
		Name: "solvers", Title: "SAT back ends", labels: 1, Header: []string{"Instance"},
		Note: "Seconds of the SAT engine. The last row is a geometric mean.",
	}
	backends := t.backends()
	rows := t.with(backends...)
	if len(backends) < 2 || len(rows) == 0 {
		return table
	}
	for _, row := range rows {
		cells := []string{row.title()}
		for _, backend := range backends {
			cells = append(cells, t.show(row, backend).time())
		}
		table.add(cells...)
	}
	scores, ratios := []string{"solved (PAR-2)"}, []string{"time / " + t.solver}
	for _, backend := range backends {
		table.Header = append(table.Header, backend.Solver)
		scores = append(scores, scoreCell(rows, under(backend)))
		ratios = append(ratios, meanRatio(rows, under(backend), under(t.sat())).String())
	}
	table.Rows = append(table.Rows, scores, ratios)
	return table
}

func (t tabulator) incremental() Table {
	table := Table{
		Name: "incremental", Title: "Incremental against fresh solvers", labels: 1,
		Note:   "Seconds of the SAT engine with one solver throughout, and with a new solver for each query.",
		Header: []string{"Instance", "Queries", "Incremental", "Fresh", "Fresh / incremental"},
	}
	rows := t.with(t.sat(), t.fresh())
	for _, row := range rows {
		kept, fresh := t.show(row, t.sat()), t.show(row, t.fresh())
		table.add(row.title(), fmt.Sprintf("%.0f", kept.Stats["solve_count"]), kept.time(), fresh.time(), timeRatio(fresh, kept).String())
	}
	if len(rows) > 1 {
		table.add("solved (PAR-2)", "", scoreCell(rows, under(t.sat())), scoreCell(rows, under(t.fresh())), "")
		table.add("geometric mean", "", "", "", meanRatio(rows, under(t.fresh()), under(t.sat())).String())
	}
	return table
}

func (t tabulator) growth() Table {
	table := Table{
		Name: "growth", Title: "Growth at ten times the size", labels: 1,
		Note:   "The factors by which time and peak memory grow. Starting the process is part of both, which flatters the smallest instances.",
		Header: []string{"From instance", "To size", "Explicit", "SAT", "Auto", "Explicit memory", "SAT memory", "Auto memory"},
	}
	byKey := map[string]row{}
	for _, row := range t.rows {
		byKey[row.Key()] = row
	}
	for _, small := range t.rows {
		tenfold := small.Instance
		tenfold.Size *= 10
		large := byKey[tenfold.Key()]
		var times, memories []string
		for _, setup := range []bench.Setup{explicit, t.sat(), t.auto()} {
			a, b := large.results[setup], small.results[setup]
			times, memories = append(times, timeRatio(a, b).String()), append(memories, memoryRatio(a, b).String())
		}
		if small.Family != "" && slices.Max(times) != "" {
			table.add(slices.Concat([]string{small.title(), strconv.Itoa(tenfold.Size)}, times, memories)...)
		}
	}
	return table
}

func memoryRatio(a, b result) ratio {
	if a.megabytes() == "" || !b.solved() || b.PeakBytes == 0 {
		return ratio{}
	}
	return ratio{value: float64(a.PeakBytes) / float64(b.PeakBytes), above: !a.solved()}
}

func (t tabulator) spin() Table {
	table := Table{
		Name: "spin", Title: "Against SPIN", labels: 2,
		Note:   "Seconds. The ratio sets SPIN's search alone against keyhole's whole process. The two agree wherever both answer.",
		Header: []string{"Instance", "Verdict", "keyhole", "SPIN compile", "SPIN search", "SPIN states", "Search / keyhole"},
	}
	for _, row := range t.with(spin) {
		own := t.auto()
		if !row.results[own].measured() {
			own = explicit
		}
		keyhole, peer := t.show(row, own), t.show(row, spin)
		search, states, lead := string(peer.Outcome), "", ratio{}
		if peer.solved() {
			search, states = figure(peer.SearchSeconds), fmt.Sprintf("%.0f", peer.Stats["node_count"])
		} else if peer.SearchSeconds > 0 {
			search += " at " + figure(peer.SearchSeconds)
		}
		if keyhole.solved() {
			lead = ratio{value: peer.SearchSeconds / keyhole.Seconds, above: !peer.solved()}
		}
		table.add(row.title(), row.verdict, keyhole.time(), figure(peer.CompileSeconds), search, states, lead.String())
	}
	return table
}

// others must come last: it takes whatever no comparison has shown.
func (t tabulator) others() Table {
	table := Table{
		Name: "others", Title: "Other measurements", labels: 3, Note: "Results that are in none of the comparisons.",
		Header: []string{"Instance", "Setup", "Verdict", "Seconds", "MB"},
	}
	for _, row := range t.rows {
		for _, setup := range row.setups() {
			if result := row.results[setup]; !slices.Contains(t.shown[row.Key()], setup) {
				table.add(row.title(), setup.String(), result.Verdict, result.time(), result.megabytes())
			}
		}
	}
	return table
}

// Medians has one row for each instance and setup, with plain numbers in full, for
// a statistics package.
func (r *Report) Medians() Table {
	table := Table{Name: "medians", Title: "Medians", labels: 7, Header: []string{
		"question", "instance", "family", "size", "setup", "outcome", "verdict",
		"seconds", "cpu_seconds", "peak_bytes", "time_limit_seconds", "solve_count", "node_count",
	}}
	for _, row := range r.rows {
		for _, setup := range row.setups() {
			m := row.results[setup]
			cells := []string{row.Question, row.Name(), row.Family, strconv.Itoa(row.Size), setup.String(), string(m.Outcome), m.Verdict}
			for _, x := range []float64{m.Seconds, m.CPUSeconds, float64(m.PeakBytes), m.Limits.Seconds, m.Stats["solve_count"], m.Stats["node_count"]} {
				cells = append(cells, strconv.FormatFloat(x, 'f', -1, 64))
			}
			table.add(cells...)
		}
	}
	return table
}
