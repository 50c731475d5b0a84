package sat

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/keyhole/keyhole/encode/cnf"
)

// clauseList keeps clauses for the solvers that go over them again.
type clauseList struct {
	lits      []cnf.Lit // each clause ends with 0
	count     int
	variables int
}

func (c *clauseList) Add(clause []cnf.Lit) {
	for _, l := range clause {
		c.variables = max(c.variables, l.Var())
	}
	c.lits = append(append(c.lits, clause...), 0)
	c.count++
}

func (c *clauseList) all() iter.Seq[[]cnf.Lit] {
	return func(yield func([]cnf.Lit) bool) {
		for rest := c.lits; len(rest) > 0; {
			end := slices.Index(rest, 0)
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end+1:]
		}
	}
}

// writeDIMACS writes the clauses, and each assumption as a unit clause.
func (c *clauseList) writeDIMACS(w io.Writer, comment string, assumptions []cnf.Lit) error {
	query := *c // appends past the end of c leave c as it is
	for _, l := range assumptions {
		query.Add([]cnf.Lit{l})
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "c %s\np cnf %d %d\n", comment, query.variables, query.count)
	for _, l := range query.lits {
		separator := byte(' ')
		if l == 0 {
			separator = '\n'
		}
		_, _ = out.Write(append(strconv.AppendInt(out.AvailableBuffer(), int64(l), 10), separator)) // Flush reports the error
	}
	return out.Flush()
}

// Fresh makes a back end forget: each call gets a new solver and all the
// clauses again. It is the control in experiments on incremental solving.
func Fresh(backend Backend) Backend {
	return func() Solver { return &freshSolver{backend: backend} }
}

type freshSolver struct {
	clauseList
	backend Backend
}

func (s *freshSolver) Solve(ctx context.Context, assumptions ...cnf.Lit) (Answer, error) {
	solver := s.backend()
	defer solver.Close()
	for clause := range s.all() {
		solver.Add(clause)
	}
	return solver.Solve(ctx, assumptions...)
}

func (s *freshSolver) Close() {}

// Export makes a back end hand each query to save, as a function that writes a
// standalone DIMACS file whose first line is "c result: SAT", UNSAT or UNKNOWN.
// Solvers on different goroutines may call save at the same time.
func Export(backend Backend, save func(write func(io.Writer) error) error) Backend {
	return func() Solver { return &exportingSolver{Solver: backend(), save: save} }
}

type exportingSolver struct {
	Solver
	clauses clauseList
	save    func(write func(io.Writer) error) error
}

func (s *exportingSolver) Add(clause []cnf.Lit) {
	s.clauses.Add(clause)
	s.Solver.Add(clause)
}

func (s *exportingSolver) Solve(ctx context.Context, assumptions ...cnf.Lit) (Answer, error) {
	answer, err := s.Solver.Solve(ctx, assumptions...)
	result := "UNSAT"
	switch {
	case err != nil:
		result = "UNKNOWN"
	case answer.Satisfiable:
		result = "SAT"
	}
	write := func(w io.Writer) error { return s.clauses.writeDIMACS(w, "result: "+result, assumptions) }
	if err := s.save(write); err != nil {
		return Answer{}, err
	}
	return answer, err
}
