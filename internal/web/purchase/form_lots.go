package purchase

func lotsForm() Form {
	split := Field{At: "method/award", Label: "Award", Default: "whole", Choices: []Choice{
		{"whole", "Everything to one supplier"}, {"per_lot", "Each lot to its best bid"}, {"per_item", "Each item to its best bid"},
	}}
	return Form{
		Name: "lots", Title: "Lots and alternates", Lead: "Put an item in a lot or an alternate under Items. With no items, the bids' own lots count.",
		Summary: func(p *Purchase) string {
			return summary(p.chosen(split), counted(p.Case.Len("lots"), "lot", "lots"), counted(p.Case.Len("method/alternates")+p.Case.Len("method/alternates_in_order"), "alternate", "alternates"))
		},
		Parts: func(p *Purchase) []Part {
			budgets := p.List("Lots with a budget of their own", "lots", Field{At: "id", Label: "Lot"}, Field{At: "budget", Label: "Budget", Kind: Number})
			for i, row := range budgets.Rows {
				row.Fields[1].At = p.budgetAt(Path("lots", i))
			}
			return []Part{{Fields: []Field{
				split,
				{At: "method/alternates", Label: "Alternates to buy", Kind: Words, Hint: "Their names, parted by commas. The others are left out."},
				{At: "method/alternates_in_order", Label: "Alternates to buy while the budget lasts", Kind: Words, Hint: "Their names in order of priority, parted by commas."},
			}}, budgets}
		},
	}
}
