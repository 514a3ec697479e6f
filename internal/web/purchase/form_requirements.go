package purchase

func requirementsForm() Form {
	return Form{
		Name: "requirements", Title: "Requirements", Lead: "A bid that breaks one of these cannot win. One exactly on a bound can.",
		Summary: func(p *Purchase) string {
			return summary(p.said("budget %s", p.budgetAt("requirements")), p.saidPeriod("delivery in %s", "requirements/max_delivery_days", "days"),
				p.saidPeriod("warranty of %s", "requirements/min_warranty_months", "months"), p.saidPeriod("valid for %s", "requirements/min_validity_days", "days"),
				counted(p.Case.Len("requirements/terms"), "other", "others"))
		},
		Parts: func(p *Purchase) []Part {
			others := p.List("Other requirements", "requirements/terms",
				Field{At: "term", Label: "What the bids call it"},
				Field{At: "min", Label: "At least", Kind: Number}, Field{At: "max", Label: "At most", Kind: Number}, Field{At: "equals", Label: "Exactly"})
			others.Hint = "Such as RAM GB, at least 32; or ISO 9001, exactly yes."
			currency, ground := p.ProposedCurrency()
			return []Part{{Fields: []Field{
				{At: p.budgetAt("requirements"), Label: "Budget", Kind: Number},
				{At: "currency", Label: "Currency", Hint: ground, Proposed: currency}, // which also settles what 125,000 means
				{At: "requirements/max_delivery_days", Label: "Delivery within, in days", Kind: Number},
				{At: "requirements/min_warranty_months", Label: "Warranty of at least, in months", Kind: Number},
				{At: "requirements/min_validity_days", Label: "Bid still valid for, in days", Kind: Number},
			}}, others}
		},
	}
}

// budgetAt keeps to the spelling that the case has.
func (p *Purchase) budgetAt(owner string) string {
	if p.Case.Has(owner + "/budget_usd") {
		return owner + "/budget_usd"
	}
	return owner + "/budget"
}
