package decide

import (
	"maps"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

// variants returns the two that every split award has, and then the case's.
func (s *sharing) variants() ([]variant, error) {
	entered, partial := make([]int, len(s.Bids)), map[*price.Bid]bool{}
	for _, row := range s.Rows {
		for _, c := range row.Cells {
			entered[c.Order]++
		}
	}
	for i, b := range s.Bids {
		partial[b] = entered[i] < len(s.Rows)
	}
	all := []variant{{name: tender.NoLimits}, {name: tender.OneSupplier, limits: tender.Limits{MaxSuppliers: 1}, passed: partial}}
	for _, scenario := range s.Scenarios {
		v := variant{name: scenario.ID, limits: scenario.Limits.Over(s.Method.Limits), without: map[*price.Bid]bool{}}
		for _, name := range scenario.Without {
			named := s.named(name)
			if len(named) == 0 {
				var ids []string
				for _, b := range s.Bids {
					ids = append(ids, b.ID)
				}
				return nil, s.Invalid(scenario.At, "the scenario %s leaves out %s, which is not a bidder; the bidders are %s",
					notation.Quote(scenario.ID), notation.Quote(name), phrase.Listing(ids, len(ids)))
			}
			for _, b := range named {
				v.without[b] = true
			}
		}
		all = append(all, v)
	}
	return all, nil
}

// named returns the bid that has an id, or else those that go by it as a name.
func (s *sharing) named(name string) []*price.Bid {
	if s.ByID[name] != nil {
		return []*price.Bid{s.Bid(name)}
	}
	key := notation.FoldName(name)
	return slices.DeleteFunc(slices.Clone(s.Bids), func(b *price.Bid) bool {
		return !slices.ContainsFunc([]string{b.ID, b.Name, b.Entry.ID, b.Entry.Supersedes}, func(own string) bool { return own != "" && notation.FoldName(own) == key })
	})
}

// scenarios ends each variant as a run would, given the award's own outcome.
func (s *sharing) scenarios(variants []variant, o *award.Outcome) (all []award.Scenario, _ error) {
	for _, v := range variants {
		if !s.joint && v.name == tender.NoLimits {
			all = append(all, s.asAwarded(v.name, o))
			continue
		}
		x, err := s.solve(v, nil)
		if err != nil {
			return nil, err
		}
		out := award.Scenario{ID: v.name, Status: award.NoAward, Suppliers: []string{}}
		if x.covers() {
			out.Status, out.Total = award.Recommended, money.Rounded(x.total.Shown, s.Currency.Places())
			for _, i := range x.Best().Winners() {
				out.Suppliers = append(out.Suppliers, s.suppliers[i].ID)
			}
		}
		if len(x.suspects) > 0 || s.unproven(x) || x.covers() && (x.tied || x.unscored != nil || s.unread(x) || s.Budget != nil && x.total.Hi.Cmp(s.Budget.Rat()) > 0) {
			out.Status = award.NeedsReview
		}
		slices.Sort(out.Suppliers)
		all = append(all, out)
	}
	return all, nil
}

// unread reports whether one of a solution's winners has a passage that would be asked about.
func (s *sharing) unread(x *solution) bool {
	return slices.ContainsFunc(x.Best().Winners(), func(i int) bool {
		return slices.ContainsFunc(slices.Concat(s.leftovers[s.suppliers[i].Order], s.general), func(p *leftover) bool { return p.fate != award.FateAnswered && !p.harmless() })
	})
}

// asAwarded is the scenario of lots that were each decided alone.
func (s *sharing) asAwarded(id string, o *award.Outcome) award.Scenario {
	out := award.Scenario{ID: id, Status: o.Status, Total: &money.Decimal{}}
	leaders := map[string]bool{}
	for _, k := range s.hearings {
		if len(k.first) == 0 || k.first[0].Price.Shown == nil {
			return award.Scenario{ID: id, Status: o.Status, Suppliers: []string{}}
		}
		leaders[k.first[0].ID], *out.Total = true, out.Total.Add(money.Round(k.first[0].Price.Shown, s.Currency.Places()))
	}
	out.Suppliers = slices.Sorted(maps.Keys(leaders))
	return out
}
