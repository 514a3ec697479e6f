package advise

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/decide"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
)

// The thresholds of the advisory flags. All are inclusive.
const (
	// A price is abnormally low this many percent below the next bid, or below the mean of the others.
	belowNextPercent = 30
	belowMeanPercent = 40
	// A line is unbalanced when it, or the median for it, is materialPercent of its bid, and one of the
	// two is outlierFactor times the other. The median needs fewestOthers bids.
	materialPercent = 10
	outlierFactor   = 2
	fewestOthers    = 2
)

func (k *scrutiny) raiseFlags() {
	var priced, running []*decide.Contender
	for _, c := range k.Contenders {
		if c.Price.Shown != nil {
			priced = append(priced, c)
		}
		if c.State != price.Ineligible {
			running = append(running, c)
		}
	}
	slices.SortFunc(priced, decide.ByPrice)
	switch {
	case len(k.Contenders) == 1:
		k.flags = append(k.flags, decide.Jointly(award.SingleBid, k.Contenders, "made the only bid, so no other price tests it."))
	case len(running) == 1 && running[0].State == price.Eligible:
		k.flags = append(k.flags, decide.Jointly(award.OnlyValidBid, running, fmt.Sprintf("made the only eligible bid of %d.", len(k.Contenders))))
	}
	k.flagIdentical(priced)
	k.flagLow(slices.DeleteFunc(priced, isWithdrawn))
	k.flagLowestExcluded()
}

// isWithdrawn reports whether a price is no longer on offer, so that it is neither low nor a measure of the others.
func isWithdrawn(c *decide.Contender) bool { return c.Failures.Has(award.Withdrawn) }

func (k *scrutiny) flagIdentical(priced []*decide.Contender) {
	for len(priced) > 0 {
		n := 1
		for n < len(priced) && priced[n].Price.Shown.Cmp(priced[0].Price.Shown) == 0 {
			n++
		}
		if slices.ContainsFunc(priced[1:n], func(c *decide.Contender) bool { return c.Supplier != priced[0].Supplier }) {
			k.flags = append(k.flags, decide.Jointly(award.IdenticalPrices, priced[:n], "bid the same price, "+k.Amount(priced[0].Price.Shown)+"."))
		}
		priced = priced[n:]
	}
}

// flagLow tests the bids that stand to win on price: the cheapest, the cheapest that has not failed, and the winner.
func (k *scrutiny) flagLow(priced []*decide.Contender) {
	if len(priced) < 2 {
		return
	}
	sum := new(big.Rat)
	for _, c := range priced {
		sum.Add(sum, c.Price.Shown)
	}
	running := slices.IndexFunc(priced, func(c *decide.Contender) bool { return c.State != price.Ineligible })
	for i, c := range priced[:len(priced)-1] {
		if i != 0 && i != running && c != k.Winner() {
			continue
		}
		price, next := c.Price.Shown, priced[i+1].Price.Shown
		others := rat.Quo(rat.Sub(sum, price), rat.Int(int64(len(priced)-1)))
		if gap, far := percentBelow(price, next, belowNextPercent); far && i <= max(0, running) {
			k.flags = append(k.flags, decide.Jointly(award.AbnormallyLow, priced[i:i+1], fmt.Sprintf("bid %s, which is %s%% below the next bid of %s. The threshold is %d%%.",
				k.Amount(price), phrase.Grouped(money.Round(gap, 2)), k.Amount(next), belowNextPercent)))
		} else if gap, far := percentBelow(price, others, belowMeanPercent); far {
			k.flags = append(k.flags, decide.Jointly(award.AbnormallyLow, priced[i:i+1], fmt.Sprintf("bid %s, which is %s%% below the other bids' mean of %s. The threshold is %d%%.",
				k.Amount(price), phrase.Grouped(money.Round(gap, 2)), k.Amount(others), belowMeanPercent)))
		}
	}
}

func percentBelow(price, reference *big.Rat, threshold int64) (percent *big.Rat, reached bool) {
	if reference.Sign() <= 0 {
		return nil, false
	}
	percent = rat.Mul(rat.Quo(rat.Sub(reference, price), reference), rat.Int(100))
	return percent, percent.Cmp(rat.Int(threshold)) >= 0
}

