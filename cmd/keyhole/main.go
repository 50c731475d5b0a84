// Keyhole tests systems that can be reached only through queues, a timed
// context, an environment or a peer. Run "keyhole --help" for its commands.
package main

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by the script that builds a release archive.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// The groups of commands in the help.
const (
	groupQueues   = "queues"
	groupNetworks = "networks"
	groupRunning  = "running"
	groupModels   = "models"
	groupResearch = "research"
)

func rootCommand(s *session) *cobra.Command {
	root := &cobra.Command{
		Use:   "keyhole",
		Short: "Test a system that you can reach only through queues, a context, an environment or a peer",
		Long: `Keyhole answers bounded questions about a system that can be reached only through
FIFO queues, a timed context, an environment or a peer. Each answer is a proof or a
replayed witness.

Exit status: 0 answered, 1 a violation was found, 2 bad usage or input,
3 undecided within the limits, 4 internal error.`,
		Example:           "  keyhole cover examples/upload.dot",
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return s.begin(cmd) },
	}
	root.AddGroup(
		&cobra.Group{ID: groupQueues, Title: "Through queues or an environment:"},
		&cobra.Group{ID: groupNetworks, Title: "In a context or with a peer:"},
		&cobra.Group{ID: groupRunning, Title: "With real programs:"},
		&cobra.Group{ID: groupModels, Title: "Models:"},
		&cobra.Group{ID: groupResearch, Title: "Experiments:"},
	)
	s.flags.register(root)
	root.SetFlagErrorFunc(explainFlag)
	root.AddCommand(
		coverCommand(s), traceCommand(s), capacityCommand(s), conformCommand(s), intersectCommand(s), testabilityCommand(s),
		simulateCommand(s), composeCommand(s), distinguishCommand(s), mutateCommand(s), suiteCommand(s), interopCommand(s),
		runCommand(s), playCommand(s),
		infoCommand(s), convertCommand(s), drawCommand(s), refusalsCommand(s), examplesCommand(s),
		generateCommand(s), benchCommand(s),
		gophersatCommand(s),
	)
	return root
}

func main() {
	s := newSession()
	os.Exit(int(s.execute(rootCommand(s))))
}
