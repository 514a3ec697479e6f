package casefile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// keys lists what each part of a case may hold, under the name that messages give that part.
var keys = map[string][]string{
	"the case": {
		"schema", "case_id", "description", "currency", "evaluation_date", "deadline", "estimate", "tax_basis",
		"exchange_rates", "requirements", "items", "lots", "method", "scenarios", "suppliers", "tabulation", "$schema",
		"panel", "score_sheets", "consensus",
	},
	"requirements":  {"budget", "budget_usd", "max_delivery_days", "min_warranty_months", "min_validity_days", "terms"},
	"a requirement": {"term", "min", "max", "equals"},
	"an item":       {"id", "description", "quantity", "unit", "lot", "alternate"},
	"a lot":         {"id", "budget", "budget_usd"},
	"method":        {"type", "alternates", "alternates_in_order", "award", "limits", "ties", "arithmetic", "unread", "price", "criteria", "min_points", "life_cycle", "envelopes"},
	"limits":        {"max_suppliers", "min_suppliers", "max_lots", "max_share_percent"},
	"a scenario":    {"id", "limits", "without"},
	"price":         {"weight", "formula"},
	"a criterion":   {"id", "weight", "max", "min_score", "term", "best", "worst"},
	"life_cycle":    {"years", "discount_rate"},
	"tabulation":    {"source", "sha256", "reading"},
	"a supplier": {
		"id", "name", "source", "sha256", "reading", "scores", "penalty_percent", "preference_percent", "excluded", "supersedes",
		"submitted", "valid_until", "terms", "lines", "price_usd", "delivery_days", "warranty_months", "technical", "withdrawn",
	},
	"a mark":      {"score", "comment"},
	"a consensus": {"supplier", "criterion", "score", "reason"},
}

// spoken gives the words for a required key, or for a part, whose name a buyer would not know.
var spoken = map[string]string{
	"case_id": "reference (`case_id`)", "id": "name or number (`id`)", "max": "highest mark (`max`)", "best": "best value (`best`)", "worst": "worst value (`worst`)",
	"life_cycle": "the running cost (`life_cycle`)", "source": "file (`source`)", "price": "weight for the price (`price`)",
}

// failf records a problem with the value of a key.
func (p *parser) failf(n *syntax.Node, format string, args ...any) {
	p.Check(n, fmt.Errorf(format, args...))
}

// object reports whether n is a map, and refuses each key that the named part does not have.
func (p *parser) object(n *syntax.Node, part string) bool {
	if n != nil && n.Key == "" && n.Kind != syntax.Map {
		p.Addf(n, "%s must be keys with values, as in {%s: ...}", part, keys[part][0])
		return false
	}
	for _, child := range n.Entries() {
		if !slices.Contains(keys[part], child.Key) {
			p.Unknown(child, part, keys[part])
		}
	}
	return p.Is(n, syntax.Map)
}

// objects returns the entries of a list that are maps.
func (p *parser) objects(list *syntax.Node, part string) []*syntax.Node {
	p.Is(list, syntax.List)
	return slices.DeleteFunc(slices.Clone(list.Items()), func(n *syntax.Node) bool { return !p.object(n, part) })
}

func (p *parser) required(parent *syntax.Node, key, part string) *syntax.Node {
	n := parent.Get(key)
	if n == nil {
		p.Addf(parent, "%s has no %s; add it", cmp.Or(spoken[part], part), cmp.Or(spoken[key], key))
	}
	return n
}

// filled refuses a key that was left blank, where that would switch a rule off.
func (p *parser) filled(n *syntax.Node) *syntax.Node {
	if n.Kind == syntax.Null {
		p.failf(n, "this has no value; give one, or remove the key")
		return nil
	}
	return n
}

func (p *parser) text(n *syntax.Node) string {
	p.Scalar(n)
	return n.String()
}

const maxID = 200

func hasControl(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) })
}

func (p *parser) id(n *syntax.Node) string {
	switch id := p.text(n); {
	case !n.IsScalar():
	case hasControl(n.Text):
		p.failf(n, "%s holds a control character; use letters, digits and punctuation", notation.Quote(n.Text))
	case id == "":
		p.failf(n, "this is blank; give it a value")
	case len(id) > maxID:
		p.failf(n, "this is longer than %d bytes; shorten it", maxID)
	default:
		return id
	}
	return ""
}

// optionalID is id for a key that may be left as "".
func (p *parser) optionalID(n *syntax.Node) string {
	if n.IsScalar() && n.Text == "" {
		return ""
	}
	return p.id(n)
}

