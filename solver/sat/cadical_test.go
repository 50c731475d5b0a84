//go:build cadical

package sat_test

import "github.com/keyhole/keyhole/solver/sat"

func init() { backends = append(backends, backendCase{"cadical", sat.CaDiCaL, 30}) }
