package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

type convertAnswer struct {
	envelope
	Output string   `json:"output"`
	Notes  []string `json:"notes"`
}

func convertCommand(s *session) *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:     "convert FILE -o OUT",
		GroupID: groupModels,
		Short:   "Write a model as DOT or as .aut",
		Long: `Convert reads a model in any format and writes it as Graphviz DOT (.dot, .gv) or in
Aldebaran's format (.aut), by the extension of OUT. DOT holds every kind of model.
Whatever .aut cannot hold is named in a warning.`,
		Example: `  keyhole convert examples/formats/door.aut -o door.dot
  keyhole convert examples/formats/lookup.txt#Server -o server.aut`,
		Args: operandCount(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if !hasExtension(output, ".dot", ".gv", ".aut") {
				return errors.New("convert needs -o with a file name that ends in .dot, .gv or .aut")
			}
			model, err := load(s, args[0], (*format.File).Model)
			if err != nil {
				return err
			}
			if err := s.saveModel(output, model); err != nil {
				return err
			}
			return s.answer(&convertAnswer{Output: output, Notes: append([]string{}, model.Notes...)}, func(p *printer) {
				p.line("Wrote %s.", output)
				for _, note := range model.Notes {
					p.line("Note: %s.", note)
				}
			})
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the model to this `file`")
	return cmd
}

// saveModel keeps a machine a machine, unless --silent asks for it as a transition system.
func (s *session) saveModel(path string, model *format.Model) error {
	if machine, err := model.Machine(); err == nil {
		if unused := unusedSymbols(machine); unused != nil {
			s.warn("%s: symbols that no transition uses are lost: %s", path, fewNames(unused))
		}
		if s.flags.reader.Silent != nil {
			return s.saveAsSystem(path, machine)
		}
		return s.saveMachine(path, machine)
	}
	system, err := model.LTS()
	if err != nil {
		return err
	}
	return s.saveLTS(path, system)
}

// unusedSymbols lists the inputs and outputs that only a table's header has.
func unusedSymbols(m *models.Machine) (unused []string) {
	symbols := slices.Concat(m.Inputs(), m.Outputs())
	used := make([]bool, len(symbols))
	for _, r := range m.Rules() {
		used[r.Input], used[models.Symbol(len(m.Inputs()))+r.Output] = true, true
	}
	for i, name := range symbols {
		if !used[i] {
			unused = append(unused, name)
		}
	}
	return unused
}
