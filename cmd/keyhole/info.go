package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/models/graph"
)

func init() { commands = append(commands, infoCommand) }

type infoAnswer struct {
	envelope
	Machines []*machineInfo `json:"machines"`
}

type machineInfo struct {
	Name        string         `json:"name"`
	Kind        format.Kind    `json:"kind"`
	States      int            `json:"state_count"`
	Transitions int            `json:"transition_count"`
	InputCount  int            `json:"input_count"`
	OutputCount int            `json:"output_count"`
	Initial     []string       `json:"initial"`
	Final       []string       `json:"final"`
	Inputs      []string       `json:"inputs"`
	Outputs     []string       `json:"outputs"`
	Unmarked    []string       `json:"unmarked"`
	Unreachable []string       `json:"unreachable"`
	Notes       []string       `json:"notes"`
	Properties  infoProperties `json:"properties"`
}

func infoCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:     "info FILE",
		GroupID: groupModels,
		Short:   "Show the size and the properties of each model in a file",
		Long: `Info gives the size of each model in a file, and says whether it is deterministic, fully
specified, input-enabled, input-progressive and alternating. Where it is not, info names
the states, the cycle or the run responsible. With --json the lists are complete.`,
		Example: `  keyhole info examples/formats/door.aut
  keyhole info examples/formats/lookup.txt#Server`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			file, err := s.loadFile(args[0])
			if err != nil {
				return err
			}
			var body infoAnswer
			for _, model := range file.Models {
				info, err := describeModel(model)
				if err != nil {
					return err
				}
				body.Machines = append(body.Machines, info)
			}
			return s.answer(&body, func(p *printer) { p.machineInfos(body.Machines) })
		},
	}
}

func describeModel(model *format.Model) (*machineInfo, error) {
	info := &machineInfo{Name: model.Name, Kind: model.Kind, Notes: append([]string{}, model.Notes...), Final: []string{}, Unmarked: []string{}}
	if m, err := model.Machine(); err == nil {
		info.describeMachine(m)
	} else if system, err := model.LTS(); err == nil {
		info.describeSystem(system)
	} else {
		return nil, err
	}
	info.InputCount, info.OutputCount = len(info.Inputs), len(info.Outputs)
	return info, nil
}

func (info *machineInfo) describeSystem(m *models.LTS) {
	named := func(kind models.Kind) []string {
		names := []string{}
		for _, l := range m.Labels(kind) {
			names = append(names, m.Action(l).Name)
		}
		return names
	}
	info.Transitions = len(m.Transitions())
	info.Inputs, info.Outputs, info.Unmarked = named(models.Input), named(models.Output), named(models.Plain)
	for s := range models.State(m.StateCount()) {
		if m.IsFinal(s) {
			info.Final = append(info.Final, m.StateName(s))
		}
	}
	info.describeStates(m, graph.Of(m))
	info.Properties = systemProperties(m)
}

func (info *machineInfo) describeMachine(m *models.Machine) {
	info.Transitions = len(m.Rules())
	info.Inputs, info.Outputs = append([]string{}, m.Inputs()...), append([]string{}, m.Outputs()...)
	info.describeStates(m, graph.OfMachine(m))
	info.Properties = machineProperties(m)
}

// namedStates is a transition system or a machine.
type namedStates interface {
	StateName(models.State) string
	Initial() []models.State
}

func namesOfStates(m namedStates, states []models.State) []string {
	names := make([]string, len(states))
	for i, s := range states {
		names[i] = m.StateName(s)
	}
	return names
}

func (info *machineInfo) describeStates(m namedStates, edges graph.Directed) {
	info.States, info.Initial, info.Unreachable = edges.Size, namesOfStates(m, m.Initial()), []string{}
	for s, reachable := range edges.Reachable(m.Initial()) {
		if !reachable {
			info.Unreachable = append(info.Unreachable, m.StateName(models.State(s)))
		}
	}
}

// firstFew joins the first few of many items, and counts the rest.
func firstFew[T any](items []T, separator string, text func(T) string) string {
	const most = 8
	var shown []string
	for _, item := range items[:min(len(items), most)] {
		shown = append(shown, text(item))
	}
	if len(items) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(shown, separator)
}

func fewNames(names []string) string { return firstFew(names, ", ", models.Quote) }

func (p *printer) machineInfos(machines []*machineInfo) {
	if len(machines) == 1 {
		p.machineInfo(machines[0].Name, machines[0])
		return
	}
	p.line("%d machines.", len(machines))
	for i, m := range machines {
		heading := m.Name
		if number := fmt.Sprintf("#%d", i); !strings.HasSuffix(heading, number) {
			heading += " (" + number + ")"
		}
		p.line("")
		p.machineInfo(heading, m)
	}
}

func (p *printer) machineInfo(heading string, m *machineInfo) {
	sizes := count(m.States, "state") + ", " + count(m.Transitions, "transition")
	if m.Kind != format.LTS || m.InputCount+m.OutputCount > 0 {
		sizes += ", " + count(m.InputCount, "input") + ", " + count(m.OutputCount, "output")
	}
	if m.Kind == format.LTS {
		sizes += ", " + count(len(m.Unmarked), "unmarked action")
	}
	p.line("%s: %s with %s.", heading, m.Kind.Describe(), sizes)
	row := func(title, text string) {
		if text != "" {
			p.line("  %-18s %s", title, text)
		}
	}
	row("initial", fewNames(m.Initial))
	row("final", fewNames(m.Final))
	row("inputs", fewNames(m.Inputs))
	row("outputs", fewNames(m.Outputs))
	row("unmarked", fewNames(m.Unmarked))
	row("unreachable", fewNames(m.Unreachable))
	row("deterministic", m.Properties.Deterministic.text())
	row("complete", m.Properties.Complete.text())
	row("fully specified", m.Properties.FullySpecified.text())
	row("input-enabled", m.Properties.InputEnabled.text())
	row("input-progressive", m.Properties.InputProgressive.text())
	row("alternating", m.Properties.Alternating.text())
	for _, note := range m.Notes {
		row("note", note)
	}
	if m.Kind == format.LTS {
		p.line("Questions about queues need directions: give them with --inputs-match and --outputs-match.")
	}
}
