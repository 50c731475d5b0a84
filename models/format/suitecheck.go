package format

import (
	"errors"
	"fmt"

	"github.com/keyhole/keyhole/internal/phrase"
	"github.com/keyhole/keyhole/internal/wellformed"
	"github.com/keyhole/keyhole/models"
)

func checkSequenceTest(test models.SequenceTest) error {
	if test.Steps == nil {
		return errors.New("a test of kind sequence needs steps")
	}
	for i, step := range test.Steps {
		switch {
		case step.Input == "":
			return fmt.Errorf("step %d has no input", i+1)
		case step.Delay < 0:
			return fmt.Errorf("step %d has a negative delay", i+1)
		case step.Outcome != "" && step.Outcome != models.Livelock && step.Outcome != models.Undefined:
			return fmt.Errorf("step %d has the outcome %s, which is neither livelock nor undefined", i+1, phrase.Excerpt(string(step.Outcome)))
		case len(step.Receivers) > 0 && len(step.Receivers) != len(step.Messages):
			return fmt.Errorf("step %d has %d messages and %d receivers", i+1, len(step.Messages), len(step.Receivers))
		}
	}
	return nil
}

func checkQueueTest(test models.QueueTest) error {
	if test.Traces == nil {
		return errors.New("a test of kind queue needs traces")
	}
	return wellformed.QueueTest(test)
}
