package purchase

import (
	"cmp"
	"net/url"
	"strings"
)

func currencyForm() Form {
	tax := Field{At: "tax_basis", Label: "Compare prices", Choices: []Choice{{"", "Without tax, unless every bid includes it"}, {"net", "Without tax"}, {"gross", "With tax"}}}
	return Form{
		Name: "currency", Title: "Currency and tax", Lead: "Every bid is converted to one currency, at the rates that you give.",
		Summary: func(p *Purchase) string {
			text := summary(p.Case.Get("currency"), counted(len(p.Case.Keys("exchange_rates")), "exchange rate", "exchange rates"))
			if p.Case.Has(tax.At) {
				text = summary(text, strings.ToLower(p.chosen(tax)))
			}
			return text
		},
		Parts: func(p *Purchase) []Part {
			proposed, _ := p.ProposedCurrency()
			rates := Part{Title: "Exchange rates", Hint: "What one unit of each costs in " + cmp.Or(p.Case.Get("currency"), proposed, "the purchase's currency") + "."}
			codes := p.Case.Keys("exchange_rates")
			for _, c := range p.Unrated() {
				codes = append(codes, string(c))
			}
			for _, code := range codes {
				rates.Fields = append(rates.Fields, Field{At: Path("exchange_rates", code), Label: "1 " + code + " costs", Kind: Number})
			}
			return []Part{
				{Fields: []Field{{At: "currency", Label: "Currency", Hint: "A code such as USD.", Proposed: proposed}, tax}},
				rates,
				{Title: "Another currency", Action: "Add the rate", Fields: []Field{{Name: "code", Label: "Its code"}, {Name: "rate", Label: "One unit costs", Kind: Number}}},
			}
		},
		Then: func(e *Edit, sent url.Values) error {
			code, rate := strings.ToUpper(strings.TrimSpace(sent.Get("code"))), strings.TrimSpace(sent.Get("rate"))
			if (code == "") != (rate == "") {
				return refusal("give both the other currency's code and its rate, or neither")
			}
			if code != "" {
				e.Case.Set(Path("exchange_rates", code), rate)
			}
			return nil
		},
	}
}
