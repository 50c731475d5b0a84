package models

import (
	"fmt"
	"strings"
)

// FormatInputs writes the inputs and waits of some steps as [Network.ParseInputs]
// reads them: "i@1 j@1/2", or just "i j" if there is no wait at all.
func FormatInputs(steps []Step) string {
	timed := false
	for _, step := range steps {
		timed = timed || !step.Wait.IsZero() || strings.Contains(step.Input, "@")
	}
	fields := make([]string, len(steps))
	for i, step := range steps {
		if fields[i] = Quote(step.Input); timed {
			fields[i] += "@" + step.Wait.String()
		}
	}
	return strings.Join(fields, " ")
}

// ParseInputs reads external inputs separated by spaces, each with an optional wait
// after its last @; see [Fields] for quoting. An input whose name has an @ needs
// its wait only if it could be mistaken for another input with one.
func (n *Network) ParseInputs(text string) ([]Step, error) {
	fields, err := Fields(text)
	if err != nil {
		return nil, err
	}
	steps := make([]Step, len(fields))
	for i, field := range fields {
		if steps[i], err = n.parseInput(field); err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return steps, nil
}

func (n *Network) parseInput(field string) (Step, error) {
	name, wait := field, "0"
	if at := strings.LastIndex(field, "@"); at >= 0 {
		name, wait = field[:at], field[at+1:]
	}
	time, err := ParseTime(wait)
	_, named := n.external[name]
	_, whole := n.external[field]
	port, internal := n.internal[name]
	switch {
	case named && err == nil:
		return Step{Input: name, Wait: time}, nil
	case whole:
		return Step{Input: field}, nil
	case named:
		return Step{}, err
	case internal:
		return Step{}, fmt.Errorf("%s is an internal message to %s, which the tester cannot send", Quote(name), Quote(n.machines[port.Component].name))
	}
	const shown = 20
	var names []string
	for _, port := range n.inputs[:min(shown, len(n.inputs))] {
		names = append(names, Quote(n.Message(port)))
	}
	if len(n.inputs) > shown {
		names = append(names, "...")
	}
	return Step{}, fmt.Errorf("%s is not among the external inputs (%s)", Quote(name), strings.Join(names, " "))
}