// An idSet finds ids that stand twice, whatever their letter case.
type idSet map[string]*syntax.Node

func (p *parser) unique(seen idSet, id string, at *syntax.Node) string {
	if first := seen[strings.ToLower(id)]; first != nil && id != "" {
		p.Addf(at, "the id %s also stands at %s; give each its own", notation.Quote(id), first.At())
	} else {
		seen[strings.ToLower(id)] = at
	}
	return id
}

func (p *parser) date(n *syntax.Node) offer.When {
	if !p.Scalar(n) {
		return ""
	}
	when, err := p.Style.Date(n.Text)
	p.Check(n, err)
	return when
}

// choice reads one of the options, and returns fallback where n is absent.
func choice[T ~string](p *parser, n *syntax.Node, fallback T, options ...T) T {
	if !p.Scalar(n) {
		return fallback
	}
	var names []string
	for _, option := range options {
		if notation.Words(n.Text) == notation.Words(string(option)) {
			return option
		}
		names = append(names, string(option))
	}
	p.failf(n, "%s is not known; use %s", notation.Quote(n.Text), strings.Join(names, " or "))
	return fallback
}

// A bound is the range in which a number makes sense.
type bound struct {
	holds   func(money.Decimal) bool
	words   string
	percent bool
}

var (
	aboveZero   = bound{func(d money.Decimal) bool { return d.Sign() > 0 }, "above zero", false}
	zeroOrMore  = bound{func(d money.Decimal) bool { return d.Sign() >= 0 }, "zero or more", false}
	anyPercent  = bound{zeroOrMore.holds, zeroOrMore.words, true}
	partPercent = bound{func(d money.Decimal) bool { return d.Sign() >= 0 && d.Cmp(money.FromInt(100)) < 0 }, "at least 0 and under 100", true}
)

func upTo(most money.Decimal) bound {
	return bound{func(d money.Decimal) bool { return d.Sign() >= 0 && d.Cmp(most) <= 0 }, "from 0 to " + most.String(), false}
}

// number is nil where n is absent or wrong.
func (p *parser) number(n *syntax.Node, b bound) *money.Decimal {
	if !p.Scalar(n) {
		return nil
	}
	a, err := p.StyleAt(n, false).Amount(n.Text)
	if err == nil && (a.Money || a.Percent && !b.percent) {
		err = fmt.Errorf("%s must be a bare number; remove the sign beside it", notation.Quote(n.Text))
	}
	return p.within(n, a.Value, err, b)
}

func (p *parser) within(n *syntax.Node, value money.Decimal, err error, b bound) *money.Decimal {
	if err == nil && !b.holds(value) {
		err = fmt.Errorf("%s is out of range; it must be %s", value, b.words)
	}
	if !p.Check(n, err) {
		return nil
	}
	return &value
}

// amount reads a sum of money, and the currency that it or its key names.
func (p *parser) amount(n *syntax.Node) (*money.Decimal, money.Currency) {
	if !p.Scalar(n) {
		return nil, ""
	}
	style, dollars := p.StyleAt(n, true), strings.HasSuffix(n.Key, "_usd")
	if dollars {
		style.Currencies = []money.Currency{"USD"}
	}
	a, err := style.Total(n.Text)
	switch {
	case err != nil:
	case a.Percent:
		err = fmt.Errorf("%s is a percentage; give an amount", notation.Quote(n.Text))
	case dollars && a.Currency != "" && a.Currency != "USD":
		err = fmt.Errorf("this key is in USD but its value is in %s; use budget", a.Currency)
	case dollars:
		a.Currency = "USD"
	}
	return p.within(n, a.Value, err, aboveZero), a.Currency
}

// ownAmount reads a sum that must be in the case's currency.
func (p *parser) ownAmount(n *syntax.Node) *money.Decimal {
	value, currency := p.amount(n)
	if currency != "" && currency != p.c.Currency {
		p.failf(n, "this is in %s, which is not the case's currency; convert it, or change the case's currency (`currency: %s`)", currency, currency)
	}
	return value
}

// period reads a count of days or months, which may be typed as "4 weeks".
func (p *parser) period(n *syntax.Node, in notation.Span) *money.Decimal {
	if count, ok := notation.Period(n.String(), in, notation.Neither); ok {
		return &count
	}
	return p.number(n, zeroOrMore)
}

func orZero(d *money.Decimal) money.Decimal {
	if d == nil {
		return money.Decimal{}
	}
	return *d
}
