// Package proposal decodes an offer from JSON or YAML: a supplier's own file, or what a buyer
// entered in the case. A key that could hold a cost is counted, kept as a term or refused.
package proposal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// A Decoder turns the nodes of one file into offers.
type Decoder struct {
	*syntax.Problems
	// Style is the file's. Its currencies are the case's, and each offer's own go before them.
	Style notation.Style
	// Named lists the terms that the case names, which are never taken for slips.
	Named []string
	// Strict refuses every unknown key in a line, even one that cannot be a cost.
	Strict bool
}

// wording lists the keys whose values are names or prose, and so say nothing of how figures are written.
var wording = []string{
	"id", "item", "case_id", "schema", "name", "description", "lot", "alternate", "alternates", "schedule", "source", "sha256", "supersedes",
	"contact", "summary", "notes", "note", "comment", "comments", "sku", "model", "version", "revision", "reference", "part_number", "line",
	"exchange_rates", "without",
}

func isWording(key string) bool { return slices.Contains(wording, key) }

// StyleOf infers from its typed values how a file writes numbers and dates.
func StyleOf(root *syntax.Node, hints ...money.Currency) notation.Style {
	var survey notation.Survey
	var walk func(*syntax.Node)
	walk = func(n *syntax.Node) {
		if isWording(strings.ToLower(n.Key)) {
			return
		}
		if n.Kind == syntax.String || n.Kind == syntax.Numeral {
			survey.See(n.Text)
		}
		for _, child := range n.Children {
			walk(child)
		}
	}
	walk(root)
	style := survey.Style()
	style.Sign, style.Currencies = "", slices.DeleteFunc(slices.Clone(hints), func(c money.Currency) bool { return c == "" })
	return style
}

// fold spells a key as the format does, whatever its case and separators.
func fold(key string) string {
	name, known := notation.TermName(key)
	if known {
		return strings.ReplaceAll(notation.Words(key), " ", "_")
	}
	return name
}

// File decodes a supplier's file.
func (d *Decoder) File(root *syntax.Node) *offer.Offer {
	o := &offer.Offer{At: root.At()}
	if root.Kind != syntax.Map {
		d.Addf(root, "this is not a proposal; write one with the keys id, terms and lines")
		return o
	}
	var stated []*syntax.Node
	parts := map[string]*syntax.Node{}
	for _, n := range root.Entries() {
		key := fold(n.Key)
		canonical, known := notation.TermName(n.Key)
		nearest, distance := syntax.Nearest(key, []string{"terms", "lines", "submitted", "valid_until"})
		switch {
		case n.Kind == syntax.Null:
		case key == "id" || key == "name" || key == "terms" || key == "lines":
			if first := parts[key]; first != nil {
				d.Addf(n, "%s also stands at %s; keep one", key, first.At())
			}
			parts[key] = n
		case isWording(key), !n.IsScalar() && known && !holdsFigure(n):
			d.leave(o, n.Key, n)
		case known || slices.Contains(d.Named, canonical) || d.orderTerm(canonical) != "":
			stated = append(stated, n)
		case distance <= 1+len(nearest)/8 && (len(nearest) > 5 || holdsFigure(n)):
			d.Addf(n, "unknown key %s; did you mean %s?", notation.Quote(n.Key), nearest)
		case n.IsScalar() && (holdsCost(n) || d.slipOf(key) != ""):
			stated = append(stated, n)
		case holdsCost(n):
			d.Addf(n, "%s holds amounts that would not be counted; move them under terms or lines, or under notes if they are no part of the bid", notation.Quote(n.Key))
		default:
			d.leave(o, n.Key, n)
		}
	}
	if d.Scalar(parts["id"]) {
		o.ID = parts["id"].String()
	}
	if d.Scalar(parts["name"]) {
		o.Name = parts["name"].String()
	}
	d.Fill(o, stated, parts["terms"], parts["lines"])
	if len(o.Terms)+len(o.Lines) == 0 && d.Len() == 0 {
		d.Addf(root, "the proposal states no terms and no lines; give its price under terms, as in {price: 1250.50}")
	}
	return o
}

// leave keeps each value under a key that plays no part, unless it is known to be harmless. name is the path to it.
func (d *Decoder) leave(o *offer.Offer, name string, n *syntax.Node) {
	const most, longest = 200, 600
	text := notation.Clean(n.Text)
	switch {
	case len(o.Unused) > most:
	case !n.IsScalar():
		for _, child := range n.Children {
			d.leave(o, strings.TrimSpace(fmt.Sprintf("%.100s %s", name, child.Key)), child)
		}
	case text == "" || notation.Harmless(name, offer.Term{Text: text}):
	case len(o.Unused) == most:
		o.Unused = append(o.Unused, offer.Passage{Text: "(and further keys: read the file itself)", At: n.At()})
	default:
		p := notation.PassageOf(name, text, n.At())
		p.Text = fmt.Sprintf("%.*s", longest, p.Text)
		if !slices.ContainsFunc(o.Unused, func(other offer.Passage) bool { return other.Text == p.Text }) {
			o.Unused = append(o.Unused, p)
		}
	}
}

