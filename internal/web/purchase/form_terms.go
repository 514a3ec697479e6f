package purchase

import (
	"net/url"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

func termsForm() Form {
	return Form{
		Name: "terms", Title: "Terms that you enter",
		Lead:  "For what a file does not state, or a bid that came by telephone. Where a file says otherwise, the run asks you.",
		Shown: func(p *Purchase) bool { return !p.TwoEnvelopes() },
		Summary: func(p *Purchase) string {
			return counted(p.having("terms", "lines", "submitted", "valid_until", "price_usd", offer.DeliveryDays, offer.WarrantyMonths), "bid", "bids")
		},
		Parts: func(p *Purchase) []Part {
			part := p.PerBidder("", p.termColumns()...)
			for _, row := range part.Rows {
				for i, f := range row.Fields {
					row.Fields[i].At = p.termAt(row.At, f.At)
				}
			}
			return []Part{part, {Title: "A bid with no file", Action: "Add the bid", Fields: []Field{
				{Name: "supplier", Label: "Supplier"}, {Name: "price", Label: "Price", Kind: Number},
			}}}
		},
		Then: func(e *Edit, sent url.Values) error {
			name, price := strings.TrimSpace(sent.Get("supplier")), strings.TrimSpace(sent.Get("price"))
			if (name == "") != (price == "") {
				return refusal("give both the new bid's supplier and its price, or neither")
			}
			at := Path("suppliers", max(e.Case.Len("suppliers"), len(e.Bidders())))
			e.Case.Set(at+"/name", name)
			e.Case.Set(at+"/terms/price", price)
			return nil
		},
	}
}

// termColumns are the usual terms, those that the rules need, and any that were entered.
func (p *Purchase) termColumns() []Field {
	c := p.Parsed()
	names := append([]string{offer.Price, offer.Freight, offer.TaxRate, offer.DeliveryDays, offer.WarrantyMonths, notation.SubmittedName, notation.ValidUntilName}, c.Terms()...)
	if c.Method.LifeCycle != nil {
		names = append(names, offer.AnnualCost)
	}
	for i := range p.Case.Len("suppliers") {
		names = append(names, slices.DeleteFunc(p.Case.Keys(Path("suppliers", i, "terms")), func(key string) bool { return slices.Contains(orderTerms(), key) })...)
	}
	var columns []Field
	for _, name := range names {
		name, _ = notation.TermName(name)
		if at := Path("terms", name); name != "" && !slices.ContainsFunc(columns, func(f Field) bool { return f.At == at }) {
			words := []rune(strings.ReplaceAll(name, "_", " "))
			columns = append(columns, Field{At: at, Label: strings.ToUpper(string(words[0])) + string(words[1:]), Kind: Number})
		}
	}
	return columns
}

// termAt returns where an entry already has a term, in whatever spelling, or else the usual place.
func (p *Purchase) termAt(entry, usual string) string {
	for _, parent := range []string{entry + "/terms", entry} {
		for _, key := range p.Case.Keys(parent) {
			if name, known := notation.TermName(key); Under(entry, "terms", name) == usual && (known || parent != entry) {
				return Under(parent, key)
			}
		}
	}
	if key := strings.TrimPrefix(usual, entry+"/terms/"); key == notation.SubmittedName || key == notation.ValidUntilName {
		return entry + "/" + key
	}
	return usual
}
