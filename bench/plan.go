// Package bench runs experiments: it expands a manifest into measurements, makes
// each in a process of its own, and appends the results to a file of JSON Lines.
package bench

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/keyhole/keyhole/bench/family"
)

// PlanOptions say how to read a manifest. The zero value is ready to use.
type PlanOptions struct {
	// Path is the manifest's. The files that it names are looked for beside it.
	Path string
	// Limits replace those of the manifest, where they are set.
	Limits Limits
	// Inspect, if set, checks the arguments of a keyhole command that is to run in
	// the folder, and returns a digest of the files that they name.
	Inspect func(folder string, args []string) (digest string, err error)
	// Available, if set, says why a setup cannot run here.
	Available func(Setup) error
	// Lenient leaves out the setups that are not available, and does not fail.
	Lenient bool
}

// Plan is a list of instances, each with the measurements to make of it.
type Plan struct {
	// LeftOut gives the reasons for which setups were left out.
	LeftOut []string
	folder  string
	tasks   []task
}

type task struct {
	Instance
	trials []trial
}

type trial struct {
	Setup
	Limits
}

// InstanceCount is the number of instances, and so the most shards that are of use.
func (p *Plan) InstanceCount() int { return len(p.tasks) }

// MeasurementCount is the number of measurements, if every repeat is made.
func (p *Plan) MeasurementCount() int {
	count := 0
	for _, task := range p.tasks {
		for _, trial := range task.trials {
			count += trial.Repeats
		}
	}
	return count
}

// Worst is what the whole plan needs if every measurement goes to its limits.
func (p *Plan) Worst() Limits {
	var worst Limits
	for _, task := range p.tasks {
		for _, trial := range task.trials {
			worst.Seconds += float64(trial.Repeats) * trial.Seconds
			worst.Megabytes = max(worst.Megabytes, trial.Megabytes)
		}
	}
	return worst
}

// Shard is part i of n, for i from 1 to n. Instances are dealt out in turn, and stay
// whole, so that the two sides of every ratio come from one machine.
func (p *Plan) Shard(i, n int) *Plan {
	shard := &Plan{LeftOut: p.LeftOut, folder: p.folder}
	for k := i - 1; k < len(p.tasks); k += min(n, len(p.tasks)) {
		shard.tasks = append(shard.tasks, p.tasks[k])
	}
	return shard
}

// maxInstances is far more than a cluster measures in a week.
const maxInstances = 100_000

type planner struct {
	PlanOptions
	plan  Plan
	index map[string]int // from an instance's key to its task
}

func newPlanner(options PlanOptions) *planner {
	return &planner{PlanOptions: options, plan: Plan{folder: filepath.Dir(options.Path)}, index: map[string]int{}}
}

func (p *planner) add(e experiment) error {
	if err := e.check(); err != nil {
		return err
	}
	setups, err := p.setups(e)
	if err != nil {
		return err
	}
	instances, err := p.instances(e)
	if err != nil {
		return err
	}
	for _, instance := range instances {
		for _, setup := range setups {
			if instance.Digest, err = p.inspect(instance, setup); err != nil {
				return err
			}
			if _, known := p.index[instance.Key()]; !known {
				p.index[instance.Key()] = len(p.plan.tasks)
				p.plan.tasks = append(p.plan.tasks, task{Instance: instance})
			}
			if task := &p.plan.tasks[p.index[instance.Key()]]; !slices.Contains(task.trials, trial{setup, e.Limits}) {
				task.trials = append(task.trials, trial{setup, e.Limits})
			}
		}
	}
	return nil
}

func (e experiment) check() error {
	switch {
	case (e.Family == "") == (e.Command == ""):
		return errors.New(`give either a "family" or a "command"`)
	case e.Family == "" && (e.Sizes != nil || e.Seeds != nil):
		return errors.New(`"sizes" and "seeds" go with a "family"`)
	case e.Family != "" && e.Models != nil:
		return errors.New(`"models" go with a "command"`)
	case slices.ContainsFunc(e.Bounds, func(bound int) bool { return bound < 0 }):
		return errors.New("a bound cannot be negative")
	}
	for _, arg := range e.Args {
		flag, _, _ := strings.Cut(arg, "=")
		if slices.Contains([]string{"--engine", "--solver", "--incremental", "--timeout", "--max-memory", "--json"}, flag) {
			return fmt.Errorf(`%s cannot be among the "args", since the plan sets it for each measurement`, flag)
		}
	}
	return e.Limits.check()
}

// orDefault is the list, or the defaults if it is empty.
func orDefault[T any](list []T, defaults ...T) []T {
	if len(list) == 0 {
		return defaults
	}
	return list
}

