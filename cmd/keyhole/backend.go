package main

import (
	"fmt"

	"github.com/keyhole/keyhole/solver/sat"
)

func chooseBackend(name string) (sat.Backend, error) {
	if name != "gini" {
		return nil, fmt.Errorf("--solver %s is not in this build", name)
	}
	return sat.Gini, nil
}
