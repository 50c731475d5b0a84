package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models/format"
)

func init() { commands = append(commands, convertCommand) }

type convertAnswer struct {
	envelope
	Output string `json:"output"`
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
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if !hasExtension(output, ".dot", ".gv", ".aut") {
				return fmt.Errorf("convert needs -o with a file name that ends in .dot, .gv or .aut, not %q", output)
			}
			model, err := load(s, args[0], (*format.File).Model)
			if err != nil {
				return err
			}
			if err := s.saveModel(output, model); err != nil {
				return err
			}
			return s.answer(&convertAnswer{Output: output}, func(p *printer) { p.line("Wrote %s.", output) })
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the model to this `file`")
	return cmd
}

// saveModel keeps a machine a machine, unless --silent asks for it as a transition system.
func (s *session) saveModel(path string, model *format.Model) error {
	if machine, err := model.Machine(); err == nil && s.flags.reader.Silent == nil {
		return s.saveMachine(path, machine)
	}
	system, err := model.LTS()
	if err != nil {
		return err
	}
	return s.saveLTS(path, system)
}
