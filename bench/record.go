package bench

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/keyhole/keyhole/models"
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

// Engine is what decides an instance.
type Engine string

// The engines of a setup: keyhole's three, and the outside peer.
const (
	Explicit Engine = "explicit"
	SAT      Engine = "sat"
	Auto     Engine = "auto"
	SPIN     Engine = "spin"
)

// solvers begins with the default.
var solvers = []string{"gini", "gophersat", "cadical"}

// Setup is one way to decide an instance.
type Setup struct {
	Engine Engine `json:"engine"`
	// Solver and Fresh are set only for the engines that use SAT.
	Solver string `json:"solver,omitempty"`
	Fresh  bool   `json:"fresh,omitempty"`
}

// String gives "explicit", "sat/gini" or "sat/gini/fresh".
func (s Setup) String() string {
	name := string(s.Engine)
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
	flags := []string{"--engine=" + string(s.Engine)}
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
