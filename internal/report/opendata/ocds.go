// Package opendata writes an award as a release package of the Open Contracting Data Standard 1.1, with its bids and lots extensions.
package opendata

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/buyer"
	"github.com/bidproof/bidproof/internal/report/debrief"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/order"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/tender"
)

// Unregistered stands for the prefix of a buyer that has given none.
const Unregistered = "ocds-000000"

const extensionURL = "https://raw.githubusercontent.com/open-contracting-extensions/ocds_%s_extension/master/extension.json"

// OCID is the same for every run of a purchase. A case that was read from OCDS keeps its own.
func OCID(s *run.Settled, from buyer.Details) string {
	if id := s.Comparison.CaseID; strings.HasPrefix(id, "ocds-") {
		return id
	}
	purchases := s.Summary.Identify().Purchases()
	return cmp.Or(from.OCIDPrefix, Unregistered) + "-" + string(purchases[len(purchases)-1])
}

// Package returns one release with the tender, every bid's total, and the awards. It gives no budget and no estimate.
func Package(s *run.Settled, from buyer.Details) ([]byte, error) {
	orders, err := order.Of(s)
	if err != nil {
		return nil, err
	}
	r := release{
		OCID: OCID(s, from), ID: string(s.Summary.RunID), Date: s.Date().UTC().Format(time.RFC3339),
		Tag: []string{"award"}, InitiationType: "tender", Language: "en",
	}
	if s.Decision != nil {
		r.ID += fmt.Sprint("-", s.Decision.Number)
	}
	if len(orders) == 0 {
		r.Tag = []string{"tenderUpdate"}
	}
	if from.Name != "" {
		r.Buyer = &reference{"buyer", from.Name}
		r.Parties = []party{{*r.Buyer, address{strings.Join(buyer.Lines(from.Address), ", ")}, []string{"buyer", "procuringEntity"}}}
	}
	r.addTender(s)
	r.addBids(s, orders)
	r.addAwards(s, orders)
	r.cancelEarlier(s)
	p := releasePackage{
		URI: "urn:bidproof:release:" + r.ID, Version: "1.1", Extensions: []string{fmt.Sprintf(extensionURL, "bid")},
		PublishedDate: r.Date, Publisher: publisher{cmp.Or(from.Name, "Unnamed buyer")}, Releases: []release{r},
	}
	if s.Comparison.Split() {
		p.Extensions = append(p.Extensions, fmt.Sprintf(extensionURL, "lots"))
	}
	data, err := json.MarshalIndent(p, "", "  ")
	return append(data, '\n'), err
}

// status is that of the tender or of a lot.
func status(s *run.Settled, awarded bool, computed award.Status) string {
	switch {
	case awarded && s.Decision == nil:
		return "active"
	case awarded:
		return "complete"
	case computed == award.NoAward:
		return "unsuccessful"
	}
	return "cancelled"
}

func (r *release) addTender(s *run.Settled) {
	c := s.Comparison
	r.Tender = tenderPart{
		ID: prose.Clean(c.CaseID), Title: prose.Clean(cmp.Or(c.Description, c.CaseID)), Status: status(s, len(s.Awards) > 0, c.Status),
		ProcuringEntity: r.Buyer, AwardCriteria: "priceOnly", AwardCriteriaDetails: memo.Method(c),
	}
	if c.Method.Type != tender.LowestPrice {
		r.Tender.AwardCriteria = "ratedCriteria"
	} else if c.Method.LifeCycle != nil {
		r.Tender.AwardCriteria = "costOnly"
	}
	for _, l := range c.Lots {
		_, awarded := s.Awards[l.ID]
		r.Tender.Lots = append(r.Tender.Lots, lot{l.ID, memo.Capital(memo.LotName(c, l.ID)), status(s, awarded, l.Status)})
	}
	lotOf := order.LotsOfItems(c)
	for i, it := range c.Items {
		if lot, bought := lotOf[i]; bought {
			r.Tender.Items = append(r.Tender.Items, item{
				ID: strconv.Itoa(i + 1), Description: prose.Clean(cmp.Or(it.Description, it.ID)), Quantity: json.Number(it.Quantity.Trim().String()),
				Unit: unit{prose.Clean(it.Unit)}, RelatedLot: strings.Join(related(c, lot), ""),
			})
		}
	}
}

func related(c *award.Comparison, lots ...string) []string {
	if !c.Split() {
		return nil
	}
	return lots
}

// The ids of suppliers get a prefix, so that none can be the buyer's.
func referenceTo(b *award.Bid) reference {
	return reference{"supplier-" + b.ID, cmp.Or(prose.Clean(b.Name), b.ID)}
}

