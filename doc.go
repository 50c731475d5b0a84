// Package keyhole is the root of a library for testing systems that can be reached
// only indirectly: through FIFO queues, a timed context, an environment or a peer.
// It has no code of its own. Data travels one way through the packages below it:
//
//   - models says what a machine is and how it takes one step, and models/format reads files;
//   - encode turns bounded questions into clauses;
//   - solver has one package for each question, such as solver/cover;
//   - harness runs suites against real programs;
//   - bench has seeded families of models, and runs experiments.
//
// The command is cmd/keyhole.
package keyhole
