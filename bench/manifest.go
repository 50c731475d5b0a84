package bench

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/keyhole/keyhole/models/format"
)

//go:embed plans/*.json
var plans embed.FS

// Builtin returns the manifest of the plan "quick" or "full".
func Builtin(name string) (manifest []byte, found bool) {
	manifest, err := plans.ReadFile("plans/" + name + ".json")
	return manifest, err == nil
}

// fileFormat is the version of manifests and of result files.
const fileFormat = 1

// maxManifestBytes is room for some ten thousand experiments.
const maxManifestBytes = 4 << 20

type manifest struct {
	Format  int    `json:"format"`
	Comment string `json:"comment"`
	Limits
	Experiments []json.RawMessage `json:"experiments"`
}

// experiment stands for every combination of its lists.
type experiment struct {
	Comment string   `json:"comment"`
	Family  string   `json:"family"`
	Sizes   []int    `json:"sizes"`
	Seeds   []uint64 `json:"seeds"`
	Command string   `json:"command"`
	Models  []string `json:"models"`
	Args    []string `json:"args"`
	Bounds  []int    `json:"bounds"`

	Engines     []Engine `json:"engines"`
	Solvers     []string `json:"solvers"`
	Incremental []bool   `json:"incremental"`
	Limits
}

// Limits are what each measurement is allowed. A field that is 0 is not set.
type Limits struct {
	Seconds   float64 `json:"time_limit_seconds"`
	Megabytes float64 `json:"memory_limit_mb"`
	Repeats   int     `json:"repeats,omitempty"`
}

var defaultLimits = Limits{Seconds: 60, Megabytes: 4000, Repeats: 1}

func (l Limits) or(other Limits) Limits {
	return Limits{cmp.Or(l.Seconds, other.Seconds), cmp.Or(l.Megabytes, other.Megabytes), cmp.Or(l.Repeats, other.Repeats)}
}

func (l Limits) check() error {
	if l.Seconds < 0.001 || l.Seconds > 1e7 || l.Megabytes < 1 || l.Megabytes > 1e9 || l.Repeats < 1 || l.Repeats > 1000 {
		return errors.New("the time limit is from 0.001 to 10^7 seconds, the memory limit from 1 to 10^9 MB, and repeats from 1 to 1000")
	}
	return nil
}

// ReadPlan reads a manifest and checks all of it. A fault in it is a [*format.Error].
func ReadPlan(r io.Reader, options PlanOptions) (*Plan, error) {
	if err := options.Limits.or(defaultLimits).check(); err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(format.Text(r), maxManifestBytes+1))
	if err != nil {
		return nil, &format.Error{Path: options.Path, Err: err}
	}
	if len(text) > maxManifestBytes {
		return nil, &format.Error{Path: options.Path, Err: fmt.Errorf("a manifest has at most %d MiB", maxManifestBytes>>20)}
	}
	fault := func(offset int, err error) error {
		return &format.Error{Path: options.Path, Line: 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n")), Err: err}
	}
	var m manifest
	if offset, err := decodeStrictly(text, &m); err != nil {
		return nil, fault(offset, err)
	}
	if err := m.check(); err != nil {
		return nil, &format.Error{Path: options.Path, Err: err}
	}
	p := newPlanner(options)
	start := 0
	for i, raw := range m.Experiments {
		start += bytes.Index(text[start:], raw)
		var e experiment
		offset, err := decodeStrictly(raw, &e)
		if err == nil {
			e.Limits = options.Limits.or(e.Limits).or(m.Limits).or(defaultLimits)
			err = p.add(e)
		}
		if err != nil {
			return nil, fault(start+offset, fmt.Errorf("experiment %d: %w", i+1, err))
		}
		start += len(raw)
	}
	slices.Sort(p.plan.LeftOut)
	p.plan.LeftOut = slices.Compact(p.plan.LeftOut)
	return &p.plan, nil
}

func (m manifest) check() error {
	switch {
	case m.Format != fileFormat:
		return fmt.Errorf(`this keyhole reads manifests with "format": %d`, fileFormat)
	case len(m.Experiments) == 0:
		return errors.New(`the manifest has no "experiments"`)
	}
	return m.Limits.or(defaultLimits).check()
}

// decodeStrictly refuses unknown keys, since a misspelt one would change an
// experiment in silence. It says where in the text the fault is.
func decodeStrictly[T any](text []byte, target *T) (offset int, err error) {
	err = json.Unmarshal(text, target)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return int(max(syntax.Offset-1, 0)), fmt.Errorf("not JSON: %w", err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return 0, errors.New("an object in braces is needed here")
		}
		key := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		return int(mismatch.Offset), fmt.Errorf("%q has the wrong kind of value: %s", key, mismatch.Value)
	}
	strict := json.NewDecoder(bytes.NewReader(text))
	strict.DisallowUnknownFields()
	if err = strict.Decode(target); err != nil {
		key := strings.TrimPrefix(err.Error(), "json: unknown field ")
		return max(bytes.Index(text, []byte(key)), 0), fmt.Errorf("there is no key %s", key)
	}
	return 0, nil
}
