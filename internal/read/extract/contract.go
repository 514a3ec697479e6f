package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// A contract is what has been gathered for one award.
type contract struct {
	id, title string
	// bids are priced item by item, and listed are those of lists and cards, which may be the same bidders again.
	bids, listed []*bid
	byName       map[string]*bid
	estimate     *offer.Figure
	// aside holds the amounts outside its tables that their labels make harmless.
	aside []*figure
	// dates are those of its bids, as they are written.
	dates []string
	// headings holds the folded headings among its rows, and sums the totals that were met.
	headings map[string]bool
	sums     []money.Decimal
	across   money.Decimal
	// common holds, for each column that no bidder owns, on how many more rows it looks like a bid than not.
	common map[string]*lookalike
	// beside holds what each table has besides its bids. It counts only if one of those stands.
	beside  map[int]*passages
	unread  passages
	failure error
	// declared holds the currency and the tax that titles give all its bids.
	declared map[string]string
	// dropped is set where lines were read that belong to no listed bidder.
	dropped bool
}

type lookalike struct {
	rows, table int
	last        string
	weighs      bool
	offer.Passage
}

func (f *file) contract(id string) *contract {
	c := f.byID[id]
	if c == nil {
		c = &contract{id: id, byName: map[string]*bid{}, headings: map[string]bool{}}
		f.byID[id], f.contracts = c, append(f.contracts, c)
	}
	return c
}

func (c *contract) bid(name string, at offer.Place) *bid {
	b := c.byName[name]
	if b != nil {
		return b
	}
	key := "\x00" + notation.FoldName(name)
	if b = c.byName[key]; b == nil {
		b = &bid{name: name, at: at}
		c.bids = append(c.bids, b)
	}
	c.byName[name], c.byName[key] = b, b
	return b
}

// unnamed returns the bid of prices that stand under no name.
func (c *contract) unnamed(span reading.Span, s *grid.Sheet, at offer.Place) *bid {
	key := fmt.Sprintf("\x01%p %d", s, span.Right)
	if s.Positioned {
		key = fmt.Sprintf("\x01%p %d", s, span.Right/40)
	}
	if c.byName[key] == nil {
		c.byName[key] = &bid{at: at}
		c.bids = append(c.bids, c.byName[key])
	}
	return c.byName[key]
}

func (c *contract) list(name string, at offer.Place) (*bid, error) {
	if len(c.listed) > tender.MaxBids {
		return nil, tooMany(at)
	}
	c.listed = append(c.listed, &bid{name: name, at: at, listed: true})
	return c.listed[len(c.listed)-1], nil
}

func tooMany(at offer.Place) error {
	return refuse(at, "the contract is over the limit of %d bids; check the supplier and case columns, or split the file", tender.MaxBids)
}

func (c *contract) inTable(id int) *passages {
	if c.beside == nil {
		c.beside = map[int]*passages{}
	}
	c.beside[id] = cmp.Or(c.beside[id], &passages{})
	return c.beside[id]
}

func (c *contract) lookalike(table int, column reading.Column, p offer.Passage) *lookalike {
	if c.common == nil {
		c.common = map[string]*lookalike{}
	}
	key := column.Heading + column.At.String()
	if c.common[key] == nil {
		c.common[key] = &lookalike{Passage: p, table: table}
	}
	return c.common[key]
}

// see follows a column of small numbers or answers. One that neither stays the same nor numbers the rows may weigh the items.
func (l *lookalike) see(value string) {
	l.weighs, l.last = l.weighs || l.last != "" && l.last != value && !follows(l.last, value), value
}

// tabulate settles each contract, and accounts for what stands outside the tables.
func (f *file) tabulate(g grid.Grid) error {
	f.contracts = slices.DeleteFunc(f.contracts, func(c *contract) bool { return len(c.bids)+len(c.listed) == 0 && c.failure == nil })
	f.joinUntitled()
	for _, c := range f.contracts {
		if c.failure == nil {
			c.failure = f.settle(c)
		}
	}
	f.accountForLoose(g)
	f.seeDateAtTop(g)
	f.falling = f.fallsThroughout()
	for _, c := range f.contracts {
		f.conclude(c.id, c.bids...)
	}
	priced := false
	for _, c := range f.contracts {
		t := offer.Tabulation{CaseID: c.id, Description: c.title, Estimate: c.estimate, Date: f.bidDate(c)}
		if c.failure == nil {
			c.failure = f.judge(c, &t)
		}
		if c.failure != nil && c.id == "" {
			return c.failure
		} else if c.failure != nil {
			t = offer.Tabulation{CaseID: c.id, Failure: c.failure.Error()}
		}
		priced, f.Tabulations = priced || c.failure != nil || slices.ContainsFunc(c.bids, (*bid).isPriced), append(f.Tabulations, t)
	}
	if !priced {
		f.Tabulations = nil
	}
	return nil
}

