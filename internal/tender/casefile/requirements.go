package casefile

import (
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

func (p *parser) requirements(n *syntax.Node) {
	if !p.object(n, "requirements") {
		return
	}
	for _, rule := range n.Entries() {
		if rule.Key != "terms" && slices.Contains(keys["requirements"], rule.Key) {
			p.filled(rule)
		}
	}
	r := &p.c.Requirements
	r.Budget, r.BudgetCurrency = p.amount(p.budget(n))
	r.MaxDeliveryDays = p.period(n.Get("max_delivery_days"), notation.Days)
	r.MinWarrantyMonths = p.period(n.Get("min_warranty_months"), notation.Months)
	r.MinValidityDays = p.period(n.Get("min_validity_days"), notation.Days)
	for _, entry := range p.objects(n.Get("terms"), "a requirement") {
		r.Terms = append(r.Terms, p.termRequirement(entry))
	}
}

// budget returns whichever of the two spellings n uses.
func (p *parser) budget(n *syntax.Node) *syntax.Node {
	plain, dollars := n.Get("budget"), n.Get("budget_usd")
	if plain == nil {
		return dollars
	}
	if dollars != nil {
		p.failf(dollars, "budget also stands at %s; keep one", plain.At())
	}
	return plain
}

func (p *parser) termRequirement(n *syntax.Node) tender.TermRequirement {
	name := p.required(n, "term", "a requirement")
	r := tender.TermRequirement{Term: p.termName(name)}
	if r.Term == "" {
		return r
	}
	for _, child := range n.Entries() {
		p.filled(child)
	}
	low, high, equals := n.Get("min"), n.Get("max"), n.Get("equals")
	r.Min, r.Max, r.Equals = p.termNumber(name, low), p.termNumber(name, high), p.termValue(name, equals)
	switch {
	case low == nil && high == nil && equals == nil:
		p.Addf(n, "the requirement on %s sets no bound; give the least (`min`), the most (`max`) or the exact value (`equals`)", r.Term)
	case equals != nil && (low != nil || high != nil):
		p.failf(equals, "this cannot stand with a least (`min`) or a most (`max`); keep one kind of bound")
	case r.Min != nil && r.Max != nil && r.Min.Cmp(*r.Max) > 0:
		p.failf(low, "%s is above the upper bound of %s, so no bid could pass; swap them", r.Min, r.Max)
	}
	return r
}

// termName returns a term's canonical name, and notes that the case names it.
func (p *parser) termName(n *syntax.Node) string {
	id := p.id(n)
	name, _ := notation.TermName(id)
	switch {
	case id == "":
	case name == "":
		p.failf(n, "%s has no letter or digit; name a term, such as RAM GB", notation.Quote(id))
	case name == notation.CurrencyName || name == notation.SubmittedName || name == notation.ValidUntilName:
		p.failf(n, "%s is not a term; use the case's currency, its deadline, or the days for which a bid must be valid (`min_validity_days`)", name)
	default:
		p.Named = append(p.Named, name)
		return name
	}
	return ""
}

// termValue reads a value as a supplier's term of that name would be read, so that the two compare.
func (p *parser) termValue(name, n *syntax.Node) *offer.Term {
	if !p.Scalar(n) {
		return nil
	}
	canonical, _ := notation.TermName(name.Text)
	meant, term, err := p.StyleAt(n, false).Term(name.Text, n.Text, n.At())
	switch {
	case !p.Check(n, err):
	case meant != canonical:
		p.failf(name, "%s could be %s or %s; write one of those", notation.Quote(name.Text), canonical, meant)
	case term.Currency != "" && term.Currency != p.c.Currency:
		p.failf(n, "this is in %s, which is not the case's currency; convert it", term.Currency)
	default:
		return &term
	}
	return nil
}

func (p *parser) termNumber(name, n *syntax.Node) *money.Decimal {
	term := p.termValue(name, n)
	if term == nil {
		return nil
	}
	if term.Number == nil {
		_, err := p.Style.Number(n.Text)
		if p.Check(n, err) {
			p.failf(n, "%s is no value for %s; give a bare number, zero or more", notation.Quote(n.Text), name.String())
		}
	}
	return term.Number
}

func (p *parser) items(list *syntax.Node) {
	seen := idSet{}
	for _, n := range p.objects(list, "an item") {
		p.c.Items = append(p.c.Items, tender.Item{
			ID:          p.unique(seen, p.id(p.required(n, "id", "an item")), n),
			Description: p.text(n.Get("description")),
			Quantity:    orZero(p.number(p.required(n, "quantity", "an item"), aboveZero)),
			Unit:        p.text(n.Get("unit")),
			Lot:         p.optionalID(n.Get("lot")),
			Alternate:   p.optionalID(n.Get("alternate")),
		})
	}
	// Lots a and A would be awarded apart, and an alternate in other capitals would be left out.
	for _, key := range []string{"lot", "alternate"} {
		first := idSet{}
		for _, item := range list.Items() {
			n := item.Get(key)
			if other := first[strings.ToLower(n.String())]; other == nil {
				first[strings.ToLower(n.String())] = n
			} else if n != nil && other.String() != n.String() {
				p.failf(n, "%s is spelt %s at %s; use one spelling", notation.Quote(n.Text), notation.Quote(other.Text), other.At())
			}
		}
	}
}

func (p *parser) lots(list *syntax.Node) {
	seen, used := idSet{}, p.groups(func(item tender.Item) string { return item.Lot })
	for _, n := range p.objects(list, "a lot") {
		lot := tender.Lot{ID: p.unique(seen, p.id(p.required(n, "id", "a lot")), n), Budget: p.ownAmount(p.budget(n))}
		p.inItems(n, "lot", lot.ID, used)
		p.c.Lots = append(p.c.Lots, lot)
	}
}

// groups returns the lots or the alternates that the items name.
func (p *parser) groups(of func(tender.Item) string) []string {
	var names []string
	for _, item := range p.c.Items {
		if of(item) != "" {
			names = append(names, of(item))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// inItems checks a reference to a lot or an alternate. With no items, only the bids can define one.
func (p *parser) inItems(n *syntax.Node, kind, name string, used []string) {
	if _, found := slices.BinarySearch(used, name); found || name == "" || len(p.c.Items) == 0 {
		return
	}
	p.Addf(n, "no item is in the %s %s; %s", kind, notation.Quote(name), suggest(name, used, "put its items in it"))
}

// suggest offers the nearest of the names, or the remedy where there are none.
func suggest(name string, names []string, remedy string) string {
	if len(names) == 0 {
		return remedy
	}
	nearest, _ := syntax.Nearest(name, names)
	return "did you mean " + notation.Quote(nearest) + "?"
}
