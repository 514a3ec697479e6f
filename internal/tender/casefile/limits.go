package casefile

import (
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

var (
	aCount = bound{
		holds: func(d money.Decimal) bool { return d.Rat().IsInt() && d.Sign() > 0 && d.Magnitude() < 8 },
		words: "a whole number from 1 to 9999999",
	}
	aShare = bound{func(d money.Decimal) bool { return d.Sign() > 0 && d.Cmp(money.FromInt(100)) <= 0 }, "above 0 and at most 100", true}
)

// limits reads each limit alone. Whether they can be met together is for the award to say.
func (p *parser) limits(n *syntax.Node) (l tender.Limits) {
	if !p.object(n, "limits") {
		return l
	}
	for _, entry := range n.Entries() {
		p.filled(entry)
	}
	count := func(key string) int { return int(orZero(p.number(n.Get(key), aCount)).Rat().Num().Int64()) }
	return tender.Limits{
		MaxSuppliers: count("max_suppliers"), MinSuppliers: count("min_suppliers"), MaxLots: count("max_lots"),
		MaxSharePercent: p.number(n.Get("max_share_percent"), aShare),
	}
}

// splitting reads the method's limits and the scenarios, which only a split award can use.
func (p *parser) splitting(root *syntax.Node, methodSound bool) {
	limits, scenarios := root.Get("method", "limits"), root.Get("scenarios")
	if p.c.Method.Limits = p.limits(limits); p.c.Method.Limits != (tender.Limits{}) {
		p.c.LimitsAt = limits.At()
	}
	for _, n := range []*syntax.Node{limits, scenarios} {
		if n != nil && len(n.Children) > 0 && methodSound && p.c.Method.Award == tender.Whole {
			p.failf(n, "a whole award has one winner; award by item or by lot (`award: per_item`), or remove this")
		}
	}
	if count := len(scenarios.Items()); count > tender.MaxScenarios {
		p.failf(scenarios, "there are %d, and the limit is %d; leave some out", count, tender.MaxScenarios)
		return
	}
	seen := idSet{}
	for _, n := range p.objects(scenarios, "a scenario") {
		s := tender.Scenario{ID: p.unique(seen, p.id(p.required(n, "id", "a scenario")), n), Limits: p.limits(n.Get("limits")), At: n.At()}
		if id := strings.ToLower(s.ID); id == tender.NoLimits || id == tender.OneSupplier {
			p.failf(n.Get("id"), "every split award has the scenario %s; remove this one, or give it another id", notation.Quote(id))
		}
		without := n.Get("without").Items()
		if one := n.Get("without"); one.IsScalar() {
			without = []*syntax.Node{one}
		} else {
			p.Is(one, syntax.List)
		}
		for _, entry := range without {
			if p.Scalar(p.filled(entry)) {
				s.Without = append(s.Without, p.id(entry))
			}
		}
		p.c.Scenarios = append(p.c.Scenarios, s)
	}
}
