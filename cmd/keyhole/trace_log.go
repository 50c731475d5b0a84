package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/keyhole/keyhole/harness"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/trace"
)

// logFlags say how to read and judge a log.
type logFlags struct {
	path, mapPath string
	key           *regexp.Regexp
	anyState      bool
	inFlight      int
}

// maxInFlight limits the guesses at how a conversation began, one for each state and each count.
const maxInFlight = 1000

func (f *logFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.path, "log", "", "judge this `file`, which has one action a line")
	flags.StringVar(&f.mapPath, "map", "", "translate the lines of the log by this `file`")
	regexpFlag(cmd, &f.key, "key", "tell the log's conversations apart by the first group of this `regexp`")
	flags.BoolVar(&f.anyState, "any-state", false, "let each conversation of the log begin in any state")
	flags.IntVar(&f.inFlight, "in-flight", 0, "with --any-state, up to `N` first outputs may answer inputs from before the log")
}

// check is told whether the question needs its word whole.
func (f *logFlags) check(whole bool) error {
	switch {
	case f.path == "" && *f != logFlags{}:
		return errors.New("--map, --key, --any-state and --in-flight need --log FILE")
	case f.inFlight < 0 || f.inFlight > maxInFlight || f.inFlight > 0 && !f.anyState:
		return fmt.Errorf("--in-flight takes a number from 0 to %d, and needs --any-state", maxInFlight)
	case whole && (f.key != nil || f.anyState):
		return errors.New("--engine sat and --language judge one conversation from its start, so they cannot go with --key or --any-state")
	}
	return nil
}

type logAnswer struct {
	traceAnswer
	Key           string          `json:"key,omitempty"`
	Actions       int             `json:"action_count"`
	Conversations int             `json:"conversation_count"`
	Forbidden     int             `json:"forbidden_count"`
	Exceptions    int             `json:"exception_count"`
	Findings      []trace.Finding `json:"findings"`
}

// traceLog streams a log through the explicit engine. The SAT engine needs it whole.
func (s *session) traceLog(spec *models.LTS, f *logFlags, options trace.Options) error {
	monitor, err := trace.NewMonitor(spec, trace.MonitorOptions{AnyState: f.anyState, InFlight: f.inFlight})
	if err != nil {
		return err
	}
	var word models.Word
	if options.Engine == solver.SAT {
		var lines []int
		word, lines, err = s.readWholeLog(spec, f)
		for i, a := range word {
			monitor.Add("", a, lines[i])
		}
	} else {
		err = s.readLog(spec, f, func(entry harness.Entry) {
			if entry.End {
				monitor.End(entry.Key)
			} else {
				monitor.Add(entry.Key, entry.Action, entry.Line)
			}
		})
	}
	if err != nil && s.ctx.Err() == nil {
		return err
	}
	summary, err := monitor.Summary(s.ctx)
	if s.ctx.Err() != nil && options.Engine != solver.SAT {
		return s.answerStoppedLog(summary)
	}
	err = cmp.Or(err, context.Cause(s.ctx))
	if err == nil && options.Engine == solver.SAT {
		summary.Result, err = trace.Word(s.ctx, withOutputs(spec, word), word, options)
	}
	if err != nil {
		return err
	}
	return s.answerLog(summary, f)
}

// loadWord reads the whole log, or if there is none the word in args. The model
// comes back with the log's outputs in its alphabet.
func (s *session) loadWord(model *models.LTS, args []string, f *logFlags) (word models.Word, lines []int, _ *models.LTS, err error) {
	if f.path != "" {
		word, lines, err = s.readWholeLog(model, f)
		return word, lines, withOutputs(model, word), err
	}
	if word, err = models.ParseWord(args[0]); err != nil {
		err = fmt.Errorf("the word: %w", err)
	}
	return word, nil, model, err
}

