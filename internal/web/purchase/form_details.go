package purchase

func detailsForm() Form {
	return Form{
		Name: "details", Title: "Name and dates",
		Summary: func(p *Purchase) string {
			return summary(p.Reference(), p.said("due %s", "deadline"), p.said("estimate %s", "estimate"))
		},
		Parts: func(*Purchase) []Part {
			return []Part{{Fields: []Field{
				{At: "description", Label: "What is being bought"},
				{At: "case_id", Label: "Reference", Hint: "A run replaces every earlier run with the same reference, so give each purchase its own."},
				{At: "deadline", Label: "Bids were due by", Hint: "Such as 2026-02-15, or 2026-02-15 14:00. A bid that is dated later fails."},
				{At: "evaluation_date", Label: "Evaluate as of", Hint: "Bids must still be valid on this day. Blank is the day of the run."},
				{At: "estimate", Label: "Your estimate", Kind: Number, Hint: "Savings are measured against it. It excludes no bid."},
			}}}
		},
	}
}
