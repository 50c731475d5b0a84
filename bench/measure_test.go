package bench

import (
	"encoding/json"
	"maps"
	"testing"
)

func TestFactsTellWrongAnswersFromOtherWitnesses(t *testing.T) {
	for _, c := range []struct {
		question, one, other string
		same                 bool
	}{
		{"conform", `{"verdict":"holds"}`, `{"verdict":"holds-to-bound"}`, true},
		{"conform", `{"verdict":"fails","counterexample":["?a","!x"]}`, `{"verdict":"fails","counterexample":["?b","!y"]}`, true},
		{"conform", `{"verdict":"fails","counterexample":["?a","!x"]}`, `{"verdict":"fails","counterexample":["!y"]}`, false},
		{"intersect", `{"witness":["?a"]}`, `{"witness":["?a","?a"]}`, false},
		{"distinguish", `{"steps":[{"input":"a"}]}`, `{"steps":[{"input":"a"},{"input":"b"}]}`, false},
		{"cover", `{"transitions":[{"status":"never"}]}`, `{"transitions":[{"status":"beyond-bound"}]}`, true},
		{"cover", `{"transitions":[{"status":"covered","k":2}]}`, `{"transitions":[{"status":"covered","k":3}]}`, false},
		{"trace", `{"verdict":"forbidden","at":2}`, `{"verdict":"forbidden","at":3}`, false},
		{"capacity", `{"input_capacity":1,"output_capacity":2}`, `{"input_capacity":1,"output_capacity":"unbounded"}`, false},
		{"capacity", `{"front":[{"input_capacity":1,"output_capacity":2}]}`, `{"front":[{"input_capacity":2,"output_capacity":2}]}`, false},
		{"mutate", `{"mutant_count":"9","killed_count":3}`, `{"mutant_count":"9","killed_count":4}`, false},
	} {
		var one, other answer
		if json.Unmarshal([]byte(c.one), &one) != nil || json.Unmarshal([]byte(c.other), &other) != nil {
			t.Fatalf("cannot read %s or %s", c.one, c.other)
		}
		if a, b := one.facts(c.question), other.facts(c.question); maps.Equal(a, b) != c.same {
			t.Errorf("%s gives %v, and %s gives %v", c.one, a, c.other, b)
		}
	}
}
