package harness

import (
	"encoding/xml"
	"fmt"
	"io"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes the report as JUnit XML, under a suite name. Inconclusive
// and unknown tests are skipped ones there.
func (r *Report) WriteJUnit(w io.Writer, name string) error {
	suite := junitSuite{
		Name: name, Tests: len(r.Results), Failures: r.Count(Fail), Errors: r.Count(Error),
		Skipped: r.Count(Inconclusive) + r.Count(Unknown),
	}
	total := 0.0
	for _, result := range r.Results {
		total += result.Seconds
		c := junitCase{Name: fmt.Sprintf("test %d", result.Test), Class: name, Time: fmt.Sprintf("%.3f", result.Seconds)}
		switch result.Verdict {
		case Fail:
			c.Failure = &junitProblem{result.Reason, result.evidence()}
		case Error:
			c.Error = &junitProblem{result.Reason, result.evidence()}
		case Inconclusive, Unknown:
			c.Skipped = &junitProblem{string(result.Verdict) + ": " + result.Reason, result.evidence()}
		}
		suite.Cases = append(suite.Cases, c)
	}
	suite.Time = fmt.Sprintf("%.3f", total)
	text, err := xml.MarshalIndent(suite, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
