package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/bench/family"
)

func generateCommand(s *session) *cobra.Command {
	var (
		size   int
		seed   uint64
		folder string
	)
	cmd := &cobra.Command{
		Use: "generate [FAMILY]", GroupID: groupResearch, Args: cobra.MaximumNArgs(1),
		Short: "Make a seeded model of any size, or list the families",
		Long: `Generate writes the files of one instance of a family, and prints the command that asks
its question. The same family, size and seed give the same files on every machine.
With no family it lists them all.`,
		Example: "  keyhole generate\n  keyhole generate col --size 50 --seed 2",
		ValidArgsFunction: func(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, f := range family.All() {
				names = append(names, cobra.CompletionWithDesc(f.Name, f.Description))
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return s.listFamilies()
			}
			f, err := family.Find(args[0])
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("size") {
				size = f.DefaultSize
			}
			return s.generate(f, size, seed, cmp.Or(folder, fmt.Sprintf("%s-%d-%d", f.Name, size, seed)))
		},
	}
	cmd.Flags().IntVarP(&size, "size", "n", 0, "the size `N` (default: the family's own)")
	cmd.Flags().Uint64Var(&seed, "seed", 1, "the `number` behind every random choice")
	cmd.Flags().StringVarP(&folder, "output", "o", "", "write the files to this `folder` (default: FAMILY-SIZE-SEED)")
	return cmd
}

func (s *session) generate(f family.Family, size int, seed uint64, folder string) error {
	instance, err := f.Generate(size, seed)
	if err != nil {
		return err
	}
	if err := instance.Save(folder); err != nil {
		return err
	}
	body := struct {
		envelope
		Family string   `json:"family"`
		Size   int      `json:"size"`
		Seed   uint64   `json:"seed"`
		Files  []string `json:"files"`
		Args   []string `json:"args"`
	}{Family: f.Name, Size: size, Seed: seed, Args: slices.Clone(instance.Args)}
	for _, file := range instance.Files {
		path := filepath.Join(folder, file.Name)
		body.Files = append(body.Files, path)
		for i, arg := range instance.Args {
			if arg == file.Name {
				body.Args[i] = path
			}
		}
	}
	return s.answer(&body, func(p *printer) {
		p.line("Wrote %s to %s: %s (N = %d).", count(len(body.Files), "file"), folder, f.Description, size)
		p.line("Ask its question with:\n  keyhole %s", shellLine(body.Args...))
	})
}

func (s *session) listFamilies() error {
	body := struct {
		envelope
		Families []family.Family `json:"families"`
	}{Families: family.All()}
	return s.answer(&body, func(p *printer) {
		table := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "FAMILY\tQUESTION\tDEFAULT N\tINSTANCE")
		for _, f := range body.Families {
			fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", f.Name, f.Question, f.DefaultSize, f.Description)
		}
		table.Flush()
	})
}
