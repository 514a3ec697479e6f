// Package award holds the formats of an evaluation: the Facts that go in, and the Comparison that comes out.
//
// Package compare leads from one to the other in four steps. Each is a function of the last one's result, which it does not change:
//
//   - match makes the field: who bid, for which items, in which money, and in which parts the award is made.
//   - price makes the matrix: each bid's price, points and eligibility in each part.
//   - decide makes the decision: a winner for each part, or the questions that stand in the way.
//   - advise adds flags, screens and sensitivity.
//
// A doubt never stops the work and is never guessed away. It widens a figure to a span, or leaves
// a bid's eligibility undecided, and a winner is named only if it wins at every value of every span.
//
// Verifying a stored run evaluates its facts again. Wording, flags and working may change freely,
// but a status, winner, eligibility, price, score or rank only where it was wrong.
package award
