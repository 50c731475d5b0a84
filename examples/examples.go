// Package examples holds the models that the manual uses, so that an installed
// keyhole has them at hand.
package examples

import "embed"

// Files are the examples, by their paths below this folder.
//
//go:embed *.dot *.log */*
var Files embed.FS
