// Package levelling sets a comparison's bids side by side, item by item, in one currency and on one tax basis.
// It decides nothing: what it adds to the comparison's own figures, such as a median, is only to look at.
package levelling

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// An amount is far from the others when it is farFactor times their median, or that part of it. A median needs fewestOthers.
const farFactor, fewestOthers = 2, 2

// A Mark is something to look at in a cell.
type Mark string

// The marks.
const (
	Gap     Mark = "gap"     // the item counts, and the bid has no price for it
	Outlier Mark = "outlier" // the amount is far from the median of the others
	Matched Mark = "match"   // the line's words are not the item's
	Slip    Mark = "slip"    // the supplier's own amount is another
)

// Marks lists them all.
func Marks() []Mark { return []Mark{Gap, Outlier, Matched, Slip} }

// A Grid is made once for a comparison, and only read after that.
type Grid struct {
	c *award.Comparison
	// listed is set where the case lists its items, and common where they are known to be what every bid is for.
	listed, common bool
	columns        []Column
	rows           []row
	counts         map[Mark]int
	// proposed counts the matches that wait for a person.
	proposed int
}

// A Column is one bid, without its lines.
type Column struct {
	award.Standing
	Source    string           `json:"source"`
	Currency  money.Currency   `json:"currency,omitempty"`
	Tests     []award.Test     `json:"tests,omitempty"`
	Working   []award.Step     `json:"working,omitempty"`
	Levelling *award.Levelling `json:"levelling,omitempty"`
	Unmatched []award.Line     `json:"unmatched,omitempty"`
	// Itemised is false for a bid that is one sum, or that could not be read.
	Itemised bool `json:"itemised"`
	// Comparable is false where its lines cannot be levelled, so that they stand as quoted and are held against no others.
	Comparable bool `json:"comparable"`
	// Sum is that of its counted lines, levelled.
	Sum  money.Decimal `json:"sum"`
	Gaps int           `json:"gaps"`
	// Filled is Sum with each gap at the median of the other bids. It is nil where there is no gap, or one has no median.
	Filled *money.Decimal `json:"filled,omitempty"`
	// Lowest counts the items for which no bid that can win is lower.
	Lowest int `json:"lowest"`
	// MoreUnmatched counts the lines for no item that a page has no room for.
	MoreUnmatched int `json:"more_unmatched,omitempty"`
}

type row struct {
	// quotes are in the order of the columns.
	quotes []quote
	// sorted holds the amounts that can be compared, and lowest is the least of those from bids that can win.
	sorted []money.Decimal
	lowest *money.Decimal
	marks  []Mark
	winner *string
}

// A quote is all that one bid has for one item.
type quote struct {
	column int
	lines  []award.Line
	// amount is levelled. It is nil for a bid that is not comparable, and where another item's line covers this one.
	amount    *money.Decimal
	coveredBy *int
}

// New lays out the comparison of a case.
func New(c *award.Comparison, tendered *tender.Case) *Grid {
	g := &Grid{c: c, listed: len(tendered.Items) > 0, rows: make([]row, len(c.Items)), counts: map[Mark]int{}}
	g.common = g.listed || tendered.Tabulation != nil
	for i := range c.Suppliers {
		g.addColumn(&c.Suppliers[i])
	}
	fills := make([]money.Decimal, len(g.columns))
	unfilled := make([]bool, len(g.columns))
	for item, lot := range c.LotsOfItems() {
		r := &g.rows[item]
		slices.SortFunc(r.sorted, money.Decimal.Cmp)
		if lot < len(c.Lots) {
			r.winner = c.Lots[lot].Winner
		}
		for column := range g.columns {
			cell, own := g.cell(item, column), &g.columns[column]
			r.marks = append(r.marks, slices.DeleteFunc(slices.Clone(cell.Marks), func(m Mark) bool { return slices.Contains(r.marks, m) })...)
			if cell.Lowest && c.Items[item].Counted {
				own.Lowest++
			}
			if slices.Contains(cell.Marks, Gap) {
				own.Gaps, unfilled[column] = own.Gaps+1, unfilled[column] || cell.Median == nil
				fills[column] = fills[column].Add(*cmp.Or(cell.Median, &money.Decimal{}))
			}
		}
		for _, m := range r.marks {
			g.counts[m]++
		}
	}
	for i := range g.columns {
		if own := &g.columns[i]; g.common && own.Comparable && own.Gaps > 0 && !unfilled[i] {
			own.Filled = new(own.Sum.Add(fills[i]))
		}
	}
	return g
}

func (g *Grid) addColumn(b *award.Bid) {
	own, column := Column{Standing: b.Standing, Source: b.Source, Currency: b.Currency, Tests: b.Tests, Working: b.Working, Levelling: b.Levelling,
		Itemised: len(b.Lines)+len(b.Unmatched) > 0, Comparable: g.comparable(b)}, len(g.columns)
	var sum money.Decimal
	for rest := b.Lines; len(rest) > 0; {
		item, n := rest[0].Item, 0
		var quoted money.Decimal
		for ; n < len(rest) && rest[n].Item == item; n++ {
			quoted = quoted.Add(rest[n].Amount)
		}
		q, r := quote{column: column, lines: rest[:n]}, &g.rows[item]
		if rest = rest[n:]; g.c.Items[item].Counted {
			sum = sum.Add(quoted)
		}
		if own.Comparable {
			q.amount = new(g.level(b, quoted))
			r.sorted = append(r.sorted, *q.amount)
			if canWin(&b.Standing) && (r.lowest == nil || q.amount.Cmp(*r.lowest) < 0) {
				r.lowest = q.amount
			}
		}
		r.quotes = append(r.quotes, q)
	}
	for _, l := range slices.Concat(b.Lines, b.Unmatched) {
		if l.Quoted == nil {
			continue
		}
		if l.Quoted.Question != "" && (l.Quoted.Match == award.MatchProposed || l.Quoted.Match == award.MatchNone) {
			g.proposed++
		}
		for _, item := range l.Quoted.Covers {
			if r := &g.rows[item]; r.of(column) == nil {
				r.quotes = append(r.quotes, quote{column: column, coveredBy: &l.Item})
			}
		}
	}
	if own.Sum = sum; own.Comparable {
		own.Sum = g.level(b, sum)
	}
	g.columns = append(g.columns, own)
}

