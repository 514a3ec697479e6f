// Package order turns an award into what is ordered from each supplier.
//
// order.go follows each winning bid's working, so that its lines add up to its price, and joint.go adds what is paid once
// for several lots. source.go finds what the supplier itself called each item, and csv.go writes the lines for an ERP.
package order

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/tender"
)

// An Order is all that one supplier is awarded.
type Order struct {
	Bid *award.Bid
	// Lots holds run.WholeAward where the award is not split.
	Lots  []string
	Lines []Line
	// Total is the sum of the lines' amounts, and the supplier's part of the award.
	Total money.Decimal
}

// A Line is an item, or a charge or an allowance on the items above it.
type Line struct {
	// Kind is one of those below, or else the award.StepKind of the charge.
	Kind                   string
	Lot, Item, Description string
	// Part and OwnDescription are what the supplier calls the item.
	Part, OwnDescription string
	Quantity             money.Decimal
	Unit                 string
	// Price is in the award's currency, and Quoted in the supplier's own.
	Price, Quoted Price
}

// A Price is one line's. The quantity times Each, rounded to the currency, is Amount.
type Price struct {
	Each, Amount money.Decimal
	Currency     money.Currency
}

// The kinds of line that are no step of a bid's working.
const (
	Item     = "item"
	Rounding = "rounding"
	// Difference is between the items and a total that governs.
	Difference = "difference"
)

var one = money.FromInt(1)

// Of returns each winner's order, in the order of the lots. An award to a bid with no price gives run.InvalidInput.
func Of(s *run.Settled) ([]*Order, error) {
	c := s.Comparison
	lotOf := LotsOfItems(c)
	var orders []*Order
	writers := map[string]*writer{}
	for _, lot := range run.Lots(c) {
		id, awarded := s.Awards[lot.ID]
		if !awarded {
			continue
		}
		won := lot.Bid(id)
		if won == nil || won.Price == nil {
			return nil, run.Errorf(run.InvalidInput, "the award goes to %s, whose price is not known; run the case again and answer the question about that price, and then decide the new run",
				memo.Name(cmp.Or(won, &award.Bid{Standing: award.Standing{ID: id}})))
		}
		if writers[id] == nil {
			writers[id] = newWriter(s, c.Bid(id), lotOf)
			orders = append(orders, writers[id].Order)
		}
		writers[id].add(lot.ID, won)
	}
	for _, w := range writers {
		w.joinCharges()
	}
	joint, err := jointOrders(s)
	if err != nil {
		return nil, err
	}
	for _, paid := range joint {
		writers[paid.Supplier].settle(paid)
	}
	return orders, nil
}

// A writer makes one supplier's order.
type writer struct {
	*Order
	s *run.Settled
	// items holds the bid's lines by their lot.
	items  map[string][]award.Line
	source source
}

func newWriter(s *run.Settled, b *award.Bid, lotOf map[int]string) *writer {
	w := &writer{Order: &Order{Bid: b}, s: s, items: map[string][]award.Line{}, source: sourceOf(s.Facts, b)}
	for _, l := range b.Lines {
		if lot, counted := lotOf[l.Item]; counted {
			w.items[lot] = append(w.items[lot], l)
		}
	}
	return w
}

// add enters a lot that the supplier has won: its items, each step from them to its price, and what rounding leaves.
func (w *writer) add(lot string, won *award.Bid) {
	c, first := w.s.Comparison, len(w.Lines)
	w.Lots, w.Total = append(w.Lots, lot), w.Total.Add(*won.Price)
	own, rate := w.currency(), w.rate(won)
	running, converted := money.Decimal{}, false
	enter := func(l Line, each *money.Decimal, amount money.Decimal) {
		if converted {
			l.Price = price(l.Quantity, each, amount, c.Currency)
		} else if l.Quoted = price(l.Quantity, each, amount, own); own == c.Currency {
			l.Price = l.Quoted
		} else {
			l.Price = price(l.Quantity, nil, money.Round(new(big.Rat).Mul(amount.Rat(), rate), c.Currency.Places()), c.Currency)
		}
		if c.Method.Award == tender.PerLot {
			l.Lot = lot
		}
		w.Lines, running = append(w.Lines, l), running.Add(amount)
	}
	for _, l := range w.items[lot] {
		enter(w.item(l), l.UnitPrice, l.Amount)
	}
	for _, step := range won.Working {
		l, amount := Line{Kind: string(step.Kind), Description: step.Label, Quantity: one}, step.Total.Sub(running)
		switch step.Kind {
		case award.StepAdjustment, award.StepLifeCycle: // they rank a bid, and are not paid
			continue
		case award.StepExchange:
			running, converted = step.Total, true
			continue
		case award.StepAnswer: // its label has a person's name and note, which are not for the supplier
			l.Description = "Correction of the price"
		case award.StepBase:
			if l.Kind, l.Description = Difference, "Difference between the lines and the total that governs"; len(w.Lines) == first {
				l.Kind, l.Description = Item, "As offered, for the whole"
			}
		}
		if amount.Sign() != 0 || l.Kind == Item {
			enter(l, nil, amount)
		}
	}
	if rest := won.Price.Sub(sum(w.Lines[first:])); rest.Sign() != 0 {
		converted = true
		enter(Line{Kind: Rounding, Description: "Rounding", Quantity: one}, nil, rest)
	}
}

