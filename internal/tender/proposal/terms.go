package proposal

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// StyleAt returns the style in which to read one scalar. A number of JSON or YAML has a decimal
// point, unless a person typed it in a file with decimal commas. A total typed as 120.000 stays
// open, since a sum of money has no thousandths.
func (d *Decoder) StyleAt(n *syntax.Node, total bool) notation.Style {
	style := d.Style
	thousandths := len(style.Currencies) > 0 && style.Currencies[0].Places() > 2
	last := strings.LastIndexAny(n.Text, "0123456789")
	switch {
	case n.Kind == syntax.Number:
		style.Mark = notation.Point
	case style.Mark == notation.Comma:
	case total && !thousandths && last > 3 && n.Text[last] == '0' && n.Text[last-3] == '.':
		style.Mark = 0 // YAML makes everyone write 12.5, so that proves nothing of 120.000
	case n.Kind == syntax.Numeral:
		style.Mark = notation.Point
	}
	return style
}

// slipOf returns the term that a name is most likely a slip for. A custom term counts for
// nothing in the price, so "frieght" would be lost.
func (d *Decoder) slipOf(name string) string {
	nearest, distance := syntax.Nearest(name, []string{
		offer.Price, offer.Freight, "shipping", offer.AnnualCost, offer.DiscountPercent, "discount",
		offer.TaxRate, offer.TaxIncluded, notation.CurrencyName, notation.ValidUntilName, notation.SubmittedName,
		offer.MinimumOrder, offer.MaximumOrder, offer.Capacity, offer.AllOrNone,
	})
	if name == "" || name[0] != nearest[0] || distance > 1+len(nearest)/10 || slices.Contains(d.Named, name) {
		return ""
	}
	return nearest
}

func (d *Decoder) term(o *offer.Offer, name string, n *syntax.Node) {
	const longestName = 200 // of a nested term, whose name joins the keys that lead to it
	canonical, known := notation.TermName(name)
	amount, currency := moneyParts(n)
	order := d.orderTerm(canonical)
	switch {
	case n.Kind == syntax.Null:
	case canonical == "":
		d.Addf(n, "the term %s has no letter or digit in its name; rename it", notation.Quote(name))
	case order == offer.Rebates && stepsOf(n) != nil:
		d.rebates(o, n)
	case order != "" && order != offer.Rebates && n.IsScalar():
		d.bound(o, order, n)
		if t, stated := o.Terms[order]; stated && slices.Contains(d.Named, canonical) {
			o.Terms[canonical] = t // The case tests it under this spelling.
		}
	case order == "" && !known && d.slipOf(canonical) != "":
		d.Addf(n, "unknown term %s; did you mean %s?", notation.Quote(name), d.slipOf(canonical))
	case canonical == "lines" && n.Kind == syntax.List:
		d.Addf(n, "lines stands inside terms; move it out, beside terms")
	case n.IsScalar():
		d.Check(n, d.StyleAt(n, canonical == offer.Price).Set(o, name, n.Text, n.At()))
	case amount != nil:
		d.Check(n, d.StyleAt(amount, canonical == offer.Price).Set(o, name, amount.Text+" "+currency.String(), amount.At()))
	case canonical == offer.Freight && n.Kind == syntax.Map:
		d.freightByLot(o, n)
	case known:
		d.Scalar(n)
	case n.Kind == syntax.List && !holdsCost(n) && !slices.ContainsFunc(n.Children, func(c *syntax.Node) bool { return !c.IsScalar() }):
		var texts []string
		for _, item := range n.Children {
			texts = append(texts, item.String())
		}
		d.Check(n, notation.Put(o, canonical, offer.Term{Text: strings.Join(texts, ", "), At: n.At()}))
	case len(name) > longestName:
		d.Addf(n, "this term is nested too deeply; give each term as one key and one value")
	default:
		for i, child := range n.Children {
			key := child.Key
			if n.Kind == syntax.List {
				key = strconv.Itoa(i + 1)
			}
			d.term(o, name+"_"+key, child)
		}
	}
}

// moneyParts recognises {amount: 1200, currency: EUR}.
func moneyParts(n *syntax.Node) (amount, currency *syntax.Node) {
	amount, currency = n.Get("amount"), n.Get("currency")
	if amount.IsScalar() && (len(n.Children) == 1 || len(n.Children) == 2 && currency.IsScalar()) {
		return amount, currency
	}
	return nil, nil
}

func (d *Decoder) freightByLot(o *offer.Offer, byLot *syntax.Node) {
	if o.FreightByLot != nil {
		d.Check(byLot, errors.New("freight by lot is given twice; keep one"))
	}
	o.FreightByLot = map[string]offer.Figure{}
	for _, n := range byLot.Entries() {
		var currency money.Currency
		value := d.price(n, &currency)
		if value == nil {
			d.Check(n, errors.New("this lot's freight is not stated; give an amount, or 0"))
			continue
		}
		if currency != "" && (len(d.Style.Currencies) == 0 || currency != d.Style.Currencies[0]) {
			d.Check(n, fmt.Errorf("freight by lot must be in the bid's currency; state that among its terms (`currency: %s`), or convert it", currency))
		}
		o.FreightByLot[notation.Clean(n.Key)] = offer.Figure{Value: *value, At: n.At()}
	}
}