// comparable reports whether a bid has its factor, or needs none.
func (g *Grid) comparable(b *award.Bid) bool {
	discount, discounted := b.Terms[offer.DiscountPercent]
	tax, taxed := b.Terms[offer.TaxIncluded]
	return b.Levelling != nil || b.Currency == g.c.Currency && (!discounted || discount.Number != nil && discount.Number.Sign() == 0) &&
		(!taxed || tax.Bool != nil && *tax.Bool == (g.c.TaxBasis == tender.Gross) || b.Terms[offer.TaxRate].Number != nil && b.Terms[offer.TaxRate].Number.Sign() == 0)
}

// canWin counts a bid whose only fault is a gap, since what it does price is still a price to beat.
func canWin(b *award.Standing) bool {
	return !slices.ContainsFunc(b.Failures, func(f award.Failure) bool { return f.Code != award.Incomplete && f.Code != award.OverBudget })
}

func (g *Grid) level(b *award.Bid, amount money.Decimal) money.Decimal {
	if b.Levelling != nil {
		amount = amount.Mul(b.Levelling.Times)
	}
	return amount.Round(g.c.Currency.Places())
}

func (r *row) of(column int) *quote {
	if i, found := slices.BinarySearchFunc(r.quotes, column, func(q quote, column int) int { return q.column - column }); found {
		return &r.quotes[i]
	}
	return nil
}

// median is that of the row's amounts without one of them, which may be nil. It is nil where none is left.
func (r *row) median(without *money.Decimal, places int) *money.Decimal {
	n, skip := len(r.sorted), len(r.sorted)
	if without != nil {
		skip, _ = slices.BinarySearchFunc(r.sorted, *without, money.Decimal.Cmp)
		n--
	}
	at := func(i int) money.Decimal {
		if i >= skip {
			i++
		}
		return r.sorted[i]
	}
	switch {
	case n == 0:
		return nil
	case n%2 == 1:
		return new(at(n / 2))
	}
	return new(money.Round(rat.Mul(at(n/2-1).Add(at(n/2)).Rat(), big.NewRat(1, 2)), places))
}

func (r *row) spread() money.Decimal {
	if len(r.sorted) == 0 {
		return money.Decimal{}
	}
	return r.sorted[len(r.sorted)-1].Sub(r.sorted[0])
}

// A Cell is one bid's price for one item.
type Cell struct {
	// Lines are as in the comparison, in the bid's own currency. There are several where the bid prices the item more than once.
	Lines []award.Line `json:"lines,omitempty"`
	// Amount and UnitPrice are levelled.
	Amount    *money.Decimal `json:"amount,omitempty"`
	UnitPrice *money.Decimal `json:"unit_price,omitempty"`
	// Median is that of the other bids.
	Median *money.Decimal `json:"median,omitempty"`
	// CoveredBy is the item whose price includes this one.
	CoveredBy *int   `json:"covered_by,omitempty"`
	Marks     []Mark `json:"marks,omitempty"`
	// Lowest is set only where there is another amount to be lower than, and Wins only under a split award.
	Lowest bool `json:"lowest,omitempty"`
	Wins   bool `json:"wins,omitempty"`
}

func (g *Grid) cell(item, column int) Cell {
	r, own := &g.rows[item], &g.columns[column]
	q := cmp.Or(r.of(column), &quote{})
	c := Cell{Lines: q.lines, Amount: q.amount, CoveredBy: q.coveredBy, Median: r.median(q.amount, g.c.Currency.Places()), Wins: r.winner != nil && *r.winner == own.ID}
	c.Lowest = q.amount != nil && len(r.sorted) > 1 && canWin(&own.Standing) && q.amount.Equal(*r.lowest)
	for mark, holds := range []bool{
		own.Itemised && g.c.Items[item].Counted && q.lines == nil && q.coveredBy == nil,
		slices.ContainsFunc(q.lines, func(l award.Line) bool { return l.Outlier }) || q.amount != nil && len(r.sorted) > fewestOthers && far(*q.amount, *c.Median),
		slices.ContainsFunc(q.lines, func(l award.Line) bool { return l.Quoted != nil && l.Quoted.Match != "" }),
		slices.ContainsFunc(q.lines, func(l award.Line) bool { return l.Stated != nil }),
	} {
		if holds {
			c.Marks = append(c.Marks, Marks()[mark])
		}
	}
	return c
}

func far(amount, median money.Decimal) bool {
	small, large := amount.Abs(), median.Abs()
	if small.Cmp(large) > 0 {
		small, large = large, small
	}
	return amount.Sign() != median.Sign() || large.Sign() > 0 && large.Cmp(small.Mul(money.FromInt(farFactor))) >= 0
}
