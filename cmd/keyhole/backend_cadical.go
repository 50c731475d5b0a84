//go:build cadical

package main

import "github.com/keyhole/keyhole/solver/sat"

func init() { cadical = sat.CaDiCaL }