// readWholeLog returns the actions of a log of one conversation, and the line of each.
func (s *session) readWholeLog(spec *models.LTS, f *logFlags) (word models.Word, lines []int, err error) {
	ended, several := false, false
	err = s.readLog(spec, f, func(entry harness.Entry) {
		if entry.End {
			ended = len(word) > 0
		} else {
			word, lines, several = append(word, entry.Action), append(lines, entry.Line), ended
		}
	})
	if err == nil && several {
		err = fmt.Errorf("%s has several conversations, and --engine sat and --language judge only one", f.path)
	}
	return word, lines, err
}

// withOutputs adds a log's verbatim outputs to the alphabet, on no transition.
func withOutputs(spec *models.LTS, word models.Word) *models.LTS {
	b := spec.Edit()
	for _, a := range word.Only(models.Output) {
		b.Label(a)
	}
	return b.Build()
}

func (s *session) readLog(spec *models.LTS, f *logFlags, take func(harness.Entry)) error {
	translation, err := loadMap(f.mapPath)
	if err != nil {
		return err
	}
	file, name, err := openInput(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	// The pipe ends a wait for the next line of a live log.
	live, feed := io.Pipe()
	defer live.Close()
	defer context.AfterFunc(s.ctx, func() { feed.CloseWithError(context.Cause(s.ctx)) })()
	go func() {
		_, err := io.Copy(feed, file)
		feed.CloseWithError(err)
	}()
	for entry, err := range harness.ReadLog(live, harness.LogOptions{Path: name, Map: translation, Key: f.key}) {
		if err = cmp.Or(context.Cause(s.ctx), err); err != nil {
			return err
		}
		if !entry.End && !entry.Verbatim {
			if err := trace.CheckAction(spec, entry.Action); err != nil {
				return &format.Error{Path: name, Line: entry.Line, Err: err}
			}
		}
		take(entry)
	}
	return nil
}

func logAnswerOf(summary trace.Summary) logAnswer {
	return logAnswer{
		traceAnswerOf(summary.Result, summary.Finding.Line), summary.Finding.Key, summary.ActionCount, summary.ConversationCount,
		summary.ForbiddenCount, summary.ExceptionCount, append([]trace.Finding{}, summary.Findings...),
	}
}

// answerStoppedLog tells what the part of the log that was read has shown.
func (s *session) answerStoppedLog(summary trace.Summary) error {
	summary.Result = trace.Result{Verdict: trace.Unknown, At: summary.At, Expected: models.Word{}, Observed: models.Word{}, Run: models.Run{}}
	body := logAnswerOf(summary)
	return s.answer(&body, func(p *printer) {
		read := count(summary.ActionCount, "action")
		if summary.ForbiddenCount+summary.ExceptionCount == 0 {
			p.line("Unknown: %s. Nothing is wrong in the %s read so far.", body.Stopped, read)
			return
		}
		p.line("Unknown: %s after %s. Line %d is already not allowed (%s).", body.Stopped, read, summary.Finding.Line, summary.Finding.Verdict)
		p.findings(summary)
	})
}

func (s *session) answerLog(summary trace.Summary, f *logFlags) error {
	if summary.Verdict == trace.Unknown {
		return s.answerTrace(summary.Result)
	}
	if summary.ActionCount == 0 {
		s.warn("%s has no actions", f.path)
	}
	body := logAnswerOf(summary)
	return s.answer(&body, func(p *printer) {
		switch {
		case summary.Verdict == trace.Allowed && (f.key != nil || summary.ConversationCount > 1):
			p.line("Allowed: the specification can show %s in %s, and no input is unsafe.", count(summary.ActionCount, "action"), count(summary.ConversationCount, "conversation"))
		default:
			p.judgement(summary.Result, summary.Finding.Line)
			p.findings(summary)
		}
		const early = 4
		switch {
		case summary.Verdict == trace.Allowed || summary.At > early:
		case f.anyState && f.inFlight == 0:
			p.line("If the first outputs answer inputs from before the log, add --in-flight N.")
		case !f.anyState && (f.key != nil || f.mapPath != ""):
			p.line("If the log begins in the middle of a conversation, add --any-state.")
		}
	})
}
