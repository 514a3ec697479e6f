package purchase

import (
	"slices"
)

// maxChoices is the most bids that each row offers as a list. With more, a name is typed.
const maxChoices = 100

func adjustmentsForm() Form {
	return Form{
		Name: "adjustments", Title: "Exclusions and preferences",
		Lead:  "A preference or a penalty changes the price by which a bid is ranked, and not the price that is paid.",
		Shown: func(p *Purchase) bool { return len(p.Bidders()) > 0 },
		Summary: func(p *Purchase) string {
			return summary(counted(p.having("excluded"), "bid set aside", "bids set aside"), counted(p.having("preference_percent"), "preference", "preferences"),
				counted(p.having("penalty_percent"), "penalty", "penalties"), counted(p.having("supersedes"), "revised bid", "revised bids"),
				counted(p.having("withdrawn"), "withdrawal", "withdrawals"))
		},
		Parts: func(p *Purchase) []Part {
			part := p.PerBidder("",
				Field{At: "excluded", Label: "Set aside, because"},
				Field{At: "preference_percent", Label: "Preference, in percent", Kind: Number}, Field{At: "penalty_percent", Label: "Penalty, in percent", Kind: Number},
				Field{At: "supersedes", Label: "It revises"}, Field{At: "withdrawn", Label: "Withdrawn, how and when"})
			var others []Choice
			for _, b := range p.Bidders() {
				others = append(others, Choice{b.ID, summary(slices.Compact([]string{b.Name, p.fileAt(b.At + "/source")})...)})
			}
			for i, row := range part.Rows {
				part.Rows[i].Label = others[i].Label
				if len(others) <= maxChoices {
					row.Fields[3].Choices = slices.Concat([]Choice{{"", "No other bid"}}, others[:i], others[i+1:])
				}
			}
			return []Part{part}
		},
	}
}