func holdsFigure(n *syntax.Node) bool {
	return notation.IsNumber(n.Text) || slices.ContainsFunc(n.Children, holdsFigure)
}

// holdsCost reports whether a figure stands anywhere under a key that sounds like a cost, or has a currency.
func holdsCost(n *syntax.Node) bool {
	if a, err := (notation.Style{Mark: notation.Point}).Amount(n.Text); err == nil && a.Money && n.Key != "" && !aboutSupplier(n.Key) {
		return true
	}
	return (notation.IsCost(n.Key) || fold(n.Key) == "amount") && holdsFigure(n) || slices.ContainsFunc(n.Children, holdsCost)
}

// firmWords are in the names of sums that describe the firm, or repeat the bid, and so are no further cost.
var firmWords = []string{"turnover", "revenue", "capital", "value", "cover", "coverage", "liability", "bond", "total", "subtotal"}

func aboutSupplier(key string) bool {
	return slices.ContainsFunc(strings.Fields(notation.Words(key)), func(word string) bool { return slices.Contains(firmWords, word) })
}

// Fill adds to o the terms that stand directly in its entry, those under terms, and its lines.
func (d Decoder) Fill(o *offer.Offer, stated []*syntax.Node, terms, lines *syntax.Node) {
	if d.Is(terms, syntax.Map) {
		stated = slices.Concat(stated, terms.Entries())
	}
	d.Style = d.styleFor(stated, lines)
	o.CurrencySign = d.Style.Sign
	for _, n := range stated {
		d.term(o, n.Key, n)
	}
	if d.Is(lines, syntax.List) {
		for _, n := range lines.Items() {
			if d.Is(n, syntax.Map) {
				o.Lines = append(o.Lines, d.line(o, n))
			}
		}
	}
	settleCurrency(o)
	for _, n := range stated {
		if isPrice(n.Key) && strings.Contains(fold(n.Key), "total") && len(o.Lines) == 0 && adjusted(o) {
			d.Check(n, fmt.Errorf("it is unclear whether this includes the freight and discount; give the sum before them as %s", offer.Price))
		}
	}
}

func isPrice(key string) bool {
	name, _ := notation.TermName(key)
	return name == offer.Price
}

func adjusted(o *offer.Offer) bool {
	nonZero := func(name string) bool { n := o.Terms[name].Number; return n != nil && n.Sign() != 0 }
	return nonZero(offer.Freight) || nonZero(offer.DiscountPercent)
}

// styleFor puts the currencies that one offer names before the case's.
func (d *Decoder) styleFor(stated []*syntax.Node, lines *syntax.Node) notation.Style {
	var survey notation.Survey
	for _, n := range stated {
		if name, _ := notation.TermName(n.Key); name == notation.CurrencyName {
			c, _ := notation.Style{}.Currency(n.Text) // term reports the error
			survey.SeeCurrency(c)
		} else if name == offer.Price {
			_, term, _ := notation.Style{Mark: notation.Point}.Term(n.Key, "0", "")
			survey.SeeCurrency(term.Currency)
		}
	}
	for _, n := range slices.Concat(stated, lines.Items()) {
		for _, value := range append([]*syntax.Node{n}, n.Entries()...) {
			switch {
			case value.Kind != syntax.String || isWording(value.Key):
			case strings.EqualFold(value.Key, notation.CurrencyName):
				survey.See(value.Text + " 0")
			case notation.IsNumber(value.Text) && (notation.IsCost(value.Key) || strings.EqualFold(value.Key, "amount")):
				survey.See(value.Text)
			}
		}
	}
	style := survey.Style(d.Style.Currencies...)
	style.Mark, style.Order = d.Style.Mark, d.Style.Order
	return style
}

// settleCurrency gives an offer the currency of its price, or the one that its lines name,
// so that a bare freight beside a price in euros is in euros too.
func settleCurrency(o *offer.Offer) {
	if o.Currency == "" {
		o.Currency = o.Terms[offer.Price].Currency
	}
	var named []money.Currency
	for _, line := range o.Lines {
		if line.Currency != "" && !slices.Contains(named, line.Currency) {
			named = append(named, line.Currency)
		}
	}
	if o.Currency == "" && len(named) == 1 {
		o.Currency = named[0]
	}
	for i := range o.Lines {
		if o.Lines[i].Currency == o.Currency {
			o.Lines[i].Currency = ""
		}
	}
}
