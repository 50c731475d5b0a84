package trace

import (
	"context"
	"slices"
	"sort"

	"github.com/keyhole/keyhole/encode/cnf"
	encoding "github.com/keyhole/keyhole/encode/word"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/internal/deepen"
)

// layer is the number of actions encoded between two calls of the solver, whose
// solutions prune the next layer. Clauses grow with its square.
const layer = 16

func judgeBySAT(ctx context.Context, spec *models.LTS, word models.Word, options Options, stats *solver.Stats) (decision, error) {
	session := deepen.Open(options.Settings, stats)
	defer session.Close()
	encoder := encoding.New(session.Formula, spec)
	view := encoder.Start(options.start(spec))
	// The facts for each prefix: it is possible; it or a shorter one is an exception trace.
	possible, unsafe := []cnf.Lit{cnf.True}, []cnf.Lit{cnf.False}
	err := session.Grow(ctx, len(word)/layer, func(depth int) {
		for _, a := range word[depth*layer : min(len(word), (depth+1)*layer)] {
			view = encoder.After(view, a)
			exception := unsafe[len(unsafe)-1]
			if a.Kind == models.Input {
				exception = session.Or(exception, encoder.Exception(view))
			}
			possible, unsafe = append(possible, encoder.Possible(view)), append(unsafe, exception)
		}
	}, func(solution cnf.Assignment) { view = view.Prune(solution) })
	if err != nil {
		return decision{}, err
	}
	holds := func(fact cnf.Lit) (forced bool) {
		if err == nil {
			forced, err = session.Forces(ctx, fact)
		}
		return forced
	}
	d := decision{Allowed, len(word), false}
	if holds(unsafe[len(word)]) {
		d.verdict, d.at = Exception, sort.Search(len(word), func(i int) bool { return holds(unsafe[i]) })
		d.exceptionTrace = slices.Contains(word, models.Delta) || holds(encoder.Exception(view))
	} else if !holds(possible[len(word)]) {
		d.verdict, d.at = Forbidden, sort.Search(len(word), func(i int) bool { return !holds(possible[i]) })
	}
	return d, err
}
