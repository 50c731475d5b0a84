package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/keyhole/keyhole/internal/atomicfile"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/sat"
)

// settings turns the common flags into what every question takes.
func (s *session) settings() (solver.Settings, error) {
	backend, err := chooseBackend(s.flags.backend)
	if err != nil {
		return solver.Settings{}, err
	}
	s.solving.Store(true)
	if !s.flags.incremental {
		backend = sat.Fresh(backend)
	}
	if folder := s.flags.dimacs; folder != "" {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return solver.Settings{}, fmt.Errorf("--dimacs: %w", err)
		}
		var count atomic.Int64
		backend = sat.Export(backend, func(write func(io.Writer) error) error {
			return atomicfile.Write(filepath.Join(folder, fmt.Sprintf("%s-%06d.cnf", s.command, count.Add(1))), write)
		})
	}
	return solver.Settings{
		Engine: s.flags.engine, Backend: backend,
		Optimiser:   sat.GophersatOptimiser(ownProgram(), serveGophersat),
		BoundedOnly: s.flags.boundedOnly, Progress: s.progress.listener(),
	}, nil
}