func (w *writer) currency() money.Currency { return cmp.Or(w.Bid.Currency, w.s.Comparison.Currency) }

// rate returns what one unit of the bid's currency costs. Only the working shows one that came as an answer.
func (w *writer) rate(won *award.Bid) *big.Rat {
	if rate, stated := w.s.Facts.Case.ExchangeRates[w.Bid.Currency]; stated {
		return rate.Rat()
	}
	for i, step := range won.Working {
		if step.Kind == award.StepExchange && i > 0 && won.Working[i-1].Total.Sign() != 0 {
			return new(big.Rat).Quo(step.Total.Rat(), won.Working[i-1].Total.Rat())
		}
	}
	return one.Rat()
}

func (w *writer) item(l award.Line) Line {
	item := &w.s.Comparison.Items[l.Item]
	line := Line{Kind: Item, Lot: cmp.Or(item.Lot, item.Schedule), Item: item.ID, Description: item.Description, Quantity: item.Quantity, Unit: item.Unit}
	if stated := w.source.find(l, item); stated != nil {
		line.Part, line.OwnDescription = partNumber(stated, item), stated.Description
		// Several lines may make up one item, each for a quantity of its own.
		places := w.currency().Places()
		if l.UnitPrice != nil && stated.Quantity != nil && !gives(item.Quantity, *l.UnitPrice, l.Amount, places) && gives(*stated.Quantity, *l.UnitPrice, l.Amount, places) {
			line.Quantity, line.Unit = *stated.Quantity, cmp.Or(stated.Unit, item.Unit)
		}
	}
	if line.Quantity.Sign() == 0 && l.Amount.Sign() != 0 {
		line.Quantity = one
	}
	return line
}

// joinCharges joins the charges on single items, of which there would be one for each item.
func (w *writer) joinCharges() {
	if w.s.Comparison.Method.Award != tender.PerItem {
		return
	}
	var items, charges []Line
	for _, l := range w.Lines {
		i := slices.IndexFunc(charges, func(c Line) bool { return c.Kind == l.Kind && c.Description == l.Description })
		switch {
		case l.Kind == Item:
			items = append(items, l)
		case i < 0:
			charges = append(charges, l)
		default:
			charges[i].Price, charges[i].Quoted = charges[i].Price.plus(l.Price), charges[i].Quoted.plus(l.Quoted)
		}
	}
	w.Lines = append(items, charges...)
}

// plus is for charges, whose quantity is one.
func (p Price) plus(q Price) Price {
	return Price{p.Each.Add(q.Each), p.Amount.Add(q.Amount), p.Currency}
}

func sum(lines []Line) (total money.Decimal) {
	for _, l := range lines {
		total = total.Add(l.Price.Amount)
	}
	return total
}

func gives(quantity, each, amount money.Decimal, places int) bool {
	return quantity.Mul(each).Round(max(places, amount.Trim().Places())).Equal(amount)
}

// price keeps the supplier's unit price if that gives the amount. If not, it finds the shortest that does,
// since an ERP multiplies each line out again.
func price(quantity money.Decimal, each *money.Decimal, amount money.Decimal, currency money.Currency) Price {
	places := currency.Places()
	p := Price{Amount: amount.Round(max(places, amount.Trim().Places())), Currency: currency}
	if each != nil {
		p.Each = each.Round(max(places, each.Trim().Places()))
	}
	for n := places; n < money.MaxDigits && quantity.Sign() != 0 && !gives(quantity, p.Each, amount, places); n++ {
		p.Each = money.Round(new(big.Rat).Quo(amount.Rat(), quantity.Rat()), n)
	}
	return p
}
