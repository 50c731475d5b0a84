package main

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
	"github.com/keyhole/keyhole/solver"
	"github.com/keyhole/keyhole/solver/trace"
)

// traceLog streams a log through the explicit engine. The SAT engine needs it whole.
func (s *session) traceLog(spec *models.LTS, path string, options trace.Options) error {
	judge, err := trace.NewJudge(spec, options)
	if err != nil {
		return err
	}
	var word models.Word
	var deciding int
	err = s.readLog(spec, path, func(a models.Action, line int) {
		if judge.Add(a) {
			deciding = line
		}
		if options.Engine == solver.SAT {
			word = append(word, a)
		}
	})
	if err != nil {
		return err
	}
	var result trace.Result
	if options.Engine == solver.SAT {
		result, err = trace.Word(s.ctx, spec, word, options)
	} else {
		result, err = judge.Result()
	}
	if err != nil {
		return err
	}
	return s.answerTrace(result, deciding)
}

func (s *session) readLog(spec *models.LTS, path string, take func(a models.Action, line int)) error {
	file, name, err := openInput(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(format.Text(file))
	line := 1
	for ; lines.Scan(); line++ {
		if s.ctx.Err() != nil {
			return context.Cause(s.ctx)
		}
		if text := strings.TrimSpace(lines.Text()); text != "" {
			a := models.ParseAction(text)
			if err := trace.CheckAction(spec, a); err != nil {
				return fmt.Errorf("%s:%d: %w", name, line, err)
			}
			take(a, line)
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("%s:%d: %w", name, line, err)
	}
	return nil
}
