package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/internal/render"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

// Beyond these limits Graphviz takes very long, over a picture that nobody could read.
const (
	maxLaidOut  = 2000 // arrows, or nodes
	drawTimeout = time.Minute
)

type drawFlags struct {
	network  networkFlags
	refusals bool
	tests    []int
	output   string
}

type drawAnswer struct {
	envelope
	Output string `json:"output"`
}

func drawCommand(s *session) *cobra.Command {
	var flags drawFlags
	cmd := &cobra.Command{
		Use: "draw FILE... -o OUT.svg", GroupID: groupModels,
		Short: "Draw models, networks, tests and refusal graphs",
		Long: `Draw renders each FILE, a model or a .json suite, through Graphviz's dot. Several
machines are drawn as a network, with their wiring. OUT ends in .svg, .pdf or .png, or
in .dot or .gv for the picture's source. Without Graphviz, draw writes that source to
OUT.dot and says so.`,
		Example: `  keyhole draw examples/upload.dot -o upload.svg
  keyhole draw examples/timed/keypad.dot examples/timed/lock.dot -o door.svg
  keyhole draw examples/testability/transport-stuck.dot --refusals -o refusals.svg`,
		Args: operandCount(1, math.MaxInt),
		RunE: func(_ *cobra.Command, operands []string) error { return s.draw(operands, &flags) },
	}
	flags.network.registerWiring(cmd)
	cmd.Flags().BoolVar(&flags.refusals, "refusals", false, "draw each model's refusal graph in its place")
	cmd.Flags().IntSliceVar(&flags.tests, "test", nil, "draw only the tests with these `numbers`, from 1, of a suite")
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write the picture to this `file`")
	return cmd
}

func isSuite(path string) bool { return hasExtension(path, ".json") }

func isPicture(path string) bool { return hasExtension(path, ".svg", ".pdf", ".png") }

func (f *drawFlags) check(operands []string) error {
	if !isPicture(f.output) && !hasExtension(f.output, ".dot", ".gv") {
		return errors.New("draw needs -o with a file name that ends in .svg, .pdf, .png, .dot or .gv")
	}
	if f.tests != nil && !slices.ContainsFunc(operands, isSuite) {
		return errors.New("--test needs a suite, in a file that ends in .json")
	}
	return nil
}

func (s *session) draw(operands []string, flags *drawFlags) error {
	if err := flags.check(operands); err != nil {
		return err
	}
	var g render.Graph
	var all []*format.Model
	for _, operand := range operands {
		if isSuite(operand) {
			if err := s.drawSuite(&g, operand, flags.tests); err != nil {
				return err
			}
			continue
		}
		file, err := s.loadFile(operand)
		if err != nil {
			return err
		}
		all = append(all, file.Models...)
	}
	if err := s.drawModels(&g, all, flags); err != nil {
		return err
	}
	written, err := s.savePicture(flags.output, &g)
	if err != nil {
		return err
	}
	return s.answer(&drawAnswer{Output: written}, func(p *printer) { p.line("Wrote %s.", written) })
}

func (s *session) drawModels(g *render.Graph, all []*format.Model, flags *drawFlags) error {
	var machines []*models.Machine
	for _, model := range all {
		if machine, err := model.Machine(); err == nil && !flags.refusals && s.flags.reader.Silent == nil {
			machines = append(machines, machine)
			continue
		}
		system, err := model.LTS()
		if err != nil {
			return err
		}
		if !flags.refusals {
			g.Add(render.OfLTS(system))
			continue
		}
		refusals, err := s.refusalGraph(system, refusalsFlags{})
		if err != nil {
			return err
		}
		g.Add(render.OfRefusals(refusals))
	}
	return s.drawMachines(g, machines, &flags.network)
}

// drawMachines adds the wiring, if the machines make a network.
func (s *session) drawMachines(g *render.Graph, machines []*models.Machine, flags *networkFlags) error {
	if asked := flags.embedded != nil || flags.renames != nil; asked || len(machines) > 1 {
		switch n, err := s.wireNetwork(machines, flags); {
		case err == nil:
			var wires []render.Wire
			for _, w := range n.wiring().Wires {
				wires = append(wires, render.Wire(w))
			}
			g.AddWiring(wires)
			machines = n.Machines()
		case asked:
			return err
		default:
			s.warn("the machines are drawn with no wiring, since they make no network: %v", err)
		}
	}
	for _, m := range machines {
		g.Add(render.OfMachine(m))
	}
	return nil
}

func (s *session) drawSuite(g *render.Graph, path string, numbers []int) error {
	suite, err := s.loadSuite(path)
	if err != nil {
		return err
	}
	total := suite.TestCount()
	if total == 0 {
		return fmt.Errorf("%s: the suite has no test to draw", path)
	}
	if numbers == nil {
		for n := range total {
			numbers = append(numbers, n+1)
		}
	}
	sequences := map[int]models.SequenceTest{}
	for _, n := range numbers {
		switch {
		case n < 1 || n > total:
			return fmt.Errorf("--test %d: %s has %s, numbered from 1", n, path, count(total, "test"))
		case suite.Queue != nil:
			g.AddQueueTest(n, suite.Queue.Tests[n-1])
		default:
			sequences[n] = suite.Sequences[n-1]
		}
	}
	if len(sequences) > 0 {
		g.AddSequences(sequences)
	}
	return nil
}

// savePicture gives the path that it wrote, which is that of a DOT file if Graphviz is missing.
func (s *session) savePicture(path string, g *render.Graph) (string, error) {
	if !isPicture(path) {
		return path, saveBytes(path, []byte(g.DOT()))
	}
	if max(g.Edges(), g.Nodes()) > maxLaidOut {
		return "", fmt.Errorf("the picture has %s and %s, and the limit is %d of each: write its source to a .dot file, which sfdp may lay out, or draw part of a suite with --test",
			count(g.Nodes(), "node"), count(g.Edges(), "arrow"), maxLaidOut)
	}
	ctx := s.ctx
	if s.flags.timeout == 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, drawTimeout, errors.New("dot has not finished in a minute: give it longer with --timeout"))
		defer cancel()
	}
	picture, err := g.Layout(ctx, strings.ToLower(filepath.Ext(path)[1:]))
	if errors.Is(err, render.ErrNoGraphviz) {
		// The whole name is kept, or model.svg would replace model.dot.
		s.warn("%v, so the picture is written as DOT, to %s.dot", err, path)
		return path + ".dot", saveBytes(path+".dot", []byte(g.DOT()))
	} else if err != nil {
		return "", err
	}
	return path, saveBytes(path, picture)
}
