package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// doubtSale asks whether the lowest bid wins at all.
func (c *contract) doubtSale(words string, at offer.Place) {
	c.unread.add(offer.Passage{Text: words + ", as in a sale, where the highest bid wins", At: at, Kind: offer.Standing, Topic: "the lowest price"})
}

// fallsThroughout reports whether every contract has its bids from the highest down, in a file where that is unlikely to be chance.
// Three bids fall so one time in six, which is enough only under a title that is not understood.
func (f *file) fallsThroughout() bool {
	const titled, untitled = 6, 24
	orders, title := 1, f.title
	for _, c := range f.contracts {
		bids := c.standing()
		for i := 1; i < len(bids); i++ {
			if step := bids[i].total().Cmp(bids[i-1].total()); step > 0 {
				return false
			} else if step < 0 {
				orders = min(orders*(i+1), untitled)
			}
		}
		title = cmp.Or(title, c.title)
	}
	return !f.ListsItems && (orders == untitled || orders >= titled && title != "")
}

func (c *contract) standing() []*bid {
	return slices.DeleteFunc(slices.Clone(c.bids), func(b *bid) bool { return !b.isPriced() || b.open || b.stated.Excluded != nil })
}

// doubtOrder asks about bids that fall, unless the file ranks the last of them first or calls it the winner.
func (f *file) doubtOrder(c *contract) {
	bids := c.standing()
	if n := len(bids) - 1; n > 0 && !bids[n].ranked && bids[n].favoured == nil {
		c.doubtSale(labelled(cmp.Or(f.title, c.title), "The bids are listed from the highest down"), bids[0].at)
	}
}

// isFloor reports whether the figures under a label that is not understood are the same for all bids,
// reached by each, and of the size of one, as a reserve is.
func (f *file) isFloor(live []*bid, all map[*bid][]remark) bool {
	const within = 4 // times
	holders, sample, _ := tallyRemarks(live, all)
	sized := false
	for _, b := range live {
		for _, r := range all[b] {
			price := *cmp.Or(r.beside, new(b.total()))
			if r.number == nil || holders[r.value] < len(live) || b.isPriced() && r.number.Cmp(price) > 0 {
				return false
			}
			sized = sized || b.isPriced() && r.number.Mul(money.FromInt(within)).Cmp(price) >= 0
		}
	}
	return sized && len(live) > 1 && sample.Is == "" && f.isUnknown(sample.label)
}

// isUnknown reports whether a heading is none that a tabulation of a purchase is known to have.
func (f *file) isUnknown(label string) bool {
	is := f.mean(reading.AsName, label).Is
	return label != "" && f.mean(reading.AsHeading, label).Is == "" && is != reading.IsEstimate && is != reading.IsDerived
}

// doubtHighest sets the other bids apart where only the highest has a few words that are not understood, since they may say that it won.
func (f *file) doubtHighest(c *contract) {
	const few = 3 // words
	bids := c.standing()
	if len(bids) < 2 || slices.MinFunc(bids, byTotal).ranked || slices.ContainsFunc(bids, func(b *bid) bool { return b.favoured != nil }) {
		return
	}
	top := slices.MaxFunc(bids, byTotal)
	for _, r := range top.remarks {
		if r.fine || r.beside != nil || r.number != nil || r.label == "" || len(strings.Fields(r.value)) > few ||
			f.mean(reading.AsValue, r.value).Is != "" || f.mean(reading.AsLabel, r.value).Is == reading.IsFault {
			continue
		}
		if !slices.ContainsFunc(bids, func(b *bid) bool {
			return b != top && slices.ContainsFunc(b.remarks, func(other remark) bool { return other.label == r.label && (r.Is != reading.IsStatus || !other.fine) })
		}) {
			c.doubtBelow(top, r)
		}
	}
}

// doubtNamedAmounts sets apart the bids below one whose total stands under a label such as "Award amount".
// Under a statistic's, such as "High bid", only the highest counts, and only if the lowest has none.
func (c *contract) doubtNamedAmounts() {
	bids := c.standing()
	if len(bids) < 2 {
		return
	}
	named := func(b *bid, kind reading.Kind) *figure {
		for _, g := range slices.Concat(b.aside, c.aside) {
			if g.Is == kind && (g.valued && g.value.Equal(b.total()) || !g.valued && kind == reading.IsDerived) {
				return g
			}
		}
		return nil
	}
	slices.SortStableFunc(bids, byTotal)
	if top := bids[len(bids)-1]; named(bids[0], reading.IsDerived) == nil && named(top, reading.IsDerived) != nil {
		c.doubtBelow(top, named(top, reading.IsDerived).asRemark())
	}
	if i := slices.IndexFunc(bids, func(b *bid) bool { return named(b, reading.IsHarmless) != nil }); i >= 0 {
		c.doubtBelow(bids[i], named(bids[i], reading.IsHarmless).asRemark())
	}
}

func (f *figure) asRemark() remark { return remark{label: f.label, value: f.shown, at: f.at} }

func byTotal(a, b *bid) int { return a.total().Cmp(b.total()) }
