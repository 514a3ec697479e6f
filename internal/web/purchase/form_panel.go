package purchase

import "slices"

func panelForm() Form {
	envelopes := Field{At: "method/envelopes", Label: "The prices are", Default: "1", Choices: []Choice{
		{"1", "Read with the rest of each bid"}, {"2", "Sealed until the marks are final"},
	}, Hint: "Seal them before you add the price files. A bid that fails then never has its price read."}
	return Form{
		Name: "panel", Title: "Panel and sealed prices", Lead: "Who marks the bids, and whether they may see the prices.",
		Summary: func(p *Purchase) string {
			text := summary(counted(p.Case.Len("panel"), "evaluator", "evaluators"), counted(p.Case.Len("score_sheets"), "score sheet", "score sheets"))
			if p.TwoEnvelopes() {
				text = summary(text, "two envelopes")
			}
			return text
		},
		Parts: func(p *Purchase) []Part {
			sheets := p.List("Score sheets", "score_sheets", Field{Label: "A sheet that is filled in", Kind: Upload})
			sheets.Hint = "Each evaluator's, or the panel's own with the evaluators across the top. Or type the marks under Marks."
			technical := p.PerBidder("Technical proposals", Field{At: "technical", Label: "File", Kind: Upload})
			technical.Hint = "These are for the evaluators. They are kept in the run and not read, so they must show no price."
			return []Part{
				{Fields: []Field{{At: "panel", Label: "Evaluators", Kind: Words, Hint: "Their names, parted by commas."}, envelopes}},
				sheets, technical,
			}
		},
	}
}

func consensusForm() Form {
	return Form{
		Name: "consensus", Title: "Consensus", Lead: "A score that the panel agrees takes the place of the mean of its marks. The report shows both.",
		Shown: func(p *Purchase) bool {
			return len(p.criteria()) > 0 && len(p.Bidders()) > 0 || p.Case.Has("consensus")
		},
		Summary: func(p *Purchase) string { return counted(p.Case.Len("consensus"), "agreed score", "agreed scores") },
		Parts: func(p *Purchase) []Part {
			bids, criteria := []Choice{{"", "Choose…"}}, []Choice{{"", "Choose…"}}
			for _, b := range p.Bidders() {
				bids = append(bids, Choice{b.ID, b.Name})
			}
			return []Part{p.List("", "consensus",
				Field{At: "supplier", Label: "Bid", Choices: bids}, Field{At: "criterion", Label: "Criterion", Choices: slices.Concat(criteria, p.criteria())},
				Field{At: "score", Label: "Score", Kind: Number}, Field{At: "reason", Label: "Reason"})}
		},
	}
}
