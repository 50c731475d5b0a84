package main

import (
	"fmt"
	"strings"

	"github.com/keyhole/keyhole/models/format"
)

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
