package render

import (
	"context"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/models"
)

func TestLargeReportKeepsTheWorst(t *testing.T) {
	const size = maxListed + 50
	var b models.Builder
	report := Report{Explain: func(int) Explanation { return Explanation{} }}
	for i := range size {
		b.Edge(strconv.Itoa(i), "?a", strconv.Itoa(i+1))
		report.Statuses = append(report.Statuses, Status{"covered", Good})
	}
	report.Model, report.Statuses[size-1] = OfLTS(b.Build()), Status{"never", Bad}
	var out strings.Builder
	notices, err := report.Write(t.Context(), &out)
	if err != nil || len(notices) != 2 {
		t.Fatalf("got %q and %v", notices, err)
	}
	page := out.String()
	for _, want := range append(notices, `id="row_2049"`, ">1 never<", ">2049 covered<") {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	if rows := strings.Count(page, "<tr id="); rows != maxListed || strings.Contains(page, "<svg") {
		t.Errorf("the page has %d rows, or a graph", rows)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if notices, _ := report.Write(ended, io.Discard); !strings.Contains(notices[1], "first 200 of 2050") {
		t.Errorf("after a limit: %q", notices)
	}
}
