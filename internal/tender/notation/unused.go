package notation

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// labelWords end the names of values that only say who bids, how to reach and pay it, or which document or goods are meant.
const labelWords = "|id|no|number|code|ref|reference|schema|sha256|version|revision|name|contact|person|email|mail|phone|telephone|tel|fax|mobile|" +
	"address|street|city|postcode|zip|country|website|url|company|supplier|vendor|bidder|iban|bic|" +
	"sku|model|brand|manufacturer|part|line|position|pos|row|ean|gtin|upc|mpn|barcode|unspsc|cpv|"

// ownerWords may stand before one of labelWords.
const ownerWords = "|quote|quotation|offer|bid|proposal|case|tender|rfq|document|item|product|article|catalog|catalogue|" +
	"account|bank|vat|tax|registration|legal|trading|first|last|postal|sales|"

// Harmless reports whether a value that nothing uses is known to set no condition: a label, a time to pay, or a cost of nothing.
func Harmless(name string, t offer.Term) bool {
	words := nameWords(strings.Fields(Words(splitCamel(name))))
	switch last := len(words) - 1; {
	case last < 0:
		return false
	case oneOf(words[last], labelWords):
		return t.Bool == nil && !slices.ContainsFunc(words, func(w string) bool { return !oneOf(w, labelWords) && !oneOf(w, ownerWords) })
	case words[0] == "payment":
		return netDays().MatchString(t.Text) || t.Number != nil && words[last] == "days"
	}
	return IsCost(name) && !words.mention(otherSumWords+"maximum|min|max|") && (t.Number != nil && t.Number.Sign() == 0 || t.Text != "" && isNothing(t.Text))
}

// IsIncoterm reports whether a passage says no more than who bears the carriage, which ties no lot to another.
func IsIncoterm(text string) bool {
	const words = "|incoterm|incoterms|delivery|terms|2010|2020|exw|fca|fas|fob|cfr|cif|cpt|cip|dap|dpu|ddp|destination|origin|"
	return !slices.ContainsFunc(strings.Fields(Words(text)), func(w string) bool { return !oneOf(w, words) })
}

var (
	netDays = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(net ?\d+( days)?|\d+ days( net)?)$`) })
	figures = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\p{Sc} ?|\b[A-Z]{3} ?)?(\d(?:[\d.,]*\d)?) ?(%|(?i:per ?cent|pct)|\p{Sc}|[A-Z]{3}\b)?`)
	})
)

// PassageOf makes a passage of a named value that nothing uses, with the most that its figures could take off a bid.
// Beside a percentage, a bare number is taken for where that starts.
func PassageOf(name, value string, at offer.Place) offer.Passage {
	p := offer.Passage{Text: Clean(name + ": " + value), At: at}
	var bare *money.Decimal
	for _, m := range figures().FindAllStringSubmatch(value, -1) {
		most := &p.Amount
		if m[3] == "%" || strings.HasPrefix(Words(m[3]), "per") || Words(m[3]) == "pct" {
			most = &p.Percent
		} else if m[1]+m[3] == "" {
			most = &bare
		}
		for _, style := range []Style{{Mark: Point}, {Mark: Comma}} {
			if n, err := style.Number(m[2]); err == nil && money.Plausible(&n) && (*most == nil || n.Cmp(**most) > 0) {
				*most = &n
			}
		}
	}
	if p.Percent == nil && bare != nil && (p.Amount == nil || bare.Cmp(*p.Amount) > 0) {
		p.Amount = bare
	}
	return p
}