// joinUntitled gives the tables that name no contract to the only one that the others name. Beside several, a list of their bidders goes to each.
func (f *file) joinUntitled() {
	untitled := f.byID[""]
	if untitled == nil || len(f.contracts) < 2 || !slices.Contains(f.contracts, untitled) {
		return
	}
	f.contracts = slices.DeleteFunc(f.contracts, func(c *contract) bool { return c == untitled })
	if c := f.contracts[0]; len(f.contracts) == 1 {
		c.bids, c.listed, c.failure = append(c.bids, untitled.bids...), append(c.listed, untitled.listed...), cmp.Or(c.failure, untitled.failure)
		c.beside, c.common, c.estimate = untitled.beside, untitled.common, cmp.Or(c.estimate, untitled.estimate)
		c.dates = append(c.dates, untitled.dates...)
		for _, p := range untitled.unread.list {
			c.unread.add(p)
		}
		return
	}
	for _, c := range f.contracts {
		first := slices.Concat(untitled.bids, untitled.listed)[0]
		c.unread.add(offer.Passage{Text: fmt.Sprintf("%s has prices in a table that names no contract, which was not read.", cmp.Or(first.name, "A column")), At: first.at, Kind: offer.Standing, Topic: "prices outside every contract"})
	}
}

func (b *bid) isPriced() bool {
	return b.net != nil && b.net.Sign() != 0 || b.all.printed.Sign() != 0 || b.open
}

// total is what a list of bids would show for this one.
func (b *bid) total() money.Decimal {
	if b.net != nil {
		return *b.net
	}
	return b.base.printed
}

func (b *bid) comesTo(value money.Decimal) bool {
	return value.Sign() != 0 && (b.base.is(value) || b.all.is(value) || slices.ContainsFunc(b.steps, func(step money.Decimal) bool { return near(step, value, b.base.lines) }))
}

// settle finds a contract's bids and their prices.
func (f *file) settle(c *contract) error {
	if len(c.bids) > tender.MaxBids {
		return tooMany(c.bids[tender.MaxBids].at)
	}
	if err := f.joinSpellings(c); err != nil {
		return err
	}
	f.settleAll(c, c.bids)
	f.settleAll(c, c.listed)
	for _, b := range slices.Concat(c.bids, c.listed) {
		c.sums = append(c.sums, b.total(), b.base.printed)
	}
	c.bids, c.listed = f.keepBidders(c, c.bids), f.keepBidders(c, c.listed)
	if err := f.joinLists(c); err != nil {
		return err
	}
	for _, b := range c.bids {
		b.holdAgainstList()
	}
	f.fallBackOnTotals(c)
	f.levelGaps(c)
	return nil
}

// keepBidders takes out the estimate, the statistics, and the columns that a form has for bidders who never came.
func (f *file) keepBidders(c *contract, bids []*bid) (kept []*bid) {
	var derived []*bid
	for _, b := range bids {
		name, label := f.mean(reading.AsName, b.name), reading.Meaning{}
		if b.listed && name.Is != reading.IsFirm {
			label = f.mean(reading.AsLabel, b.name)
		}
		switch {
		case f.isEntry(b.name):
			kept = append(kept, b)
		case name.Is == reading.IsEstimate:
			if b.isPriced() && !b.open && (c.estimate == nil || b.listed) {
				c.estimate = &offer.Figure{Value: b.total(), At: cmp.Or(b.stated.Terms[offer.Price].At, b.at)}
			}
		case label.Is == reading.IsHarmless, (name.Is == reading.IsRank || b.name == "") && !b.isPriced() && !b.listed:
		case name.Is == reading.IsDerived:
			derived = append(derived, b)
		default:
			kept = append(kept, b)
		}
	}
	// No statistic of a list lies below all of its bids.
	for _, b := range derived {
		if b.isPriced() && (f.mean(reading.AsLabel, b.name).Is.IsSum() || b.listed && f.mean(reading.AsLabel, b.name).Is == "" && !strings.Contains(b.name, " ")) && !slices.ContainsFunc(kept, func(k *bid) bool { return k.isPriced() && k.total().Cmp(b.total()) <= 0 }) {
			c.unread.add(offer.Passage{Text: labelled(b.name, b.total().Grouped()), At: b.at, Kind: offer.Standing})
		}
	}
	return kept
}

func (f *file) isEntry(name string) bool {
	return name != "" && slices.ContainsFunc(f.Suppliers, func(entry string) bool { return notation.FoldName(entry) == notation.FoldName(name) })
}

func (b *bid) countAlternates() {
	for i := range b.lines {
		b.lines[i].Alternate = ""
	}
	b.base, b.net, b.chose, b.withAlternates = b.all, &b.all.printed, true, nil
}
