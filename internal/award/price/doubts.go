package price

import (
	"fmt"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// termDoubt asks for the value of a term. word is one that stands for a value, or empty for a yes or no.
func (v *Version) termDoubt(code award.Code, name, label, word string) ask.Doubt {
	d := ask.Doubt{Code: code, About: name, Question: fmt.Sprintf("What is the %s?", label)}
	if t, stated := v.Terms[name]; stated {
		d.About, d.Quotes = name+" "+termValue(t), v.quoteTerm(name)
	}
	switch means := "That is the " + label; {
	case name == offer.TaxIncluded:
		d.Question, d.Options = "Does the price include tax?", []award.Option{ask.SetTo("yes", "It includes tax"), ask.SetTo("no", "It does not")}
	case word == "":
		d.Question, d.Options = fmt.Sprintf("Does the bid have %s?", label), []award.Option{ask.SetTo("yes", "It does"), ask.SetTo("no", "It does not")}
	case word == award.AnAmount && v.Currency != "":
		d.Options = []award.Option{ask.SetTo(word, means+", "+phrase.InCurrency(v.Currency))}
	default:
		d.Options = []award.Option{ask.SetTo(word, means+termUnits[name])}
	}
	d.Amend = func(o *offer.Offer, a *award.Reply) {
		t := offer.Term{Number: &a.Number, At: a.Place()}
		switch word {
		case "":
			t.Number, t.Bool = nil, new(a.Value == "yes")
		case award.AText:
			t.Number, t.Text = nil, a.Value
		}
		o.Terms[name] = t
	}
	return d
}

var termUnits = map[string]string{offer.DeliveryDays: ", in days", offer.ValidityDays: ", in days", offer.WarrantyMonths: ", in months"}

// termValue is a term as the file has it, with none of our wording.
func termValue(t offer.Term) string {
	switch {
	case t.Number != nil:
		return string(t.Currency) + t.Number.Trim().String()
	case t.Bool != nil:
		return fmt.Sprint(*t.Bool)
	}
	return t.Text
}

func (v *Version) quoteTerm(name string) []award.Quote {
	t := v.Terms[name]
	if t.Number == nil && t.Bool == nil {
		return v.bid.Quote(name+": "+t.Text, t.At)
	}
	return v.bid.Quote(name+": "+phrase.TermText(t), t.At)
}

// costDoubt asks about stated amounts that the price leaves out.
func (v *Version) costDoubt(names ...string) ask.Doubt {
	d := ask.Doubt{Code: award.UncountedCost, About: fmt.Sprintf("%q", names), Adds: true,
		Question: "Would it change what you pay?", Options: []award.Option{ask.AsRead("The price stands without it")}}
	for _, name := range names[:min(len(names), ask.MostQuotes)] {
		d.Quotes = append(d.Quotes, v.quoteTerm(name)...)
	}
	return d
}

// askPlainly gives a question to each of a cell's doubts that has none of its own.
func (e *pricer) askPlainly(c *Cell) {
	for i := range c.Doubts {
		if r := &c.Doubts[i]; len(r.Questions) == 0 {
			d := e.PriceDoubt(r.Code, "")
			q := e.Inquiry.Question(c.Subject, d, r.Text())
			e.Inquiry.Answer(q, d, c.ID)
			r.Pose(q)
		}
	}
}
