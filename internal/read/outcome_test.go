package read

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/tender/casefile"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// Each example in testdata is "### name", then "= outcome", any lines of the case after "@ ", and the file as gridOf takes it.
// The outcome is each bid's price with what was asked or flagged, or "refused:" and part of the message.
func TestFilesComeToTheRightPrices(t *testing.T) {
	for _, kind := range []string{"wide", "long", "standing", "sale", "quotation", "letter"} {
		data, err := os.ReadFile(filepath.Join("testdata", kind+".txt"))
		if err != nil {
			t.Fatal(err)
		}
		for _, example := range strings.Split(string(data), "### ")[1:] {
			name, example, _ := strings.Cut(example, "\n= ")
			want, example, _ := strings.Cut(example, "\n")
			t.Run(kind+"/"+name, func(t *testing.T) {
				c, err := evaluateExample(example, kind == "quotation" || kind == "letter")
				if message, refused := strings.CutPrefix(want, "refused: "); refused && err != nil && strings.Contains(err.Error(), message) {
					return
				} else if err != nil {
					t.Fatalf("got refused: %v\nwant %s", err, want)
				}
				if got := describeOutcome(c); got != want {
					t.Errorf("got %s\nwant %s\nasked %v", got, want, quotes(c))
				}
			})
		}
	}
}

// gridOf makes a grid in which bars part the cells, `\n` is a line break within one, and a line "== Name" starts a sheet.
func gridOf(file string) grid.Grid {
	g := grid.Grid{{}}
	number := 0
	for line := range strings.Lines(strings.TrimSpace(file)) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "== "); ok {
			name, hidden := strings.CutSuffix(name, " (hidden)")
			g, number = append(g, &grid.Sheet{Name: name, Hidden: hidden}), 0
			continue
		}
		number++
		row := grid.Row{Number: number}
		for column, value := range strings.Split(strings.ReplaceAll(line, `\n`, "\n"), "|") {
			if value = strings.TrimSpace(value); value != "" {
				row.Cells = append(row.Cells, grid.Cell{Text: value, Column: uint16(column)})
			}
		}
		if len(row.Cells) > 0 {
			g[len(g)-1].Rows = append(g[len(g)-1].Rows, row)
		}
	}
	return g
}

func readExample(request protocol.Request, g grid.Grid) (offer.File, error) {
	return readGrid(request, g)
}

// evaluateExample evaluates an example. Its usual bidders count as entries of the case, so that their short names raise no question.
func evaluateExample(example string, quotation bool) (*award.Comparison, error) {
	yaml := "case_id: c\nevaluation_date: 2026-03-01\ntabulation: f\n"
	if quotation {
		yaml = strings.Replace(yaml, "tabulation: f", "suppliers: [{id: bid, source: f}]", 1)
	}
	for strings.HasPrefix(example, "@ ") {
		line, rest, _ := strings.Cut(example[2:], "\n")
		yaml, example = yaml+line+"\n", rest
	}
	c, err := casefile.Parse("case.yaml", []byte(yaml))
	if err != nil {
		return nil, err
	}
	request := protocol.Request{Name: "f", Tabulation: !quotation, Items: c.Items, Terms: c.Terms(), Currency: c.Currency, TaxBasis: c.TaxBasis, Suppliers: []string{"Ash", "Elm", "Oak", "Fir"}}
	found, err := readExample(request, gridOf(example))
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(found.Tabulations, func(t offer.Tabulation) bool { return t.CaseID == c.ID }); i >= 0 {
		found.Tabulations = found.Tabulations[i : i+1]
	}
	found.Source = "f"
	return compare.Bids(award.Facts{Case: c, Readings: []offer.File{found}})
}

func describeOutcome(c *award.Comparison) string {
	var facts []string
	for _, b := range c.Suppliers {
		price := ""
		if b.Price != nil {
			price = b.Price.Trim().String()
		}
		fact := fmt.Sprint(b.ID, " ", cmp.Or(price, "unpriced"))
		if b.Eligible != nil && !*b.Eligible {
			fact += " " + string(b.Failures[0].Code)
		}
		facts = append(facts, fact)
	}
	slices.Sort(facts)
	for _, doubt := range slices.Concat(c.Review, c.Flags) {
		if !slices.Contains([]string{"single_bid", "lowest_bid_excluded", "only_valid_bid", "unbalanced"}, string(doubt.Code)) {
			facts = append(facts, string(doubt.Code))
		}
	}
	return strings.Join(slices.Compact(facts), ", ")
}

func quotes(c *award.Comparison) (all []string) {
	for _, q := range c.Questions {
		for _, quote := range q.Quotes {
			all = append(all, quote.Text)
		}
	}
	return all
}
