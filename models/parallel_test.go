package models_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/internal/testmodel"
	"github.com/keyhole/keyhole/models"
)

func TestParallel(t *testing.T) {
	for _, c := range []struct{ name, left, right, more, want string }{
		{"equal unmarked names join", "0 g 1, 1 a 0", "p g q", "", "(0,p) g (1,q), (1,q) a (0,q)"},
		{"an input joins an output", "0 ?g 1, 1 !h 2", "p !g q, q ?h r", "", "(0,p) g (1,q), (1,q) h (2,r)"},
		{"equal marks interleave", "0 ?a 1", "p ?a q", "", "(0,p) ?a (1,p), (0,p) ?a (0,q), (1,p) ?a (1,q), (0,q) ?a (1,q)"},
		{"a relay keeps its outer name", "0 ?m 1", "p ?m q, q !m p", "", "(0,p) ?m (0,q), (0,q) m (1,p), (1,p) ?m (1,q)"},
		{"tau never joins", "0 tau 1", "p tau q", "", "(0,p) tau (1,p), (0,p) tau (0,q), (1,p) tau (1,q), (0,q) tau (1,q)"},
		{"a gate without a partner blocks", "0 a 1, 0 b 2", "p c p", "a c", "(0,p) b (2,p)"},
		{"marked and unmarked", "0 ?g 1, 1 g 0", "p !g p", "", "mark it everywhere or nowhere"},
		{"tau as a gate", "0 a 1", "p a p", "tau", "cannot be a gate"},
	} {
		left, right := testmodel.Parse(c.left), testmodel.Parse(c.right)
		more, _ := models.ParseWord(c.more)
		product, err := models.Parallel(t.Context(), left, right, append(models.Shared(left, right), more...))
		if err != nil {
			if !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: %v", c.name, err)
			}
		} else if got := testmodel.Dump(product.LTS); got != "initial (0,p): "+c.want {
			t.Errorf("%s: got %s", c.name, got)
		}
	}
}

func TestParallelKeepsNamesWithCommasApart(t *testing.T) {
	var left, right models.Builder
	left.Edge("a,b", "g", "a")
	right.Edge("c", "g", "b,c")
	product, err := models.Parallel(t.Context(), left.Build(), right.Build(), models.Word{{Name: "g"}})
	if err != nil || product.StateName(0) == product.StateName(1) {
		t.Errorf("got %s, %v", testmodel.Dump(product.LTS), err)
	}
}

func ExampleLTS_Hide() {
	var b models.Builder
	b.Edge("idle", "?coin", "paid")
	b.Edge("paid", "brew", "ready")
	b.Edge("ready", "!tea", "idle")
	m := b.Build().Hide(models.ParseAction("brew"))
	for _, t := range m.Transitions() {
		fmt.Println(m.Move(t))
	}
	// Output:
	// idle -?coin-> paid
	// paid -tau-> ready
	// ready -!tea-> idle
}
