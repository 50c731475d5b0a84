package intersect

import (
	"slices"

	"github.com/keyhole/keyhole/models"
)

// place is a state of the property, with the inputs and outputs that led there.
type place struct {
	state         models.State
	read, emitted int
}

type arrival struct {
	from place
	by   models.Transition
}

// acceptingRun finds a path of the property to a final state whose label is the
// word, or, if the property is delayed, becomes the word when its outputs are.
func acceptingRun(property *models.LTS, word models.Word, delayed bool) (models.Run, bool) {
	var inputs, outputs []int // positions in the word
	for i, a := range word {
		if a.Kind == models.Input {
			inputs = append(inputs, i)
		} else {
			outputs = append(outputs, i)
		}
	}
	inputs, outputs = append(inputs, len(word)), append(outputs, len(word))
	arrivals := map[place]*arrival{}
	var queue []place
	for _, s := range property.Initial() {
		arrivals[place{state: s}], queue = nil, append(queue, place{state: s})
	}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at.read+at.emitted == len(word) && property.IsFinal(at.state) {
			return runTo(property, at, arrivals), true
		}
		input, output := inputs[at.read], outputs[at.emitted]
		for _, t := range property.From(at.state) {
			next := place{t.To, at.read, at.emitted}
			switch a := property.Action(t.Label); {
			case input < output && a == word[input]:
				next.read++
			case output < len(word) && a == word[output] && (delayed || output < input):
				next.emitted++
			case a != models.Tau:
				continue
			}
			if _, known := arrivals[next]; !known {
				arrivals[next], queue = &arrival{at, t}, append(queue, next)
			}
		}
	}
	return nil, false
}

func runTo(property *models.LTS, end place, arrivals map[place]*arrival) models.Run {
	run := models.Run{}
	for a := arrivals[end]; a != nil; a = arrivals[a.from] {
		run = append(run, property.Move(a.by))
	}
	slices.Reverse(run)
	return run
}