// bidID is the same in every release of a purchase, since readers merge those by their ids.
func bidID(lot, supplier string) string {
	if lot == run.WholeAward {
		return url.PathEscape(supplier)
	}
	return url.PathEscape(supplier) + "/" + url.PathEscape(lot)
}

// addBids enters a bid for each lot, as the extension asks.
func (r *release) addBids(s *run.Settled, orders []*order.Order) {
	c, won := s.Comparison, map[string]bool{}
	for _, o := range orders {
		won[o.Bid.ID] = true
	}
	for i := range c.Suppliers {
		p := party{reference: referenceTo(&c.Suppliers[i]), Roles: []string{"tenderer"}}
		if won[c.Suppliers[i].ID] {
			p.Roles = append(p.Roles, "supplier")
		}
		r.Parties, r.Tender.Tenderers = append(r.Parties, p), append(r.Tender.Tenderers, p.reference)
	}
	r.Tender.NumberOfTenderers = len(c.Suppliers)
	for _, l := range run.Lots(c) {
		for i := range l.Suppliers {
			b := &l.Suppliers[i]
			made := bid{
				ID: bidID(l.ID, b.ID), Status: bidStatus(b), Tenderers: []reference{referenceTo(b)},
				Value: valueOf(b.Price, c.Currency), RelatedLots: related(c, l.ID), Description: describe(c, b, l.Bid(s.Awards[l.ID])),
			}
			// While a doubt is open, a rank leaves out the bids in doubt.
			if b.Rank != nil && l.Status != award.NeedsReview {
				made.HasRank, made.Rank = true, *b.Rank
			}
			r.Bids.Details = append(r.Bids.Details, made)
		}
	}
}

// describe says what a bid's value does not, so that no reader takes the lowest value for the winner.
func describe(c *award.Comparison, b, winner *award.Bid) (text string) {
	if b.IsAdjusted() {
		text = "Ranked at an evaluated price of " + c.Currency.Format(*b.EvaluatedPrice) + ". "
	}
	if winner != nil && !b.IsIneligible() && b.Price != nil && winner.Price != nil && b.Price.Cmp(*winner.Price) < 0 {
		text += "The award went to a bid of a higher value."
	}
	return strings.TrimSpace(text)
}

func bidStatus(b *award.Bid) string {
	switch {
	case debrief.Withdrawn(b):
		return "withdrawn"
	case b.IsIneligible():
		return "disqualified"
	case b.IsEligible():
		return "valid"
	}
	return "pending"
}

func valueOf(amount *money.Decimal, currency money.Currency) *value {
	if amount == nil {
		return nil
	}
	return &value{json.Number(amount.String()), currency}
}

// addAwards enters one for each supplier, for what that supplier is paid. One that is only recommended is pending.
func (r *release) addAwards(s *run.Settled, orders []*order.Order) {
	c := s.Comparison
	for _, o := range orders {
		a := awardPart{
			ID: awardID(o.Bid.ID), Title: r.Tender.Title, Status: "pending", Value: valueOf(&o.Total, c.Currency),
			Suppliers: []reference{referenceTo(o.Bid)}, RelatedLots: related(c, o.Lots...),
		}
		if s.Decision != nil {
			a.Status, a.Date = "active", r.Date
			if s.Decision.Kind == run.Overrides {
				a.Description = "Made by a recorded decision of the buyer, which departs from the evaluation."
			}
		}
		for _, lot := range o.Lots {
			a.RelatedBids = append(a.RelatedBids, bidID(lot, o.Bid.ID))
		}
		for _, it := range r.Tender.Items {
			if !c.Split() || s.Awards[it.RelatedLot] == o.Bid.ID {
				a.Items = append(a.Items, it)
			}
		}
		r.Awards = append(r.Awards, a)
	}
}

func awardID(supplier string) string { return "award-" + supplier }

// cancelEarlier names each award that a later decision took back, which would otherwise stay active where releases are merged.
func (r *release) cancelEarlier(s *run.Settled) {
	for _, d := range s.Earlier {
		for _, supplier := range slices.Sorted(maps.Values(d.Awards)) {
			if b := s.Comparison.Bid(supplier); b != nil && !slices.ContainsFunc(r.Awards, func(a awardPart) bool { return a.ID == awardID(supplier) }) {
				r.Awards = append(r.Awards, awardPart{ID: awardID(supplier), Title: r.Tender.Title, Status: "cancelled", Suppliers: []reference{referenceTo(b)}})
			}
		}
	}
}
