package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/distinguish"
)

// networkFlags are the flags of every command that takes a network.
type networkFlags struct {
	embedded, renames []string
	time              models.TimeDomain // empty unless it is given
	component         string
}

// register adds --embedded, --rename and --time.
func (f *networkFlags) register(cmd *cobra.Command) {
	f.registerWiring(cmd)
	choiceFlag(cmd, &f.time, "time", "the waits that a tester can use, dense by default", "", models.DenseTime, models.TickTime)
}

// registerWiring adds --embedded and --rename.
func (f *networkFlags) registerWiring(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.embedded, "embedded", nil, "the tester cannot reach the component with this `name`; repeat for several")
	cmd.Flags().StringArrayVar(&f.renames, "rename", nil, "rename a component's message by a `rule` NAME:OLD=NEW; ?OLD is an input, !OLD an output, and * is any text")
}

// registerComponent adds --component.
func (f *networkFlags) registerComponent(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.component, "component", "", "the `name` of the component under test; one machine needs none")
}

// domain is the time domain of a question that is exact in both.
func (f *networkFlags) domain() models.TimeDomain {
	if f.time == "" {
		return models.DenseTime
	}
	return f.time
}

// network is the network that a command line describes.
type network struct {
	*models.Network
	flags     *networkFlags
	renamings [][]models.Renaming // by component
}

// loadNetwork reads the operands, renames their messages and wires them together.
func (s *session) loadNetwork(operands []string, flags *networkFlags) (*network, error) {
	machines := make([]*models.Machine, len(operands))
	for c, operand := range operands {
		m, err := load(s, operand, (*format.File).DeterministicMachine)
		if err != nil {
			return nil, err
		}
		if first := slices.IndexFunc(machines[:c], func(other *models.Machine) bool { return other.Name() == m.Name() }); first >= 0 {
			return nil, fmt.Errorf("%s and %s are both named %s: give one another name, as NAME=FILE", operands[first], operand, models.Quote(m.Name()))
		}
		machines[c] = m
	}
	return s.wireNetwork(machines, flags)
}

// wireNetwork renames the messages of the machines in place, and wires them together.
func (s *session) wireNetwork(machines []*models.Machine, flags *networkFlags) (*network, error) {
	renamings, err := parseRenamings(machines, flags.renames)
	if err != nil {
		return nil, err
	}
	for c := range machines {
		if machines[c], err = renamed(machines[c], renamings[c]); err != nil {
			return nil, err
		}
	}
	wired, err := models.NewNetwork(machines, flags.embedded...)
	if errors.Is(err, models.ErrTwoReceivers) {
		err = fmt.Errorf("%w; if they are different messages, use --rename", err)
	}
	if err != nil {
		return nil, err
	}
	if len(wired.Inputs()) == 0 {
		s.warn("the network has no external input, so a tester can do nothing")
	}
	return &network{wired, flags, renamings}, nil
}

// renamed keeps a machine's numbering if there is nothing to rename.
func renamed(m *models.Machine, renamings []models.Renaming) (*models.Machine, error) {
	if len(renamings) == 0 {
		return m, nil
	}
	return m.Renamed(renamings...)
}

func parseRenamings(machines []*models.Machine, texts []string) ([][]models.Renaming, error) {
	renamings := make([][]models.Renaming, len(machines))
	for _, text := range texts {
		c := slices.IndexFunc(machines, func(m *models.Machine) bool { return strings.HasPrefix(text, m.Name()+":") })
		if c < 0 {
			return nil, fmt.Errorf("--rename %s: write NAME:OLD=NEW, where NAME is one of %s", text, machineNames(machines))
		}
		m := machines[c]
		var r models.Renaming
		if r.Old, r.New, _ = strings.Cut(text[len(m.Name())+1:], "="); r.Old == "" || r.New == "" {
			return nil, fmt.Errorf("--rename %s: write NAME:OLD=NEW", text)
		}
		if kind, marked := map[byte]models.Kind{'?': models.Input, '!': models.Output}[r.Old[0]]; marked {
			r.Only, r.Old, r.New = kind, r.Old[1:], strings.TrimPrefix(r.New, r.Old[:1])
		}
		covers := func(kind models.Kind, names []string) bool {
			return slices.ContainsFunc(names, func(name string) bool {
				_, covered := r.Apply(kind, name)
				return covered
			})
		}
		if !covers(models.Input, m.Inputs()) && !covers(models.Output, m.Outputs()) {
			return nil, fmt.Errorf("--rename %s: %s has no such message", text, models.Quote(m.Name()))
		}
		renamings[c] = append(renamings[c], r)
	}
	return renamings, nil
}

func machineNames(machines []*models.Machine) string {
	names := make([]string, len(machines))
	for c, m := range machines {
		names[c] = models.Quote(m.Name())
	}
	return strings.Join(names, ", ")
}

// underTest is the component that --component names, or the only one.
func (n *network) underTest() (models.Component, error) {
	if n.flags.component == "" {
		if len(n.Machines()) == 1 {
			return 0, nil
		}
		return 0, fmt.Errorf("say with --component which machine is under test: one of %s", machineNames(n.Machines()))
	}
	c, known := n.Component(n.flags.component)
	if !known {
		return 0, fmt.Errorf("--component: no machine is named %s: choose from %s", models.Quote(n.flags.component), machineNames(n.Machines()))
	}
	return c, nil
}

// loadMutant reads a machine, renames it as the component was, and puts it in the component's place.
func (s *session) loadMutant(n *network, c models.Component, operand string) (*models.Network, error) {
	m, err := load(s, operand, (*format.File).DeterministicMachine)
	if err != nil {
		return nil, err
	}
	return s.putInPlace(n, c, operand, m, n.WithMutant)
}

// replacement checks a machine, and gives the network that has it as a component.
type replacement func(models.Component, *models.Machine) (*models.Network, error)

// loadInPlace is loadMutant for a machine that may be nondeterministic, as a mutation machine is.
func (s *session) loadInPlace(n *network, c models.Component, operand string, with replacement) (*models.Network, error) {
	m, err := s.loadMachine(operand)
	if err != nil {
		return nil, err
	}
	return s.putInPlace(n, c, operand, m, with)
}

func (s *session) putInPlace(n *network, c models.Component, operand string, m *models.Machine, with replacement) (changed *models.Network, err error) {
	if m, err = renamed(m, n.renamings[c]); err == nil {
		changed, err = with(c, m)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", operand, err)
	}
	for _, name := range changed.Outputs()[len(n.Outputs()):] {
		for other, m := range n.Machines() {
			if _, accepts := m.Input(name); accepts && models.Component(other) != c {
				s.warn("%s: the output %s goes to the tester and not to %s, as the specification fixes the wiring", operand, models.Quote(name), models.Quote(m.Name()))
			}
		}
	}
	return changed, nil
}

// warnOfLivelock looks briefly for a sequence within the bound on which the specification livelocks.
func (s *session) warnOfLivelock(n *network, bound solver.Bound) error {
	steps, err := distinguish.Livelock(s.ctx, n.Network, distinguish.Options{MaxInputs: bound, Time: n.flags.time})
	if steps != nil {
		s.warn("the specification livelocks on %s, so it does not define that sequence", models.FormatInputs(steps))
	}
	return err
}

// needMachines accepts the operands of a command on a network.
func needMachines(cmd *cobra.Command, operands []string) error {
	if len(operands) == 0 {
		return fmt.Errorf("%s needs one or more machines, as in:\n%s", cmd.Name(), cmd.Example)
	}
	return nil
}
