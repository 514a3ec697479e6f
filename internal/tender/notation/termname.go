package notation

import (
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// Names that TermName gives to what an Offer keeps in fields of its own. Set stores them there.
const (
	CurrencyName   = "currency"
	SubmittedName  = "submitted"
	ValidUntilName = "valid_until"
)

// synonyms lists each canonical name's other spellings, without any unit of time or currency.
var synonyms = [...]struct{ name, spellings string }{
	{offer.Price, "|price|total price|bid price|quoted price|offer price|bid amount|total bid|lump sum|preis|gesamtpreis|prix|precio|"},
	{offer.Freight, "|freight|shipping|carriage|postage|shipping and handling|shipping handling|s h|freight cost|freight costs|" +
		"freight charge|freight charges|shipping cost|shipping costs|shipping charge|shipping charges|shipping fee|delivery cost|" +
		"delivery costs|delivery charge|delivery charges|delivery fee|fracht|versand|versandkosten|"},
	{offer.AnnualCost, "|annual cost|annual costs|yearly cost|cost per year|annual running cost|annual operating cost|"},
	{offer.DeliveryDays, "|delivery|delivery time|delivery period|delivery lead time|lead time|leadtime|delivery within|" +
		"delivery aro|lieferzeit|délai de livraison|plazo de entrega|"},
	{offer.WarrantyMonths, "|warranty|warranty period|warranty term|warranty length|guarantee|guarantee period|garantie|gewährleistung|garantía|"},
	{offer.ValidityDays, "|validity|valid for|validity period|offer validity|quote validity|quotation validity|bid validity|" +
		"price validity|offer valid for|quote valid for|gültigkeit|"},
	{offer.DiscountPercent, "|discount|discount percent|discount percentage|discount pct|discount rate|rabatt|remise|descuento|"},
	{offer.TaxRate, "|tax rate|vat rate|gst rate|sales tax rate|tax percent|vat percent|gst percent|tax|vat|gst|sales tax|mwst|ust|tva|iva|"},
	{offer.TaxIncluded, "|tax included|vat included|gst included|taxes included|includes tax|includes vat|including tax|including vat|" +
		"incl tax|incl vat|tax inclusive|vat inclusive|prices include tax|prices include vat|"},
	{CurrencyName, "|currency|currency code|ccy|währung|devise|moneda|"},
	{SubmittedName, "|submitted|submitted on|submitted at|date submitted|submission date|received|date received|received at|"},
	{ValidUntilName, "|valid until|valid till|valid to|valid through|valid thru|good until|good till|good through|good thru|" +
		"expires|expires on|expiry|expiry date|expiration|expiration date|validity date|gültig bis|"},
}

// offerWords may stand before any spelling of the end of validity, as in "Quote expires".
const offerWords = "|offer|quote|quotation|bid|proposal|price|prices|pricing|"

// A label is a term's name taken apart: "Lead time (weeks)" is delivery_days, counted in weeks.
type label struct {
	words    string
	name     string
	known    bool
	span     Span
	currency money.Currency
	// percent is set where the name itself says that a bare number is a percentage.
	percent bool
}

// TermName returns the canonical name for a key, column heading or label, such as
// "delivery_days" for "Lead time (weeks)". Any other comes back in lower snake case, not known.
func TermName(name string) (canonical string, known bool) {
	l := readLabel(name)
	return l.name, l.known
}

func readLabel(name string) label {
	words := Words(splitCamel(name))
	l := label{words: words, percent: strings.Contains(name, "%") || strings.Contains(words, "percent") ||
		strings.HasSuffix(words, " pct") || strings.HasSuffix(words, " rate")}
	stem := words
	if before, last, ok := cutLast(words); ok {
		if l.span = spanNamed(last); l.span != 0 && len(last) > 2 {
			stem = before
			if rest, kind, _ := cutLast(stem); l.span == Days && oneOf(kind, "|business|working|") {
				stem, l.span = rest, BusinessDays
			}
			stem = strings.TrimSuffix(stem, " calendar")
		} else if c, err := money.ParseCurrency(last); err == nil && !oneOf(last, "|all|top|cup|try|pen|") {
			stem, l.currency, l.span = before, c, 0
		} else {
			l.span = 0
		}
	}
	if i := strings.IndexAny(name, "€£"); i >= 0 && l.currency == "" {
		l.currency, _ = Style{}.Currency(string([]rune(name[i:])[0]))
	}
	subject, rest, _ := strings.Cut(words, " ")
	for _, s := range &synonyms {
		if oneOf(words, s.spellings) || s.name == ValidUntilName && oneOf(subject, offerWords) && oneOf(rest, s.spellings) {
			l.name, l.known, l.span = s.name, true, 0
			return l
		}
		if k := kindOf(s.name); oneOf(strings.TrimSuffix(stem, " in"), s.spellings) && (l.span != 0 && k.span != 0 || l.currency != "" && k.money) {
			l.name, l.known = s.name, true
			return l
		}
	}
	l.name = strings.ReplaceAll(words, " ", "_")
	return l
}

func cutLast(words string) (before, last string, ok bool) {
	i := strings.LastIndexByte(words, ' ')
	return words[:max(0, i)], words[i+1:], i >= 0
}

// splitCamel turns deliveryDays into "delivery Days".
func splitCamel(name string) string {
	var b strings.Builder
	for i := range len(name) {
		if c := name[i]; i > 1 && 'A' <= c && c <= 'Z' && isLower(name[i-1]) && (isLower(name[i-2]) || i+1 < len(name) && isLower(name[i+1])) {
			b.WriteByte(' ')
		}
		b.WriteByte(name[i])
	}
	return b.String()
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// A kind is what a canonical term measures.
type kind struct {
	money, percent bool
	span           Span
	worse          Worse
}

func kindOf(name string) kind {
	switch name {
	case offer.Price, offer.Freight, offer.AnnualCost:
		return kind{money: true}
	case offer.DiscountPercent, offer.TaxRate:
		return kind{percent: true}
	case offer.DeliveryDays:
		return kind{span: Days, worse: Longer}
	case offer.ValidityDays:
		return kind{span: Days, worse: Shorter}
	case offer.WarrantyMonths:
		return kind{span: Months, worse: Shorter}
	}
	return kind{}
}

// BareAlternate returns what names an alternate among some Words: "1" of "add alternate no 1".
func BareAlternate(words string) string {
	for _, word := range [...]string{"bid ", "add ", "additive ", "alternate ", "alternative ", "alt ", "option ", "no "} {
		words = strings.TrimPrefix(words, word)
	}
	return words
}

// BareLot takes from a lot's folded name the words that only say that it is one.
func BareLot(words string) string {
	for _, word := range [...]string{"lot ", "los ", "lote ", "lotto ", "perceel ", "schedule ", "no ", "nr ", "number "} {
		words = strings.TrimPrefix(words, word)
	}
	return words
}
