package purchase

func methodForm() Form {
	rule := Field{At: "method/type", Label: "The winner is", Default: "lowest_price", Choices: []Choice{
		{"lowest_price", "The lowest price"}, {"weighted", "The most points for price and criteria"}, {"price_per_point", "The lowest price for each point"},
	}}
	return Form{
		Name: "method", Title: "Method and criteria", Lead: "How the winner is chosen among the bids that meet the requirements.",
		Summary: func(p *Purchase) string {
			return summary(p.chosen(rule), counted(p.Case.Len("method/criteria"), "criterion", "criteria"), p.saidPeriod("costs over %s", "method/life_cycle/years", "years"))
		},
		Parts: func(p *Purchase) []Part {
			criteria := p.List("Criteria", "method/criteria",
				Field{At: "id", Label: "Criterion"}, Field{At: "weight", Label: "Weight", Kind: Number},
				Field{At: "max", Label: "Marked out of", Kind: Number}, Field{At: "min_score", Label: "Pass mark", Kind: Number},
				Field{At: "term", Label: "Or measured by"}, Field{At: "best", Label: "Best value", Kind: Number}, Field{At: "worst", Label: "Worst value", Kind: Number})
			criteria.Hint = "Either people mark a criterion, or it is measured by something that the bids state, such as delivery days."
			return []Part{
				{Fields: []Field{rule}},
				{Title: "Points", Hint: "Leave these and the criteria blank where the lowest price wins.", Fields: []Field{
					{At: "method/price/weight", Label: "Weight of the price", Kind: Number},
					{At: "method/price/formula", Label: "A dearer bid's points fall", Choices: []Choice{{"", "As the lowest price divided by its own"}, {"linear", "In a line, to none at twice the lowest"}}},
					{At: "method/min_points", Label: "Fewest points on the criteria", Kind: Number},
				}},
				criteria,
				{Title: "Running costs", Hint: "Adds each bid's annual cost, at its present value.", Fields: []Field{
					{At: "method/life_cycle/years", Label: "Years", Kind: Number}, {At: "method/life_cycle/discount_rate", Label: "Discount rate, in percent", Kind: Number},
				}},
				{Title: "Close calls", Fields: []Field{
					{At: "method/ties", Label: "A tie goes to", Default: "review", Choices: []Choice{{"review", "A person"}, {"earliest", "The earliest bid"}, {"listed_first", "The bid that is listed first"}}},
					{At: "method/arithmetic", Label: "Where a bid's sums are wrong", Default: "unit_price", Choices: []Choice{
						{"unit_price", "Its unit prices count"}, {"extended", "Its stated amounts count"}, {"reject", "It is rejected"},
					}},
					{At: "method/unread", Label: "Wording that no figure explains", Default: "ask", Choices: []Choice{{"ask", "Ask me about it"}, {"list", "Only list it in the report"}}},
				}},
			}
		},
	}
}
