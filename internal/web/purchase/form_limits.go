package purchase

import (
	"fmt"

	"github.com/bidproof/bidproof/internal/tender/offer"
)

// orderTerms are those that limitsForm shows, and termsForm leaves to it.
func orderTerms() []string {
	return []string{offer.MinimumOrder, offer.MaximumOrder, offer.Capacity, offer.AllOrNone, offer.Rebates}
}

func limitsForm() Form {
	return Form{
		Name: "limits", Title: "Limits and scenarios",
		Lead: "The award keeps your limits and each supplier's terms. Limits and scenarios need an award by lot or by item, which you choose under Lots and alternates.",
		Summary: func(p *Purchase) string {
			bound := 0
			for _, b := range p.Bidders() {
				if p.hasOrderTerms(b) {
					bound++
				}
			}
			return summary(counted(len(p.Case.Keys("method/limits")), "limit", "limits"), counted(bound, "supplier's terms", "suppliers' terms"),
				counted(p.Case.Len("scenarios"), "scenario", "scenarios"))
		},
		Parts: func(p *Purchase) []Part {
			limits := Part{Title: "Your limits", Hint: "Leave blank those that you do not need."}
			var scenarios []Part
			// What is set stays in sight under a whole award, so that it can be removed.
			if award := p.Case.Get("method/award"); award != "" && award != "whole" || p.Case.Has("method/limits") || p.Case.Has("scenarios") {
				limits.Fields = limitFields("method/limits")
				list := p.List("Scenarios", "scenarios", append(append([]Field{{At: "id", Label: "Scenario"}}, limitFields("limits")...),
					Field{At: "without", Label: "Without these suppliers", Kind: Words})...)
				list.Hint = "Each is shown beside the award, as are one with no limits and one with a single supplier. A limit left blank is the one above."
				scenarios = []Part{list}
			}
			if p.TwoEnvelopes() {
				return append([]Part{limits}, scenarios...)
			}
			return append([]Part{limits, p.orderTermsPart(), p.rebatesPart()}, scenarios...)
		},
	}
}

func limitFields(at string) []Field {
	return []Field{
		{At: at + "/max_suppliers", Label: "Most suppliers", Kind: Number}, {At: at + "/min_suppliers", Label: "Fewest suppliers", Kind: Number},
		{At: at + "/max_lots", Label: "Most lots or items each", Kind: Number}, {At: at + "/max_share_percent", Label: "Largest share, in percent", Kind: Number},
	}
}

func (p *Purchase) hasOrderTerms(b Bidder) bool {
	for _, name := range append(orderTerms(), offer.Freight) {
		if p.Case.Has(Under(b.At, "terms", name)) {
			return true
		}
	}
	return false
}

func (p *Purchase) orderTermsPart() Part {
	part := p.PerBidder("Suppliers' terms",
		Field{At: Path("terms", offer.Freight), Label: "Freight, paid once", Kind: Number},
		Field{At: Path("terms", offer.MinimumOrder), Label: "Minimum order"}, Field{At: Path("terms", offer.MaximumOrder), Label: "Maximum order"},
		Field{At: Path("terms", offer.Capacity), Label: "Most units", Kind: Number},
		Field{At: Path("terms", offer.AllOrNone), Label: "Takes", Choices: []Choice{{"", "Any part"}, {"true", "All or none"}}})
	for _, row := range part.Rows {
		for i, f := range row.Fields {
			row.Fields[i].At = p.termAt(row.At, f.At)
		}
	}
	part.Hint = "For what a supplier's file does not state. Amounts are in the supplier's own currency."
	return part
}

// rebatesPart has one step more than any supplier has.
func (p *Purchase) rebatesPart() Part {
	steps := 1
	for _, b := range p.Bidders() {
		steps = max(steps, p.Case.Len(Under(b.At, "terms", offer.Rebates)))
	}
	var columns []Field
	for step := range min(steps+1, offer.MaxRebates) {
		at := Path("terms", offer.Rebates, step)
		columns = append(columns, Field{At: at + "/from", Label: fmt.Sprintf("Step %d, from", step+1), Kind: Number},
			Field{At: at + "/percent", Label: fmt.Sprintf("Step %d, percent", step+1), Kind: Number})
	}
	part := p.PerBidder("Rebates", columns...)
	part.Hint, part.Action = "The highest step that an order reaches comes off the whole of it.", "Add a step"
	return part
}
