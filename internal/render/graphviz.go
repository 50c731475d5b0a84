package render

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/keyhole/keyhole/internal/tether"
)

// ErrNoGraphviz says that Graphviz's dot is not on the PATH.
var ErrNoGraphviz = errors.New("dot, from Graphviz, is not installed")

// Layout has dot draw the graph in one of its formats, such as svg. If the context
// ends first, dot is killed and the error is the context's cause.
func (g *Graph) Layout(ctx context.Context, format string) ([]byte, error) {
	program, err := exec.LookPath("dot")
	if err != nil {
		return nil, ErrNoGraphviz
	}
	var complaint strings.Builder
	dot := tether.Command(ctx, program, "-T"+format)
	dot.Stdin, dot.Stderr = strings.NewReader(g.DOT()), &complaint
	picture, err := dot.Output()
	switch {
	case err == nil:
		return picture, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	return nil, fmt.Errorf("dot failed (%w): %.200q", err, strings.TrimSpace(complaint.String()))
}
