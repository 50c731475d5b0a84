package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/queue"
	"github.com/keyhole/keyhole/solver/intersect"
)

type intersectAnswer struct {
	envelope
	Language    queue.Language  `json:"language"`
	Witness     models.Word     `json:"witness,omitzero"`
	Run         models.Run      `json:"run,omitzero"`
	PropertyRun models.Run      `json:"property_run,omitzero"`
	Proof       intersect.Proof `json:"proof,omitempty"`
	reach
}

func intersectCommand(s *session) *cobra.Command {
	var options intersect.Options
	cmd := &cobra.Command{
		Use: "intersect MODEL PROPERTY", GroupID: groupQueues,
		Short: "Find an observation of a model, with outputs delayed, that a property accepts",
		Long: `Ask whether an observer of MODEL, at the far end of FIFO channels, can see a word that
the automaton PROPERTY accepts. Mark its final states with shape=doublecircle. The answer
is a shortest witness (found), a proof (empty), or an assurance up to a length (empty-to-bound).`,
		Example: "  keyhole intersect examples/async/booking.dot examples/async/late-confirmation.dot",
		Args:    operandCount(2, 2),
		RunE:    func(_ *cobra.Command, args []string) error { return s.intersect(args[0], args[1], options) },
	}
	boundFlag(cmd, &options.MaxActions, "max-actions", "", "look for witnesses of at most N actions")
	choiceFlag(cmd, &options.Language, "language", "the model's observations, Tr, Tr^p or Tr_delta", queue.Async, queue.AsyncPartial, queue.AsyncQuiescent)
	cmd.Flags().BoolVar(&options.DelayProperty, "delay-property", false, "let the property's outputs be delayed too")
	s.svgFlag(cmd)
	return cmd
}

func (s *session) intersect(modelOperand, propertyOperand string, options intersect.Options) error {
	model, err := s.loadIOTS(modelOperand)
	if err != nil {
		return err
	}
	property, err := s.loadIOTS(propertyOperand)
	if err != nil {
		return err
	}
	if options.Settings, err = s.settings(); err != nil {
		return err
	}
	result, err := intersect.Find(s.ctx, model, property, options)
	if errors.Is(err, intersect.ErrNoFinalState) {
		return fmt.Errorf("%s: %w: write it in DOT, and mark one with [shape=doublecircle]", propertyOperand, err)
	} else if err != nil {
		return err
	}
	s.warnOfForeignOutputs(model, property)
	body := intersectAnswer{
		envelope: verdictOf(result.Verdict, result.Stats), Language: options.Language,
		Witness: result.Witness, Run: result.Run, PropertyRun: result.PropertyRun, Proof: result.Proof,
		reach: reachOf(result.Verdict == intersect.EmptyToBound || result.Verdict == intersect.Unknown, result.Cleared, result.Longer),
	}
	return s.answer(&body, func(p *printer) {
		if result.Verdict == intersect.Unknown {
			p.unknownBeyond(s.stopReason(), "witness", body.reach)
		} else {
			p.intersection(model, result, options)
		}
	})
}

// warnOfForeignOutputs catches the misspelt name that would make any property look safe.
func (s *session) warnOfForeignOutputs(model, property *models.LTS) {
	var foreign models.Word
	for _, a := range models.Word(property.Actions()).Only(models.Output) {
		if _, known := model.Label(a); !known {
			foreign = append(foreign, a)
		}
	}
	if len(foreign) > 0 {
		s.warn("the property has %s that the model lacks, such as %v", count(len(foreign), "output"), foreign[:1])
	}
}
