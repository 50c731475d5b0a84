package sat

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os/exec"

	gophersat "github.com/crillab/gophersat/solver"

	"github.com/keyhole/keyhole/encode/cnf"
)

// request adds clauses to those that the child has, and asks one query.
type request struct {
	Clauses     []cnf.Lit // each ends with 0
	Assumptions []cnf.Lit
	Weights     []int
}

// reply is a solution, cheaper than the one before, or says that there is no more.
type reply struct {
	Model []bool
	Done  bool
}

// child is the parent's end of a process that runs [ServeGophersat].
type child struct {
	program  string
	args     []string
	process  *exec.Cmd // nil while none runs
	requests *gob.Encoder
	replies  *gob.Decoder
	stderr   bytes.Buffer
}

func (c *child) start() error {
	process := exec.Command(c.program, c.args...)
	c.stderr.Reset()
	process.Stderr = &c.stderr
	in, err := process.StdinPipe()
	if err != nil {
		return err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	c.process, c.requests, c.replies = process, gob.NewEncoder(in), gob.NewDecoder(out)
	return nil
}

// stop ends the process, if one runs, and says how it ended.
func (c *child) stop() error {
	process := c.process
	if process == nil {
		return nil
	}
	c.process = nil
	_ = process.Process.Kill() // it may have ended already
	return process.Wait()
}

// ask starts the process if need be, and passes on each solution. After an error
// the process is gone, and its clauses with it.
func (c *child) ask(ctx context.Context, query request, found func(model []bool) error) error {
	if ctx.Err() != nil {
		_ = c.stop()
		return context.Cause(ctx)
	}
	if c.process == nil {
		if err := c.start(); err != nil {
			return fmt.Errorf("cannot start gophersat: %w", err)
		}
	}
	process := c.process.Process
	disarm := context.AfterFunc(ctx, func() { _ = process.Kill() })
	err := c.exchange(query, found)
	if !disarm() {
		_ = c.stop()
		return context.Cause(ctx)
	}
	if err != nil {
		ending := c.stop()
		return fmt.Errorf("gophersat's process failed: %w (%w) %s", err, ending, bytes.TrimSpace(c.stderr.Bytes()))
	}
	return nil
}

func (c *child) exchange(query request, found func(model []bool) error) error {
	if err := c.requests.Encode(query); err != nil {
		return err
	}
	for {
		var r reply
		if err := c.replies.Decode(&r); err != nil || r.Done {
			return err
		}
		if err := found(r.Model); err != nil {
			return err
		}
	}
}

// ServeGophersat is the body of the child process behind [Gophersat] and
// [GophersatOptimiser]; give it the standard input and output. It returns as soon
// as the input ends, even during a search, and the process must then exit. So no
// child outlives its parent, however the parent dies.
func ServeGophersat(in io.Reader, out io.Writer) error {
	requests, ended := make(chan request), make(chan error, 2)
	go func() {
		for decoder := gob.NewDecoder(in); ; {
			var query request
			if err := decoder.Decode(&query); err != nil {
				ended <- err
				return
			}
			requests <- query
		}
	}()
	go func() {
		var clauses clauseList
		encoder := gob.NewEncoder(out)
		for query := range requests {
			clauses.lits = append(clauses.lits, query.Clauses...)
			if err := answerQuery(&clauses, query, encoder); err != nil {
				ended <- err
				return
			}
		}
	}()
	if err := <-ended; !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func answerQuery(clauses *clauseList, query request, replies *gob.Encoder) error {
	results := make(chan gophersat.Result)
	go gophersat.New(gophersatProblem(clauses, query)).Optimal(results, nil)
	for result := range results {
		if result.Status != gophersat.Sat {
			continue
		}
		if err := replies.Encode(reply{Model: append([]bool{false}, result.Model...)}); err != nil {
			return err
		}
	}
	return replies.Encode(reply{Done: true})
}

// gophersatProblem states the assumptions as unit clauses, since gophersat's own
// assumptions make it forget unit clauses.
func gophersatProblem(clauses *clauseList, query request) *gophersat.Problem {
	var rows [][]int
	for clause := range clauses.all() {
		row := make([]int, len(clause))
		for i, l := range clause {
			row[i] = int(l)
		}
		rows = append(rows, row)
	}
	for _, l := range query.Assumptions {
		rows = append(rows, []int{int(l)})
	}
	problem := gophersat.ParseSliceNb(rows, max(len(query.Weights)-1, 1))
	var costly []gophersat.Lit
	var weights []int
	for v, weight := range query.Weights {
		if v > 0 && weight > 0 { // a weight of 0 makes gophersat miss the optimum
			costly, weights = append(costly, gophersat.IntToLit(int32(v))), append(weights, weight)
		}
	}
	problem.SetCostFunc(costly, weights)
	return problem
}
