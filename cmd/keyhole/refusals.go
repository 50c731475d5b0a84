package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/internal/atomicfile"
	"github.com/keyhole/keyhole/internal/render"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/refusal"
)

type refusalsFlags struct {
	env       environmentFlags
	showGates bool
	hide      []string
	output    string
}

type refusalsAnswer struct {
	envelope
	StateCount      int             `json:"state_count"`
	TransitionCount int             `json:"transition_count"`
	Graph           json.RawMessage `json:"graph,omitempty"`
}

func refusalsCommand(s *session) *cobra.Command {
	var f refusalsFlags
	cmd := &cobra.Command{
		Use: "refusals MODEL", GroupID: groupModels, Args: operandCount(1, 1),
		Short: "Build the refusal graph of a model, alone or in an environment",
		Long: `Determinise a model, and label each state with the maximal sets of actions that it
may refuse. With --env the graph is composed with the environment's, and the gates
are hidden.`,
		Example: `  keyhole refusals examples/testability/transport-stuck.dot
  keyhole refusals examples/testability/transport.dot --env examples/testability/session.dot -o system.dot`,
		RunE: func(_ *cobra.Command, args []string) error { return s.refusals(args[0], f) },
	}
	f.env.register(cmd)
	cmd.Flags().BoolVar(&f.showGates, "show-gates", false, "compose with the environment, but do not hide the gates")
	listFlag(cmd, &f.hide, "hide", "hide these `actions`, such as a,b")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write the graph to this `file`: JSON if it ends in .json, a picture if in .svg, .pdf or .png, else DOT")
	return cmd
}

func (s *session) refusals(operand string, f refusalsFlags) error {
	m, err := s.loadLTS(operand)
	if err != nil {
		return err
	}
	g, err := s.refusalGraph(m, f)
	if err != nil {
		return err
	}
	answer := refusalsAnswer{StateCount: g.StateCount(), TransitionCount: len(g.Transitions())}
	switch {
	case hasExtension(f.output, ".json"):
		err = atomicfile.Write(f.output, func(w io.Writer) error { return format.WriteRefusalJSON(w, g) })
	case isPicture(f.output):
		var picture render.Graph
		picture.Add(render.OfRefusals(g))
		f.output, err = s.savePicture(f.output, &picture)
	case f.output != "":
		err = atomicfile.Write(f.output, func(w io.Writer) error { return format.WriteRefusalDOT(w, g) })
	case s.flags.json:
		var text bytes.Buffer
		err = format.WriteRefusalJSON(&text, g)
		answer.Graph = text.Bytes()
	}
	if err != nil {
		return err
	}
	return s.answer(&answer, func(p *printer) {
		p.line("The refusal graph has %s and %s.", count(answer.StateCount, "state"), count(answer.TransitionCount, "transition"))
		if f.output != "" {
			p.line("Wrote it to %s.", f.output)
			return
		}
		for state := range models.State(g.StateCount()) {
			p.line("%d may refuse %s", state, actionSets(g.Refusals(state), 0))
			for _, t := range g.From(state) {
				p.line("  %s -> %d", models.Quote(g.Action(t.Label).String()), t.To)
			}
		}
	})
}

// refusalGraph builds the graph of a model, and composes and restricts it as the flags say.
func (s *session) refusalGraph(m *models.LTS, f refusalsFlags) (*models.RefusalGraph, error) {
	settings := solver.Settings{Progress: s.progress.listener()}
	var env refusal.Environment
	var err error
	if f.env.operand != "" || f.env.gates != nil || f.showGates {
		if env, err = s.loadEnvironment(f.env, m); err != nil {
			return nil, err
		}
	}
	g, err := refusal.Graph(s.ctx, m, settings)
	if err == nil && env.Model != nil {
		var peer *models.RefusalGraph
		if peer, err = refusal.Graph(s.ctx, env.Model, settings); err == nil {
			g, err = refusal.Compose(s.ctx, g, peer, env.Gates, settings)
		}
	}
	if err != nil {
		return nil, err
	}
	hidden, err := findActions(g.Actions(), f.hide)
	if err != nil {
		return nil, fmt.Errorf("--hide: the graph has %w", err)
	}
	if !f.showGates {
		hidden = append(hidden, env.Hidden()...)
	}
	if len(hidden) == 0 {
		return g, nil
	}
	return refusal.Restrict(s.ctx, g, hidden, settings)
}

// findActions looks names up among some actions. An unmarked name stands for
// ?name and !name too.
func findActions(actions []models.Action, names []string) (found []models.Action, err error) {
	for _, name := range names {
		wanted := models.ParseAction(name)
		matches := slices.DeleteFunc(slices.Clone(actions), func(a models.Action) bool { return a != wanted && a.Unmarked() != wanted })
		if len(matches) == 0 {
			return nil, fmt.Errorf("no action %q", name)
		}
		found = append(found, matches...)
	}
	return found, nil
}
