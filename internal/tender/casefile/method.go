package casefile

import (
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// scoringKeys says which method types use each key. The others would ignore it.
var scoringKeys = []struct {
	key    string
	usedBy []tender.MethodType
}{
	{"price", []tender.MethodType{tender.Weighted}},
	{"criteria", []tender.MethodType{tender.Weighted, tender.PricePerPoint}},
	{"min_points", []tender.MethodType{tender.Weighted, tender.PricePerPoint}},
}

func (p *parser) method(n, items *syntax.Node) {
	if !p.object(n, "method") {
		return
	}
	m, before := &p.c.Method, p.Len()
	m.Type = choice(p, n.Get("type"), m.Type, tender.LowestPrice, tender.Weighted, tender.PricePerPoint)
	if p.Len() == before {
		p.scoring(n)
	}
	m.Award = choice(p, n.Get("award"), m.Award, tender.Whole, tender.PerLot, tender.PerItem)
	m.Ties = choice(p, n.Get("ties"), m.Ties, tender.TiesToReview, tender.Earliest, tender.ListedFirst)
	m.Arithmetic = choice(p, n.Get("arithmetic"), m.Arithmetic, tender.UnitPriceGoverns, tender.ExtendedGoverns, tender.RejectSlips)
	m.Unread = choice(p, n.Get("unread"), m.Unread, tender.AskUnread, tender.ListUnread)
	p.lifeCycle(n.Get("life_cycle"))
	p.envelopes(n)

	p.alternates(n)
	for _, item := range items.Items() {
		alternate := item.Get("alternate").String()
		counted := alternate == "" || slices.Contains(m.Alternates, alternate)
		if m.Award == tender.PerLot && counted && item.Get("lot").String() == "" {
			p.Addf(item, "the award is by lot, but item %s is in no lot; add its lot", notation.Quote(item.Get("id").String()))
		}
	}
}

// mostInOrder bounds the alternates in order, since each may need an evaluation of its own.
const mostInOrder = 20

func (p *parser) alternates(n *syntax.Node) {
	seen, used := idSet{}, p.groups(func(item tender.Item) string { return item.Alternate })
	names := func(list *syntax.Node) (names []string) {
		p.Is(list, syntax.List)
		for _, entry := range list.Items() {
			name := p.unique(seen, p.id(p.filled(entry)), entry)
			p.inItems(entry, "alternate", name, used)
			names = append(names, name)
		}
		return names
	}
	m, ordered := &p.c.Method, n.Get("alternates_in_order")
	switch m.Alternates, m.AlternatesInOrder = names(n.Get("alternates")), names(ordered); {
	case len(m.AlternatesInOrder) == 0:
	case len(m.AlternatesInOrder) > mostInOrder:
		p.failf(ordered, "at most %d alternates can be taken in order; join some of them into one", mostInOrder)
	case m.Award != tender.Whole:
		p.failf(ordered, "alternates are taken in order only where one supplier wins the whole; award the whole, or list the alternates that you take (`alternates`)")
	case p.c.Requirements.Budget == nil:
		p.failf(ordered, "alternates are taken in order until the budget is reached, and there is none; give the budget (`requirements.budget`)")
	}
}

func (p *parser) scoring(n *syntax.Node) {
	m := &p.c.Method
	for _, k := range scoringKeys {
		if value := n.Get(k.key); value != nil && !slices.Contains(k.usedBy, m.Type) && (value.IsScalar() || len(value.Children) > 0) {
			p.failf(value, "the method that was chosen (`%s`) does not use this; remove it, or award by points for price and criteria (`type: %s`)", m.Type, k.usedBy[0])
		}
	}
	if m.Type == tender.LowestPrice {
		return
	}
	if m.Type == tender.Weighted {
		if price := p.required(n, "price", "a weighted method"); p.object(price, "price") {
			m.Price = &tender.PriceScore{
				Weight:  orZero(p.number(p.required(price, "weight", "price"), anyPercent)),
				Formula: choice(p, price.Get("formula"), tender.Ratio, tender.Ratio, tender.Linear),
			}
		}
	}
	seen, points, before := idSet{}, money.Decimal{}, p.Len()
	for _, entry := range p.objects(n.Get("criteria"), "a criterion") {
		criterion := p.criterion(entry)
		p.unique(seen, criterion.ID, entry)
		m.Criteria = append(m.Criteria, criterion)
		points = points.Add(criterion.Weight)
	}
	if p.Len() > before {
		return
	}
	if points.Sign() == 0 && (m.Type == tender.PricePerPoint || m.Price != nil && m.Price.Weight.Sign() == 0) {
		p.Addf(n, "the method (`%s`) has no points to give; add criteria with a weight above zero", m.Type)
	}
	m.MinPoints = p.number(n.Get("min_points"), upTo(points))
}

func (p *parser) criterion(n *syntax.Node) tender.Criterion {
	const part = "a criterion"
	c := tender.Criterion{ID: p.id(p.required(n, "id", part))}
	weight := p.number(p.required(n, "weight", part), anyPercent)
	if c.Weight = orZero(weight); weight != nil && weight.Sign() == 0 && n.Get("min_score") == nil {
		p.failf(n.Get("weight"), "a criterion with no weight and no pass mark (`min_score`) does nothing; give it one, or remove it")
	}
	refuse := func(reason string, keys ...string) {
		for _, key := range keys {
			if n.Get(key) != nil {
				p.failf(n.Get(key), "%s", reason)
			}
		}
	}
	term := n.Get("term")
	if term == nil {
		refuse("this needs something to be measured by (`term`); give that, or remove the best and worst values", "best", "worst")
		if c.Max = p.number(p.required(n, "max", part), aboveZero); c.Max != nil {
			c.MinScore = p.number(n.Get("min_score"), upTo(*c.Max))
		}
		return c
	}
	refuse("a criterion that is measured is scored between its worst and best values; remove this, and put any bound among the requirements", "max", "min_score")
	if c.Term = p.termName(term); c.Term == "" {
		return c
	}
	c.Best, c.Worst = p.termNumber(term, p.required(n, "best", part)), p.termNumber(term, p.required(n, "worst", part))
	if c.Best != nil && c.Worst != nil && c.Best.Equal(*c.Worst) {
		p.failf(n.Get("best"), "this equals the worst value, so there is no scale between them; change one")
	}
	return c
}

const maxYears = 100

func (p *parser) lifeCycle(n *syntax.Node) {
	if !p.object(n, "life_cycle") {
		return
	}
	years := p.number(p.required(n, "years", "life_cycle"), bound{
		holds: func(d money.Decimal) bool {
			return d.Rat().IsInt() && d.Sign() > 0 && d.Cmp(money.FromInt(maxYears)) <= 0
		},
		words: "a whole number from 1 to " + money.FromInt(maxYears).String(),
	})
	p.c.Method.LifeCycle = &tender.LifeCycle{
		Years:        int(orZero(years).Rat().Num().Int64()),
		DiscountRate: orZero(p.number(n.Get("discount_rate"), partPercent)),
	}
}
