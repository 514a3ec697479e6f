package order

import (
	"bytes"
	"encoding/csv"
	"strconv"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// header is fixed, since a program may load the columns by position.
var header = []string{
	"case_id", "run_id", "supplier_id", "supplier", "line", "kind", "lot", "item", "description", "part_number", "supplier_description",
	"quantity", "unit", "unit_price", "amount", "currency", "quoted_unit_price", "quoted_amount", "quoted_currency",
}

// CSV returns a row for each line of each order. The amounts add up to the award.
func CSV(s *run.Settled) ([]byte, error) {
	orders, err := Of(s)
	if err != nil {
		return nil, err
	}
	rows := [][]string{header}
	for _, o := range orders {
		for i, l := range o.Lines {
			quoted := make([]string, 3)
			if l.Quoted != (Price{}) {
				quoted = l.Quoted.cells()
			}
			row := []string{
				text(s.Comparison.CaseID), text(s.Summary.RunID), text(o.Bid.ID), text(o.Bid.Name), strconv.Itoa(i + 1), text(l.Kind),
				text(l.Lot), text(l.Item), text(l.Description), text(l.Part), text(l.OwnDescription), l.Quantity.Trim().String(), text(l.Unit),
			}
			rows = append(rows, append(append(row, l.Price.cells()...), quoted...))
		}
	}
	var out bytes.Buffer
	err = csv.NewWriter(&out).WriteAll(rows)
	return out.Bytes(), err
}

func (p Price) cells() []string {
	return []string{p.Each.String(), p.Amount.String(), text(p.Currency)}
}

func text[T ~string](s T) string { return prose.Cell(prose.Clean(string(s))) }
