package main

import (
	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/models/graph"
)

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
		Args: operandCount(1, 1),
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
	info.Final = namesOfStates(m, m.Final())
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
