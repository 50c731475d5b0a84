package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/examples"
)

type examplesAnswer struct {
	envelope
	Folder string `json:"folder"`
}

func examplesCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "examples [FOLDER]", GroupID: groupModels,
		Short:   "Write the bundled examples to a new folder",
		Long:    "Write the models that the help and the manual use to a new folder, by default ./examples.",
		Example: "  keyhole examples\n  keyhole cover examples/upload.dot",
		Args:    operandCount(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			folder := append(args, "examples")[0]
			if err := os.Mkdir(folder, 0o777); err != nil {
				return fmt.Errorf("the examples need a new folder: %w", err)
			}
			if err := os.CopyFS(folder, examples.Files); err != nil {
				_ = os.RemoveAll(folder) // it is ours, and half written
				return err
			}
			return s.answer(&examplesAnswer{Folder: folder}, func(p *printer) {
				p.line("Wrote the examples to %s. Try: keyhole cover %[1]s/upload.dot", folder)
			})
		},
	}
}
