package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

// Record is one measurement: a line of a result file.
type Record struct {
	Format   int       `json:"format"`
	Version  string    `json:"version"`
	Machine  Machine   `json:"machine"`
	Started  time.Time `json:"started"`
	Instance Instance  `json:"instance"`
	Setup    Setup     `json:"setup"`
	Limits   Limits    `json:"limits"`
	Repeat   int       `json:"repeat"` // from 1

	Outcome Outcome `json:"outcome"`
	// Message says what went wrong, if the outcome is [Failed] or [Undecided].
	Message string `json:"message,omitempty"`
	Verdict string `json:"verdict,omitempty"`
	// Facts are the parts of a solved instance's answer that no setup may change.
	Facts map[string]string `json:"facts,omitempty"`

	// Seconds is the process's wall time, from its start to its exit.
	Seconds    float64 `json:"seconds"`
	CPUSeconds float64 `json:"cpu_seconds"`
	PeakBytes  int64   `json:"peak_bytes"`
	// CompileSeconds and SearchSeconds are SPIN's two phases.
	CompileSeconds float64 `json:"compile_seconds,omitempty"`
	SearchSeconds  float64 `json:"search_seconds,omitempty"`
	// Stats is the object of that name in the answer.
	Stats map[string]float64 `json:"stats,omitempty"`
}

// Outcome is how a measurement ended.
type Outcome string

// The outcomes.
const (
	Solved      Outcome = "solved"
	OutOfTime   Outcome = "timeout"
	OutOfMemory Outcome = "memout"
	Undecided   Outcome = "undecided" // the engine gave up within the limits
	Failed      Outcome = "error"
)

// Instance is one question about given files.
type Instance struct {
	Question string `json:"question"`
	Family   string `json:"family,omitempty"`
	Size     int    `json:"size,omitempty"`
	Seed     uint64 `json:"seed,omitempty"`
	// Args follow the question, and the arguments of the family if there is one.
	Args []string `json:"args,omitempty"`
	// Digest changes with the content of the user's files.
	Digest string `json:"digest,omitempty"`
}

// Name is FAMILY-SIZE-SEED if there is a family, and then the arguments.
func (i Instance) Name() string {
	var words []string
	if i.Family != "" {
		words = append(words, fmt.Sprintf("%s-%d-%d", i.Family, i.Size, i.Seed))
	}
	for _, arg := range i.Args {
		words = append(words, models.Quote(arg))
	}
	return strings.Join(words, " ")
}

// Key is equal for two instances exactly if they ask the same of the same files.
func (i Instance) Key() string { return i.Question + " " + i.Name() + " " + i.Digest }

// The engines of a setup: keyhole's three, and the outside peer.
const (
	Explicit = "explicit"
	SAT      = "sat"
	Auto     = "auto"
	SPIN     = "spin"
)

// solvers begins with the default.
var solvers = []string{"gini", "gophersat", "cadical"}

// Setup is one way to decide an instance.
type Setup struct {
	Engine string `json:"engine"`
	// Solver and Fresh are set only for the engines that use SAT.
	Solver string `json:"solver,omitempty"`
	Fresh  bool   `json:"fresh,omitempty"`
}

// String gives "explicit", "sat/gini" or "sat/gini/fresh".
func (s Setup) String() string {
	name := s.Engine
	if s.Solver != "" {
		name += "/" + s.Solver
	}
	if s.Fresh {
		name += "/fresh"
	}
	return name
}

// args makes a question's arguments ask it this way.
func (s Setup) args(question []string) []string {
	if s.Engine == SPIN {
		return slices.Concat([]string{"bench", "spin"}, question)
	}
	flags := []string{"--engine=" + s.Engine}
	if s.Solver != "" {
		flags = append(flags, "--solver="+s.Solver, fmt.Sprint("--incremental=", !s.Fresh))
	}
	return slices.Concat(question[:1], flags, question[1:])
}

// Machine is where a measurement was made.
type Machine struct {
	Host      string `json:"host"`
	System    string `json:"system"`              // as in linux/amd64
	Processor string `json:"processor,omitempty"` // known only on Linux
	Cores     int    `json:"core_count"`
	Go        string `json:"go"`
}

func thisMachine() Machine {
	m := Machine{System: runtime.GOOS + "/" + runtime.GOARCH, Cores: runtime.NumCPU(), Go: runtime.Version()}
	m.Host, _ = os.Hostname()
	info, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(info)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			m.Processor = strings.TrimSpace(value)
			break
		}
	}
	return m
}

// maxRecordBytes is a thousand times the usual line.
const maxRecordBytes = 1 << 20

// recordStart begins every line that a [Runner] writes.
const recordStart = `{"format":1,"version":`

// ReadRecords reads a result file, which messages call path. A last line that a
// killed run left unfinished is left out, and cutOff is its number; otherwise that
// is 0. Any other fault is a [*format.Error].
func ReadRecords(r io.Reader, path string) (records []Record, cutOff int, err error) {
	var breaks lineBreaks
	lines := bufio.NewScanner(format.Text(io.TeeReader(r, &breaks)))
	lines.Buffer(nil, maxRecordBytes)
	number := 0
	for lines.Scan() {
		number++
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		if cutOff > 0 {
			return nil, 0, &format.Error{Path: path, Line: cutOff, Err: errors.New("this result is cut off, and is not the last: delete its line")}
		}
		record, err := parseRecord(line)
		switch {
		case err == nil:
			records = append(records, record)
		case isCutOff(line):
			cutOff = number
		default:
			return nil, 0, &format.Error{Path: path, Line: number, Err: err}
		}
	}
	if lines.Err() != nil && cutOff > 0 { // a cut may fall inside a character, but only in the last line
		if _, err := io.Copy(&breaks, r); err == nil && int(breaks) < cutOff {
			return records, cutOff, nil
		}
	}
	if err := lines.Err(); err != nil {
		return nil, 0, &format.Error{Path: path, Line: cmp.Or(cutOff, number+1), Err: fmt.Errorf("cannot read a result: %w", err)}
	}
	return records, cutOff, nil
}

// lineBreaks counts those that are written to it.
type lineBreaks int

func (n *lineBreaks) Write(text []byte) (int, error) {
	*n += lineBreaks(bytes.Count(text, []byte("\n")))
	return len(text), nil
}

func isCutOff(line []byte) bool {
	n := min(len(line), len(recordStart))
	err := json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage))
	return string(line[:n]) == recordStart[:n] && errors.Is(err, io.ErrUnexpectedEOF)
}

func parseRecord(line []byte) (Record, error) {
	var r Record
	err := json.Unmarshal(line, &r)
	switch {
	case r.Format > fileFormat:
		return r, fmt.Errorf("this result has format %d, and this keyhole reads up to %d", r.Format, fileFormat)
	case err != nil:
		return r, fmt.Errorf("not a result of bench run: %w", err)
	case r.Format != fileFormat, r.Instance.Question == "", r.Setup.Engine == "", r.Limits.Seconds <= 0, r.Seconds <= 0,
		!slices.Contains([]Outcome{Solved, OutOfTime, OutOfMemory, Undecided, Failed}, r.Outcome):
		return r, errors.New("not a result of bench run: it lacks a format, an instance, a setup, limits, an outcome or a time")
	}
	return r, nil
}
