package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/keyhole/keyhole/bench/family"
)

// Runner makes the measurements of a plan, one at a time.
type Runner struct {
	// Program is the absolute path of keyhole, and Version is its version.
	Program, Version string
	// Warn and Progress may be nil. Progress is told of each measurement as it starts.
	Warn     func(message string)
	Progress func(activity string, done, total int)
}

// Summary is what a run has to show for its plan.
type Summary struct {
	// Records are the plan's measurements so far, in its order.
	Records []Record
	// Resumed is how many of them were in the file already.
	Resumed int
}

// Run appends to the result file each measurement that it lacks. A setup that does
// not solve an instance is not repeated on it. If the context ends, the
// measurement under way is dropped, and the error is the context's cause.
func (r Runner) Run(ctx context.Context, plan *Plan, path string) (Summary, error) {
	run := &run{Runner: r, machine: thisMachine(), total: plan.MeasurementCount(), earlier: map[measurement]Record{}}
	if err := run.open(path); err != nil {
		return Summary{}, err
	}
	defer run.file.Close()
	for _, task := range plan.tasks {
		if err := run.perform(ctx, task, plan.folder); err != nil {
			return run.Summary, err
		}
	}
	return run.Summary, nil
}

type run struct {
	Runner
	Summary
	machine     Machine
	file        *os.File
	earlier     map[measurement]Record
	done, total int
}

// measurement identifies a record when a run resumes.
type measurement struct {
	instance string
	setup    Setup
	limits   Limits
	repeat   int
}

func (r Record) measurement() measurement {
	return measurement{r.Instance.Key(), r.Setup, r.Limits, r.Repeat}
}

func (r *run) warn(format string, args ...any) {
	if r.Warn != nil {
		r.Warn(fmt.Sprintf(format, args...))
	}
}

// open reads what the file has, and leaves it ready for a new line.
func (r *run) open(path string) error {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	records, cutOff, err := ReadRecords(bytes.NewReader(text), path)
	if err != nil {
		return err
	}
	if bytes.IndexByte(text, 0) >= 0 { // UTF-16, which can be read
		return fmt.Errorf("%s: results can only be added to a file in UTF-8", path)
	}
	for _, record := range records {
		r.earlier[record.measurement()] = record
	}
	if i := slices.IndexFunc(records, func(record Record) bool { return record.Version != r.Version }); i >= 0 {
		r.warn("%s has results of version %s, which are kept: name a new file to measure version %s afresh", path, records[i].Version, r.Version)
	}
	if cutOff > 0 {
		r.warn("%s:%d: the last line is cut off, so it is removed and measured again", path, cutOff)
		text = text[:bytes.LastIndexByte(bytes.TrimRight(text, " \t\r\n"), '\n')+1]
		if err := os.Truncate(path, int64(len(text))); err != nil {
			return err
		}
	}
	if r.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
		return err
	}
	if len(text) > 0 && text[len(text)-1] != '\n' {
		_, err = r.file.WriteString("\n")
	}
	return err
}

// perform takes the setups in turn within each repeat, so that a slow spell of the
// machine falls on all alike.
func (r *run) perform(ctx context.Context, task task, folder string) error {
	question := &question{Instance: task.Instance, folder: folder}
	defer question.discard()
	for repeat, trials := 1, task.trials; len(trials) > 0; repeat++ {
		var again []trial
		for _, trial := range trials {
			record, err := r.obtain(ctx, question, trial, repeat)
			if err != nil {
				return err
			}
			r.Records = append(r.Records, record)
			r.done++
			if record.Outcome == Solved && repeat < trial.Repeats {
				again = append(again, trial)
			} else {
				r.done += trial.Repeats - repeat
			}
		}
		trials = again
	}
	return nil
}

// obtain finds a measurement in the file, or makes it and puts it there.
func (r *run) obtain(ctx context.Context, q *question, t trial, repeat int) (Record, error) {
	record := Record{
		Format: fileFormat, Version: r.Version, Machine: r.machine, Instance: q.Instance,
		Setup: t.Setup, Limits: Limits{Seconds: t.Seconds, Megabytes: t.Megabytes}, Repeat: repeat,
	}
	if earlier, known := r.earlier[record.measurement()]; known {
		r.Resumed++
		return earlier, nil
	}
	if r.Progress != nil {
		r.Progress(q.Name()+", "+t.String(), r.done, r.total)
	}
	if err := q.prepare(); err != nil {
		return record, err
	}
	if err := record.measure(ctx, r.Program, q.folder, t.args(q.args)); err != nil {
		return record, err
	}
	line, err := json.Marshal(record)
	if err == nil {
		_, err = r.file.Write(append(line, '\n')) // one write, so only the last line can be cut off
	}
	r.earlier[record.measurement()] = record
	return record, err
}

// question is an instance whose files are generated when they are first needed.
type question struct {
	Instance
	folder    string
	args      []string
	temporary bool
}

func (q *question) prepare() (err error) {
	switch {
	case q.args != nil:
	case q.Family == "":
		q.args = slices.Concat([]string{q.Question}, q.Args)
	default:
		q.folder, q.args, err = q.generate()
		q.temporary = err == nil
	}
	return err
}

func (q *question) discard() {
	if q.temporary {
		_ = os.RemoveAll(q.folder) // a leftover does no harm to the results
	}
}

// generate writes an instance of a family to a new temporary folder.
func (i Instance) generate() (folder string, args []string, err error) {
	f, err := family.Find(i.Family)
	if err != nil {
		return "", nil, err
	}
	instance, err := f.Generate(i.Size, i.Seed)
	if err != nil {
		return "", nil, err
	}
	if folder, err = os.MkdirTemp("", "keyhole-bench-"); err != nil {
		return "", nil, err
	}
	if err := instance.Save(folder); err != nil {
		return "", nil, errors.Join(err, os.RemoveAll(folder))
	}
	return folder, slices.Concat(instance.Args, i.Args), nil
}
