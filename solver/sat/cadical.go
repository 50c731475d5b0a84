//go:build cadical

package sat

/*
#cgo LDFLAGS: -lcadical -lstdc++ -lm
#include <stdlib.h>
#include <ccadical.h>

static int stop_requested(void *flag) { return __atomic_load_n((int *)flag, __ATOMIC_RELAXED); }
static void set_flag(int *flag, int value) { __atomic_store_n(flag, value, __ATOMIC_RELAXED); }

static CCaDiCaL *start(int *flag) {
	CCaDiCaL *solver = ccadical_init();
	ccadical_set_option(solver, "quiet", 1);
	ccadical_set_terminate(solver, flag, stop_requested);
	return solver;
}

// A call from Go costs more than adding a literal, so these two work in bulk.
static void add_all(CCaDiCaL *solver, const int *lits, size_t count) {
	for (size_t i = 0; i < count; i++) ccadical_add(solver, lits[i]);
}

static void read_model(CCaDiCaL *solver, _Bool *model, int variables) {
	for (int v = 1; v <= variables; v++) model[v] = ccadical_val(solver, v) > 0;
}
*/
import "C"

import (
	"context"
	"unsafe"

	"github.com/keyhole/keyhole/encode/cnf"
)

// CaDiCaL is an incremental back end that links the C++ library of that name. It
// is only in builds with the tag "cadical".
func CaDiCaL() Solver {
	stop := (*C.int)(C.calloc(1, C.sizeof_int))
	return &cadicalSolver{core: C.start(stop), stop: stop}
}

type cadicalSolver struct {
	core *C.CCaDiCaL
	// stop is polled by the search. It is in C's memory, since C keeps the pointer.
	stop    *C.int
	pending clauseList
}

const (
	cadicalSatisfiable   = 10
	cadicalUnsatisfiable = 20
	// cadicalBatch is how many literals wait for one call into C.
	cadicalBatch = 1 << 14
)

func (s *cadicalSolver) Add(clause []cnf.Lit) {
	if s.pending.Add(clause); len(s.pending.lits) >= cadicalBatch {
		s.flush()
	}
}

func (s *cadicalSolver) flush() {
	C.add_all(s.core, (*C.int)(unsafe.SliceData(s.pending.lits)), C.size_t(len(s.pending.lits)))
	s.pending.lits = s.pending.lits[:0]
}

func (s *cadicalSolver) Solve(ctx context.Context, assumptions ...cnf.Lit) (Answer, error) {
	if ctx.Err() != nil {
		return Answer{}, context.Cause(ctx)
	}
	s.flush()
	for _, l := range assumptions {
		s.pending.variables = max(s.pending.variables, l.Var())
		C.ccadical_assume(s.core, C.int(l))
	}
	switch s.search(ctx) {
	case cadicalSatisfiable:
		model := make([]bool, s.pending.variables+1)
		C.read_model(s.core, (*C._Bool)(&model[0]), C.int(s.pending.variables))
		return Answer{Satisfiable: true, Model: model}, nil
	case cadicalUnsatisfiable:
		var core []cnf.Lit
		for _, l := range assumptions {
			if C.ccadical_failed(s.core, C.int(l)) != 0 {
				core = append(core, l)
			}
		}
		return Answer{Core: core}, nil
	}
	return Answer{}, context.Cause(ctx)
}

func (s *cadicalSolver) search(ctx context.Context) C.int {
	raised := make(chan struct{})
	disarm := context.AfterFunc(ctx, func() {
		C.set_flag(s.stop, 1)
		close(raised)
	})
	result := C.ccadical_solve(s.core)
	if !disarm() {
		<-raised
		C.set_flag(s.stop, 0)
	}
	return result
}

func (s *cadicalSolver) Close() {
	if s.core != nil {
		C.ccadical_release(s.core)
		C.free(unsafe.Pointer(s.stop))
		s.core = nil
	}
}