func (p *planner) setups(e experiment) ([]Setup, error) {
	var setups []Setup
	for _, engine := range orDefault(e.Engines, Explicit, SAT, Auto) {
		if !slices.Contains([]Engine{Explicit, SAT, Auto, SPIN}, engine) {
			return nil, fmt.Errorf("there is no engine %q: choose from explicit, sat, auto, spin", engine)
		}
		for _, solver := range orDefault(e.Solvers, solvers[0]) {
			if !slices.Contains(solvers, solver) {
				return nil, fmt.Errorf("there is no solver %q: choose from %s", solver, strings.Join(solvers, ", "))
			}
			for _, incremental := range orDefault(e.Incremental, true) {
				setup := Setup{Engine: engine}
				if engine == SAT || engine == Auto {
					setup.Solver, setup.Fresh = solver, !incremental
				}
				switch err := p.available(setup); {
				case err != nil && !p.Lenient:
					return nil, err
				case err != nil:
					p.plan.LeftOut = append(p.plan.LeftOut, err.Error())
				case !slices.Contains(setups, setup):
					setups = append(setups, setup)
				}
			}
		}
	}
	return setups, nil
}

func (p *planner) available(setup Setup) error {
	if p.Available == nil {
		return nil
	}
	return p.Available(setup)
}

func (p *planner) instances(e experiment) ([]Instance, error) {
	unbounded := p.ownInstances
	if e.Family != "" {
		unbounded = familyInstances
	}
	instances, err := unbounded(e)
	if err == nil && len(p.plan.tasks)+len(instances)*max(len(e.Bounds), 1) > maxInstances {
		err = errTooMany
	}
	if err != nil || len(e.Bounds) == 0 {
		return instances, err
	}
	var bounded []Instance
	for _, instance := range instances {
		flag := "-k"
		if instance.Question == "conform" || instance.Question == "intersect" {
			flag = "--max-actions"
		}
		args := instance.Args
		for _, bound := range e.Bounds {
			instance.Args = slices.Concat(args, []string{flag, strconv.Itoa(bound)})
			bounded = append(bounded, instance)
		}
	}
	return bounded, nil
}

var errTooMany = fmt.Errorf("a plan has at most %d instances", maxInstances)

func familyInstances(e experiment) ([]Instance, error) {
	f, err := family.Find(e.Family)
	if err != nil {
		return nil, err
	}
	var instances []Instance
	for _, size := range orDefault(e.Sizes, f.DefaultSize) {
		if err := f.CheckSize(size); err != nil {
			return nil, err
		}
		for _, seed := range orDefault(e.Seeds, 1) {
			instances = append(instances, Instance{Question: f.Question, Family: f.Name, Size: size, Seed: seed, Args: e.Args})
		}
		if len(instances) > maxInstances {
			return nil, errTooMany
		}
	}
	return instances, nil
}

// ownInstances has one instance for each model, which is the first operand.
func (p *planner) ownInstances(e experiment) ([]Instance, error) {
	if len(e.Models) == 0 {
		return []Instance{{Question: e.Command, Args: e.Args}}, nil
	}
	var instances []Instance
	for _, pattern := range e.Models {
		operands, err := p.expand(pattern)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", pattern, err)
		}
		for _, operand := range operands {
			instances = append(instances, Instance{Question: e.Command, Args: slices.Concat([]string{operand}, e.Args)})
		}
	}
	return instances, nil
}

// expand lists the files that a pattern matches, spelt as the pattern spells them
// so that an instance has one name on every machine.
func (p *planner) expand(pattern string) ([]string, error) {
	if !strings.Contains(pattern, "*") {
		return []string{pattern}, nil
	}
	fixed := pattern[:strings.LastIndex(pattern[:strings.Index(pattern, "*")], "/")+1]
	root := fixed
	if !filepath.IsAbs(root) {
		root = filepath.Join(p.plan.folder, root)
	}
	matches, err := fs.Glob(os.DirFS(root), pattern[len(fixed):])
	if len(matches) == 0 {
		return nil, cmp.Or(err, errors.New("no file matches"))
	}
	for i := range matches {
		matches[i] = fixed + matches[i]
	}
	return matches, nil
}

// inspect checks an instance of a family through the smallest one, which is asked
// with the same flags. Its files depend on its name alone, so it has no digest.
func (p *planner) inspect(instance Instance, setup Setup) (digest string, err error) {
	if p.Inspect == nil {
		return "", nil
	}
	if instance.Family == "" {
		return p.Inspect(p.plan.folder, setup.args(slices.Concat([]string{instance.Question}, instance.Args)))
	}
	if len(instance.Args) == 0 && setup.Engine != SPIN {
		return "", nil
	}
	f, _ := family.Find(instance.Family) // it was found before
	instance.Size = f.MinSize
	folder, args, err := instance.generate()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	_, err = p.Inspect(folder, setup.args(args))
	return "", err
}