// flagLowestExcluded counts an incomplete bid at what it does price, since that is the total its supplier will quote back.
func (k *scrutiny) flagLowestExcluded() {
	quoted := func(c *decide.Contender) *big.Rat { return cmp.Or(c.Price.Shown, c.Partial) }
	var lowest *big.Rat
	offered := slices.DeleteFunc(slices.Clone(k.Contenders), isWithdrawn)
	for _, c := range offered {
		if decide.CompareMeasures(quoted(c), lowest) < 0 {
			lowest = quoted(c)
		}
	}
	for _, c := range offered {
		if c.State != price.Ineligible || lowest == nil || decide.CompareMeasures(quoted(c), lowest) != 0 {
			continue
		}
		part := ""
		if c.Partial != nil {
			part = " for the items that it priced"
		}
		k.flags = append(k.flags, decide.Jointly(award.LowestBidExcluded, []*decide.Contender{c},
			fmt.Sprintf("made the lowest bid, %s%s, but is not eligible: %s", k.Amount(lowest), part, c.Failures[0].Text())))
	}
}

// running returns the ids of the bids that pass a test and have not failed, and their names as one phrase.
func (e adviser) running(standings []award.Bid, test func(*price.Version) bool) (ids []string, named string) {
	var names []string
	for _, s := range standings {
		if !s.IsIneligible() && test(e.Bid(s.ID).Versions[0]) {
			ids, names = append(ids, s.ID), append(names, s.Name)
		}
	}
	return ids, phrase.Listing(names, len(names))
}

// untimed flags the bids that were let past the deadline with no date.
func (e adviser) untimed(standings []award.Bid) []award.Finding {
	ids, names := e.running(standings, func(v *price.Version) bool { return v.Untimed })
	if ids == nil {
		return nil
	}
	return []award.Finding{{Code: award.DeadlineNotTested, Suppliers: ids,
		Message: fmt.Sprintf("No date of submission is on record for %s, so nothing shows that the deadline of %s was met.", names, phrase.Moment(e.Deadline))}}
}

// totalsOnly flags each file whose bids are only their printed totals.
func (e adviser) totalsOnly() (flags []award.Finding) {
	for _, r := range e.Facts.Readings {
		if r.Proof == nil || !r.Proof.TotalsOnly {
			continue
		}
		f := award.Finding{Code: award.LinesNotRead, Message: "Only the totals that " + r.Source + " prints were read, so its lines were neither added up nor compared."}
		for _, b := range e.Bids {
			if b.Source == r.Source {
				f.Suppliers = append(f.Suppliers, b.ID)
			}
		}
		if f.Suppliers != nil {
			flags = append(flags, f)
		}
	}
	return flags
}

// uncomparedScope flags prices that are not shown to be for the same things.
func (e adviser) uncomparedScope(standings []award.Bid) (flags []award.Finding) {
	if e.Catalog.Unmatched {
		flags = append(flags, award.Finding{Code: award.ScopeNotCompared, Suppliers: []string{},
			Message: "The case lists no items and the proposals' lines differ in words, quantity or number, so each bid is the sum of its own lines."})
	}
	if ids, names := e.running(standings, func(v *price.Version) bool { return v.Lump.Shown != nil }); ids != nil && len(e.Method.Alternates) > 0 && !e.Method.TakesInOrder() {
		flags = append(flags, award.Finding{Code: award.ScopeNotCompared, Suppliers: ids,
			Message: "The price from " + names + " is one sum, so nothing shows that it includes the alternates that the case takes."})
	}
	return flags
}

func (e adviser) unlisted() (flags []award.Finding) {
	for _, name := range slices.Sorted(slices.Values(e.Facts.Unlisted)) {
		flags = append(flags, award.Finding{Code: award.UnlistedFile, Suppliers: []string{},
			Message: name + " is in the case's folder, but the case does not list it, so it was not evaluated."})
	}
	return flags
}
