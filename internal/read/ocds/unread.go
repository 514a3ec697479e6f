package ocds

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// The codes under which the lowest bid wins. Any other is asked about.
var (
	underWay     = []string{"", "planning", "planned", "active", "complete"}
	byPriceAlone = []string{"", "lowestCost", "priceOnly", "costOnly", "singleBidOnly"}
	priceTypes   = []string{"price", "cost"}
)

func standingf(at offer.Place, format string, args ...any) offer.Passage {
	return offer.Passage{Text: fmt.Sprintf(format, args...), At: at, Kind: offer.Standing}
}

// code quotes a value from a code list. It means the same wherever it stands, so it is its own topic.
func code(name string, n *syntax.Node) offer.Passage {
	p := standingf(n.At(), "The %s is %s", name, notation.Quote(n.String()))
	p.Topic = notation.Quote(n.String()) + " as the " + name
	return p
}

// unreadTender returns the signs that the tender as a whole does not go to its lowest bid.
func (p *process) unreadTender() (all []offer.Passage) {
	about := p.release.Get("tender")
	if n := about.Get("status"); !slices.Contains(underWay, n.String()) {
		all = append(all, code("tender's status", n))
	}
	if n := about.Get("awardCriteriaDetails"); n.String() != "" && about.Get("awardCriteria").String() == "" {
		all = append(all, offer.Passage{Text: n.String(), At: n.At()})
	}
	return append(all, otherCriteria(about, "award criterion")...)
}

// otherCriteria reads a tender's or a lot's criteria, as a code or as the list of the award criteria extension.
func otherCriteria(part *syntax.Node, name string) []offer.Passage {
	criteria := part.Get("awardCriteria")
	if !slices.Contains(byPriceAlone, criteria.String()) {
		return []offer.Passage{code(name, criteria)}
	}
	for _, c := range criteria.Get("criteria").Items() {
		if n := cmp.Or(c.Get("type"), c.Get("name")); n != nil && !slices.Contains(priceTypes, n.String()) {
			return []offer.Passage{code(name, n)}
		}
	}
	return nil
}

// unreadBids is given an offer for each bid, and adds to those that stand what else the release says of them.
func (p *process) unreadBids(offers []offer.Offer) {
	winners := p.winners()
	chosen := map[string]int{} // the winner of each lot
	for i, b := range slices.Backward(p.bids) {
		if winners[i] {
			chosen[b.lot()] = i
		}
	}
	failed := p.failedQualifications()
	for i, b := range p.bids {
		o := &offers[i]
		if o.Excluded != nil {
			continue
		}
		o.Unread = slices.Concat(b.unread(), p.unreadLots(b))
		if winners[i] {
			continue
		}
		for _, n := range failed[b.id()] {
			if (award{lots: lotsOf(n)}).mayShareLot(b) {
				o.Unread = append(o.Unread, standingf(n.At(), "The qualification of this bid is recorded as failed"))
			}
		}
		if w, awarded := chosen[b.lot()]; !awarded {
			o.Unread = append(o.Unread, p.lateness(b)...)
		} else if o.MaybeExcluded == nil && cheaper(*o, offers[w]) {
			o.Unread = append(o.Unread, standingf(b.node.At(), "The award went to %s, which bid more, although this bid is not recorded as set aside", offers[w].Name))
		}
	}
}

func cheaper(a, b offer.Offer) bool {
	x, y := a.Terms[offer.Price], b.Terms[offer.Price]
	return x.Number != nil && y.Number != nil && x.Currency == y.Currency && x.Number.Cmp(*y.Number) < 0
}

func (b bid) unread() (all []offer.Passage) {
	for _, n := range b.statuses {
		if !slices.Contains(live, notation.Words(n.String())) {
			all = append(all, code("bid's status", n))
		}
	}
	if n := b.node.Get("variant"); n.String() == "true" {
		all = append(all, code("bid's variant", n))
	}
	if n := b.node.Get("description"); n.String() != "" {
		all = append(all, offer.Passage{Text: n.String(), At: n.At()})
	}
	return all
}

func (p *process) unreadLots(b bid) (all []offer.Passage) {
	lots := b.lots
	if all := p.release.Get("tender", "lots").Items(); len(lots) == 0 && len(all) == 1 {
		lots = []string{all[0].Get("id").String()}
	}
	for _, id := range lots {
		// A lot's status that is the tender's too is asked about once.
		if n := p.listed[id].Get("status"); !slices.Contains(underWay, n.String()) && n.String() != p.release.Get("tender", "status").String() {
			all = append(all, code("lot's status", n))
		}
		all = append(all, otherCriteria(p.listed[id], "lot's award criterion")...)
	}
	return all
}

// failedQualifications indexes by bid the failures that Prozorro's qualification extension records.
func (p *process) failedQualifications() map[string][]*syntax.Node {
	failed := map[string][]*syntax.Node{}
	for _, n := range slices.Concat(p.release.Get("tender", "qualifications").Items(), p.release.Get("qualifications").Items()) {
		id, status := n.Get("bidID").String(), n.Get("status").String()
		if id != "" && (status == "unsuccessful" || status == "active" && n.Get("qualified").String() == "false") {
			failed[id] = append(failed[id], n)
		}
	}
	return failed
}

// lateness asks and does not exclude, since an auction dates a bid anew each time that it is lowered.
func (p *process) lateness(b bid) []offer.Passage {
	made, closed := b.node.Get("date"), p.release.Get("tender", "tenderPeriod", "endDate")
	at, dated := dateOf(made)
	end, ends := dateOf(closed)
	if len(closed.String()) == len(time.DateOnly) {
		end = end.AddDate(0, 0, 1).Add(-time.Nanosecond)
	}
	if !dated || !ends || !at.After(end) {
		return nil
	}
	return []offer.Passage{standingf(made.At(), "The bid is dated %s, and the tender period ended on %s", made, closed)}
}

func (p *process) strayAwards() (notes []offer.Note) {
	for _, a := range p.awards {
		if a.status == "unsuccessful" && a.stray && len(a.bids)+len(a.suppliers) > 0 {
			notes = append(notes, offer.Note{Text: "an unsuccessful award matches no bid", At: a.at})
		}
	}
	return notes
}
