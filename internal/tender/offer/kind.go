package offer

import (
	"slices"

	"github.com/bidproof/bidproof/internal/tender/reading"
)

// IsTable reports whether a file that was read as a tabulation is surely one. That goes by how it is set out,
// so that one with a single bid, with no prices yet or with a fault is not then taken for a supplier's own.
func (f *File) IsTable() bool {
	if len(f.Tabulations) > 1 || f.Reading == nil {
		return f.hasSeveralBids()
	}
	return slices.ContainsFunc(f.Reading.Tables, func(t reading.Table) bool {
		has := func(role reading.Role) bool {
			return slices.ContainsFunc(t.Columns, func(c reading.Column) bool { return c.Role == role })
		}
		return isSideBySide(t) || has(reading.Supplier) && (f.hasSeveralBids() || f.Failure != "" && has(reading.Price))
	})
}

// IsLikelierTable reports whether a file that is not surely a tabulation is better read as one than as single, its reading as an offer.
// A quotation's columns can look like bidders, but more of its sums then hold as an offer.
func (f *File) IsLikelierTable(single *File) bool {
	return f.hasSeveralBids() && (f.provenSums() == 0 || f.provenSums() >= single.provenSums())
}

func (f *File) hasSeveralBids() bool {
	return len(f.Tabulations) > 1 || len(f.Tabulations) == 1 && len(f.Tabulations[0].Offers) > 1
}

// isSideBySide reports whether two names each have a column of prices under one heading.
func isSideBySide(t reading.Table) bool {
	first := map[string]string{}
	for _, c := range t.Columns {
		heading := c.Anonymous().Heading
		switch {
		case c.Bidder == "" || heading == "" || !c.Role.IsMoney():
		case first[heading] == "":
			first[heading] = c.Bidder
		case first[heading] != c.Bidder:
			return true
		}
	}
	return false
}

func (f *File) provenSums() int {
	if f.Proof == nil || !f.Proof.Proven {
		return 0
	}
	return f.Proof.Products + f.Proof.Totals
}
