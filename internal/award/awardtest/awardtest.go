// Package awardtest makes facts and comparisons for tests, from cases written as a buyer would.
package awardtest

import (
	"maps"
	"slices"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/award/mip/miptest"
	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/tender/casefile"
)

// Today is the evaluation date of a case that states none.
const Today = "2026-03-01"

// Facts parses the text of a case.yaml, which needs no case_id, and reads the files that it names.
func Facts(t testing.TB, caseYAML string, files map[string]string) award.Facts {
	t.Helper()
	c, err := casefile.Parse("case.yaml", []byte(caseYAML+"\ncase_id: test\n"))
	if err != nil {
		t.Fatal(err)
	}
	if c.EvaluationDate == "" {
		c.EvaluationDate = Today
	}
	facts := award.Facts{Case: c}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		request := protocol.Request{Name: name, Tabulation: c.Tabulation != nil, Items: c.Items, Currency: c.Currency, Terms: c.Terms(), TaxBasis: c.TaxBasis}
		reading := read.Read(request, []byte(files[name]))
		reading.Source = name
		facts.Readings = append(facts.Readings, reading)
	}
	return facts
}

// Evaluate returns the comparison of a case that must be valid.
func Evaluate(t testing.TB, caseYAML string, files map[string]string) *award.Comparison {
	t.Helper()
	c, err := compare.Solve(new(Facts(t, caseYAML, files)), miptest.Solver(t))
	if err != nil {
		t.Fatal(err)
	}
	return c
}
